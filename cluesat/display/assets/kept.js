// These functions store small values in the browser, so that they outlast a reload. No game file depends on them, so
// a store that is full or forbidden is ignored.

const PREFIX = `cluesat ${location.pathname.replace(/index\.html$/, "")}`;

/**
 * Return the value that is stored under a key, or null.
 * @param {string} key
 * @returns {any}
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`${PREFIX} ${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * List the stored keys that start with some text.
 * @param {string} start
 */
export function keysLike(start) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(`${PREFIX} ${start}`)).map((key) => key.slice(PREFIX.length + 1));
  } catch {
    return [];
  }
}

/**
 * Store a value under a key. Null removes the key.
 * @param {string} key
 * @param {unknown} value
 */
export function keep(key, value) {
  try {
    localStorage.removeItem(`${PREFIX} ${key}`);
    if (value !== null) localStorage.setItem(`${PREFIX} ${key}`, JSON.stringify(value));
  } catch {
    // The page still has the value until it is reloaded.
  }
}
