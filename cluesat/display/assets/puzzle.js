// This is the page on which a puzzle is solved. Each tap takes a cell from blank to a cross, to a tick and back to
// blank, and Python checks the marks.
import { button, make, markup } from "./dom.js";
import { keep, recall } from "./kept.js";
import { createPanel } from "./panel.js";
import { createSheet } from "./sheet.js";

const HOW_TO_MARK = "Tap a cell: once for ✗, twice for ✓.";
/** @type {Record<string, {next: string, html: string}>} */
const MARKS = {
  ".": { next: "n", html: "" },
  n: { next: "y", html: '<span class="cs-no cs-pencil">✗</span>' },
  y: { next: ".", html: '<span class="cs-yes cs-pencil">✓</span>' },
};

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountPuzzle(root, { ask, follow, key }) {
  const sheet = createSheet(cycleMark);
  const panel = createPanel();
  const story = make("div", { className: "cs-story", tabIndex: 0, role: "group", ariaLabel: "The puzzle" }, "Finding a puzzle…");
  const verdict = make("p", { className: "cs-status", role: "status" }, HOW_TO_MARK);
  const actions = make("div", { className: "cs-choices" },
    button("Hint", () => judge("hint")), button("Check", () => judge("check")),
    button("Clear", clear, { className: "cs-quiet" }), button("Answer", giveUp, { className: "cs-quiet" }));
  root.classList.add("cs-solving");
  root.append(story, sheet.element, make("div", { className: "cs-dock" }, verdict, actions), panel.element);
  panel.closeOnEscape(root);

  let given = "";
  /** @type {string[]} */
  let marks = [];

  function paint() {
    sheet.paint((cell) => (given[cell] === "." ? MARKS[marks[cell]].html : ""));
    keep(`marks ${key}`, marks.join("") === given ? null : marks);
  }

  /** @param {number} cell */
  function cycleMark(cell) {
    if (given[cell] !== ".") return;
    marks[cell] = MARKS[marks[cell]].next;
    sheet.cells()[cell].classList.remove("cs-pointed");
    if (!root.querySelector(".cs-pointed")) verdict.textContent = HOW_TO_MARK;
    paint();
  }

  function clear() {
    marks = [...given];
    verdict.textContent = HOW_TO_MARK;
    sheet.mark("cs-pointed", () => false);
    paint();
  }

  /** @param {string} command */
  async function judge(command) {
    const { nudge, error } = await ask(`${command} ${marks.join("")}`);
    verdict.textContent = nudge?.text ?? error ?? "";
    sheet.mark("cs-pointed", (cell) => nudge?.cells.includes(cell) ?? false);
    root.querySelector(".cs-pointed")?.scrollIntoView({ block: "nearest" });
    if (nudge?.is_solved) verdict.append(" ", make("a", { href: "#/lab" }, "Another?"));
  }

  async function giveUp() {
    const answer = await ask("answer");
    if (answer.panel) panel.show(answer.panel.title, markup(answer.panel.html));
  }

  follow(({ puzzle, error }) => {
    if (!puzzle) {
      story.textContent = error ?? "";
      return;
    }
    const kept = recall(`marks ${key}`);
    given = puzzle.given;
    marks = kept?.length === given.length ? kept : [...given];
    story.innerHTML = puzzle.html;
    sheet.load(puzzle.sheet);
    paint();
  });
}
