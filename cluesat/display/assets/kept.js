// Small things that outlast a reload. No game depends on them, so a store that is full or forbidden is no fault.

const HOME = `cluesat ${location.pathname.replace(/index\.html$/, "")}`;

/**
 * @param {string} key
 * @returns {any}
 */
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`${HOME} ${key}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value Null forgets it.
 */
export function keep(key, value) {
  try {
    localStorage.removeItem(`${HOME} ${key}`);
    if (value !== null) localStorage.setItem(`${HOME} ${key}`, JSON.stringify(value));
  } catch {
    // It will only be missed after a reload.
  }
}
