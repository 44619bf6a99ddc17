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

export async function loadGames() {
  /** @type {Stored[]} */
  const games = await result((await gamesFor("readonly")).getAll());
  return new Map(games.map((game) => [game.name, game]));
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
  await new Promise((resolve, reject) => {
    games.transaction.oncomplete = resolve;
    games.transaction.onabort = () => reject(games.transaction.error);
  });
}
