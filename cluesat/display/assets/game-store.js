// This module stores the games of a static site in IndexedDB. Sites in different folders of one host each have their
// own database.

/** @typedef {{name: string, text: string, time: number}} Stored */

/** The store has failed. Only one kind of failure means that it is full. */
export class StoreError extends Error {
  isFull = false;

  /**
   * @param {Error | null} cause
   * @returns {never}
   */
  static raise(cause) {
    throw Object.assign(new StoreError("the store failed", { cause }), { isFull: cause?.name === "QuotaExceededError" });
  }
}

/**
 * @template Result
 * @param {IDBRequest<Result>} request
 * @returns {Promise<Result>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {IDBDatabase | null} */
let database = null;

/** @param {IDBTransactionMode} mode */
async function openGames(mode) {
  if (!database) {
    const opening = indexedDB.open(`cluesat ${new URL(".", import.meta.url).pathname}`, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("games", { keyPath: "name" });
    database = await result(opening);
    database.onclose = () => (database = null);
  }
  return database.transaction("games", mode, { durability: "strict" }).objectStore("games");
}

/** @param {IDBTransaction} transaction */
function ended(transaction) {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * Return the stored games by name. This waits for its transaction to end, because an open one would block every
 * save for as long as Python runs.
 */
export async function loadGames() {
  const games = await openGames("readonly");
  /** @type {IDBRequest<Stored[]>} */
  const all = games.getAll();
  await ended(games.transaction);
  return new Map(all.result.map((game) => [game.name, game]));
}

/**
 * Store the changed games and delete those that are gone, in one transaction.
 * @param {Stored[]} changed
 * @param {string[]} gone
 */
export async function saveGames(changed, gone) {
  const games = await openGames("readwrite");
  for (const game of changed) games.put(game);
  for (const name of gone) games.delete(name);
  await ended(games.transaction);
}
