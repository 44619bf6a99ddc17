// This module shows the notebook that Python has drawn, and lets the person choose a cell by tap or by keyboard. Cells
// are numbered from 0, row by row.
import { make } from "./dom.js";

/** @type {(grid: ParentNode) => string} */
const frameOf = (grid) => [...grid.querySelectorAll("th")].map((heading) => heading.outerHTML).join();

/** @param {(cell: number) => void} onChoose */
export function createSheet(onChoose) {
  const element = make("div", { className: "cs-notebook" });
  /** @type {HTMLTableCellElement[]} */
  let cells = [];
  /** @type {string[]} */
  let drawn = [];
  let source = "";
  let current = 0;

  /** @param {string} html */
  function load(html) {
    if (html === source) return;
    const fresh = make("template", { innerHTML: html }).content;
    if (frameOf(fresh) === frameOf(element)) { // Only some cells differ, and to redraw the whole grid would be slow.
      source = html;
      const before = drawn;
      drawn = [...fresh.querySelectorAll("td")].map(({ innerHTML, title }, number) => {
        if (innerHTML !== before[number]) Object.assign(cells[number], { innerHTML, title });
        return innerHTML;
      });
      return;
    }
    const hadFocus = element.contains(document.activeElement);
    const scrolled = element.firstElementChild?.scrollTop ?? 0;
    element.innerHTML = source = html;
    Object.assign(element.querySelector("table") ?? {}, { role: "grid", ariaLabel: "The notebook" });
    element.firstElementChild?.scrollTo({ top: scrolled });
    cells = [...element.querySelectorAll("td")];
    drawn = cells.map((cell) => cell.innerHTML);
    moveTo(Math.min(current, cells.length - 1), hadFocus);
  }

  /**
   * @param {number} number
   * @param {boolean} withFocus
   */
  function moveTo(number, withFocus) {
    if (!cells[number]) return;
    current = number;
    cells.forEach((cell, at) => (cell.tabIndex = at === number ? 0 : -1));
    if (withFocus) cells[number].focus();
  }

  /** @param {number | null} number */
  function select(number) {
    cells.forEach((cell, at) => (cell.ariaSelected = String(at === number)));
  }

  /**
   * Fill each cell with the HTML that `inside` returns for it, or else with what Python drew there.
   * @param {(cell: number) => string | undefined} inside
   */
  function paint(inside) {
    cells.forEach((cell, number) => {
      const html = inside(number) || drawn[number];
      if (cell.innerHTML !== html) cell.innerHTML = html;
    });
  }

  /**
   * @param {string} className
   * @param {(cell: number) => boolean} has
   */
  function mark(className, has) {
    cells.forEach((cell, number) => cell.classList.toggle(className, has(number)));
  }

  /** @param {number} number */
  function choose(number) {
    moveTo(number, true);
    onChoose(number);
  }

  /** Scroll the current cell into view, since a panel may have opened over the bottom of the screen. */
  function keepInView() {
    cells[current]?.scrollIntoView({ block: "nearest" });
  }

  element.onclick = ({ target }) => {
    const cell = /** @type {Element} */ (target).closest("td");
    if (cell) choose(cells.indexOf(cell));
  };
  element.onkeydown = (event) => {
    const columns = element.querySelectorAll("tbody tr:first-child")[0].children.length - 1;
    /** @type {Record<string, () => unknown>} */
    const actions = {
      ArrowLeft: () => current % columns && moveTo(current - 1, true),
      ArrowRight: () => (current + 1) % columns && moveTo(current + 1, true),
      ArrowUp: () => moveTo(current - columns, true),
      ArrowDown: () => moveTo(current + columns, true),
      Enter: () => choose(current),
      " ": () => choose(current),
    };
    if (!actions[event.key] || !(event.target instanceof HTMLTableCellElement)) return;
    event.preventDefault();
    actions[event.key]();
  };

  return { element, load, select, paint, mark, keepInView, cells: () => cells };
}
