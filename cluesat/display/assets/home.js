// The home page links to the three parts of the app, and lists the saved games.
import { button, errorLine, make, refill } from "./dom.js";
import { addressOf, download, importButton } from "./files.js";
import { icon } from "./icons.js";

/**
 * Create a large link to one part of the app.
 * @param {"table" | "practice" | "lab"} picture
 * @param {string} href
 * @param {string} title
 * @param {string} text
 */
function door(picture, href, title, text) {
  return make("a", { className: "cs-door", href }, icon(picture), make("b", {}, title), make("span", {}, text));
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountHome(root, { ask, follow }) {
  const error = errorLine();
  const games = make("ul", { className: "cs-games" });
  const where = make("p", { className: "cs-note" });
  const leftOut = make("div", { className: "cs-left-out" });
  const onImport = async (/** @type {Answer} */ answer) => show(answer.error ? answer : await ask("open"));
  root.append(
    make("p", { className: "cs-motto" }, "A notepad for Clue that marks only what is proved, and says why."),
    make("nav", { className: "cs-doors", ariaLabel: "What to do" },
      door("table", "#/new", "At the table", "Keep notes on a real game"),
      door("practice", "#/new-practice", "Practice", "Play the board game against the computer"),
      door("lab", "#/lab", "The lab", "Watch games, explore files and solve puzzles")),
    make("div", { className: "cs-step" }, make("h2", {}, "Your games"), importButton("Import a file", ask, onImport)),
    error, games, leftOut, where);

  /** @param {ListedGame} entry */
  function row({ name, page, about }) {
    const link = make("a", { href: addressOf(page, name) }, make("b", {}, about), make("span", {}, name));
    const remove = async () => confirm(`Delete ${name}? This cannot be undone.`) && show(await ask("delete", { game: name }));
    return make("li", {}, link,
      button("Export", async () => show(await ask("export", { game: name })), { ariaLabel: `Export ${name}` }),
      button("Delete", remove, { ariaLabel: `Delete ${name}` }));
  }

  /** @param {Answer} answer */
  function show(answer) {
    error.textContent = answer.error ?? answer.notes?.join("\n") ?? "";
    if (answer.download) download(answer.download);
    if (!answer.home) return;
    refill(games, ...answer.home.games.map(row));
    leftOut.replaceChildren(...answer.home.left_out.map((text) => make("p", { className: "cs-note" }, text)));
    where.textContent = `${answer.home.games.length ? "" : "None yet. "}Games are saved after every change, ${answer.home.where}.`;
  }

  follow(show);
}
