// The games of a built site, in IndexedDB. Each folder of a host has its own.

/** @typedef {{name: string, text: string, time: number}} Stored */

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
async function gamesFor(mode) {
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

/** It waits for its transaction to end, which would otherwise hold up every save while Python thinks. */
export async function loadGames() {
  const games = await gamesFor("readonly");
  /** @type {IDBRequest<Stored[]>} */
  const all = games.getAll();
  await ended(games.transaction);
  return new Map(all.result.map((game) => [game.name, game]));
}

/**
 * All of it, or none.
 * @param {Stored[]} changed
 * @param {string[]} gone
 */
export async function saveGames(changed, gone) {
  const games = await gamesFor("readwrite");
  for (const game of changed) games.put(game);
  for (const name of gone) games.delete(name);
  await ended(games.transaction);
}
