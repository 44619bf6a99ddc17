// This module connects a widget to Jupyter. It gives each view an element that receives its own keys, and sends
// commands to Python over the widget's message channel.
import { make } from "./dom.js";

const RESTARTED = "Python has restarted, and this widget went with it. Run the cell again.";
const REOPEN_WAIT_MS = 5000;
let viewsOpen = 0;

/**
 * Create the element for one view of a widget, and return it with the function that closes the view. JupyterLab
 * would treat keys as its own shortcuts, so only those pressed with Ctrl or Cmd are passed on to it.
 * @param {HTMLElement} el
 * @param {WidgetModel} model
 */
export function createView(el, model) {
  const root = el.appendChild(make("div"));
  // Under the widget stands a plain copy of its grid, for a file that is read without Python. A live view hides it.
  el.append(make("style", {}, `.${model.get("_still")} { display: none; }`));
  const ended = new AbortController();
  const routeKey = (/** @type {KeyboardEvent} */ event) => {
    const isForJupyter = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
    root.toggleAttribute("data-lm-suppress-shortcuts", !isForJupyter);
  };
  window.addEventListener("keydown", routeKey, { capture: true, signal: ended.signal });
  root.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) event.stopPropagation();
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.target instanceof HTMLButtonElement) event.target.click();
    else if (event.target instanceof HTMLInputElement) event.target.form?.requestSubmit();
    else return;
    event.preventDefault();
  });
  viewsOpen += 1;

  /** Close the view, and tell Python if none is open a little later. A view that is only moved reopens at once. */
  function end() {
    ended.abort();
    viewsOpen -= 1;
    setTimeout(() => viewsOpen || trySend(model, { unseen: true }), REOPEN_WAIT_MS);
  }

  return { root, end };
}

/**
 * Send a message to Python, and return false if the kernel has gone.
 * @param {WidgetModel} model
 * @param {object} message
 */
function trySend(model, message) {
  try {
    model.send(message);
    return true;
  } catch {
    return false;
  }
}

/**
 * Return a function that sends a command to Python and resolves to its answer.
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
    if (!trySend(model, { command, id })) resolve({ error: RESTARTED });
  });
}
