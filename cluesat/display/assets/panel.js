// A panel shows text to read, such as the reason for a mark. It stands beside the notebook on a wide screen, and covers
// the bottom of it on a narrow one.
import { button, make } from "./dom.js";

/** @param {() => void} [onClose] */
export function createPanel(onClose = () => {}) {
  const heading = make("h2", { tabIndex: -1 });
  const body = make("div", { className: "cs-panel-body", tabIndex: 0, role: "group", ariaLabel: "Details" });
  const top = make("div", { className: "cs-panel-top" }, heading, button("Close", close));
  const element = make("div", { className: "cs-panel", hidden: true, ariaLive: "polite" }, top, body);
  /** @type {Element | null} */
  let opener = null;

  function close() {
    if (element.hidden) return;
    if (element.contains(document.activeElement) && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    element.hidden = true;
    onClose();
  }

  /**
   * Open the panel. If the focus is in the notebook it stays there, so that the arrow keys still move between
   * cells.
   * @param {string} title
   * @param {...Node} content
   */
  function show(title, ...content) {
    const active = document.activeElement;
    const isWithin = element.contains(active);
    if (!isWithin) opener = active;
    heading.textContent = title;
    body.replaceChildren(...content);
    body.scrollTop = 0;
    element.hidden = false;
    if (isWithin || active instanceof HTMLButtonElement) heading.focus({ preventScroll: true });
  }

  /**
   * Let Escape close the panel from anywhere in `root`.
   * @param {HTMLElement} root
   */
  function closeOnEscape(root) {
    root.addEventListener("keydown", (event) => event.key === "Escape" && close());
  }

  return { element, show, close, closeOnEscape };
}
