// This script starts the app. If one of the app's files did not arrive, it says so and loads the page again.
const RELOAD_MS = 3000;
const page = document.documentElement;

/** @param {HTMLLinkElement} link */
function hasRules(link) {
  try {
    return Boolean(link.sheet?.cssRules.length);
  } catch {
    return false;
  }
}

try {
  const styles = /** @type {HTMLLinkElement[]} */ ([...document.querySelectorAll("link[rel=stylesheet]")]);
  if (!styles.every(hasRules)) throw new TypeError("a style sheet is missing");
  if (CSS.supports("selector(:has(a))") && "toSpliced" in Array.prototype) await import(`./${page.dataset.entry}`);
  else document.querySelector("h2")?.replaceChildren("This browser is too old");
} catch (failure) {
  if (page.dataset.started !== undefined) throw failure;
  document.querySelector("h2")?.replaceChildren("A file did not arrive. Trying again…");
  setTimeout(() => location.reload(), RELOAD_MS);
}
