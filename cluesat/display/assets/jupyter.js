// In Jupyter, commands go over the widget's own channel.
import { make } from "./dom.js";

const RESTARTED = "Python has restarted, and this widget went with it. Run the cell again.";
const UNSEEN_MS = 5000;
let viewsOpen = 0;

/**
 * An element for one view. JupyterLab would take its keys for shortcuts, so it gets only those with Ctrl or Cmd.
 * @param {HTMLElement} el
 * @param {WidgetModel} model
 */
export function viewIn(el, model) {
  const root = el.appendChild(make("div"));
  const ended = new AbortController();
  const sortKey = (/** @type {KeyboardEvent} */ event) => {
    const isForJupyter = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
    root.toggleAttribute("data-lm-suppress-shortcuts", !isForJupyter);
  };
  window.addEventListener("keydown", sortKey, { capture: true, signal: ended.signal });
  root.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.target instanceof HTMLButtonElement) event.target.click();
    else if (event.target instanceof HTMLInputElement) event.target.form?.requestSubmit();
    else return;
    event.preventDefault();
  });
  viewsOpen += 1;

  /** A view that is only being moved comes back at once. */
  function end() {
    ended.abort();
    viewsOpen -= 1;
    setTimeout(() => viewsOpen || sent(model, { unseen: true }), UNSEEN_MS);
  }

  return { root, end };
}

/**
 * @param {WidgetModel} model
 * @param {object} message
 */
function sent(model, message) {
  try {
    model.send(message);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {WidgetModel} model
 * @returns {Ask}
 */
export function askJupyter(model) {
  /** @type {Map<string, (answer: Answer) => void>} */
  const awaited = new Map();
  model.on("msg:custom", ({ id, answer }) => {
    awaited.get(id)?.(answer);
    awaited.delete(id);
  });
  model.on("comm_live_update", () => awaited.forEach((resolve) => resolve({ error: RESTARTED })));
  return (command) => new Promise((resolve) => {
    const id = String(Math.random());
    awaited.set(id, resolve);
    if (!sent(model, { command, id })) resolve({ error: RESTARTED });
  });
}
