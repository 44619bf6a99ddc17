// The home page links to the three parts of the app, and lists the saved games.
import { choiceGrid } from "./choices.js";
import { aside, button, errorLine, form, make, refill, textBox } from "./dom.js";
import { addressOf, download, importButton } from "./files.js";
import { icon } from "./icons.js";
import { createPanel } from "./panel.js";
import { moveKept } from "./session.js";

/** A host of the app may say here whether it works offline. */
export const homeFootnote = make("div", { className: "cs-footnote" });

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

/** @param {number} seconds */
function when(seconds) {
  const time = new Date(1000 * seconds);
  const today = new Date();
  if (time.toDateString() === today.toDateString()) return `Today, ${time.toLocaleTimeString([], { hour: "numeric", minute: "2-digit" })}`;
  return time.toLocaleDateString([], { day: "numeric", month: "short", year: time.getFullYear() === today.getFullYear() ? undefined : "numeric" });
}

/**
 * Create a link to a game that says who played, when, and how it ended.
 * @param {ListedGame} entry
 * @param {string} page
 */
export function gameLink({ name, title, players, ending, time }, page) {
  return make("a", { href: addressOf(page, name) },
    make("b", {}, title || players), Boolean(title) && make("span", {}, players), make("span", {}, `${when(time)} · ${ending}`));
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountHome(root, { ask, follow }) {
  const error = errorLine();
  const panel = createPanel();
  const games = make("ul", { className: "cs-games" });
  const where = aside("Your games will be listed as soon as the notebook has started.");
  const leftOut = make("div", { className: "cs-left-out" });
  const onImport = async (/** @type {Answer} */ answer) => show(answer.error ? answer : await ask("open"));
  root.append(
    make("p", { className: "cs-motto" }, "A notepad for Clue that marks only what is proved, and says why."),
    make("nav", { className: "cs-doors", ariaLabel: "What to do" },
      door("table", "#/new", "At the table", "Keep notes on a real game"),
      door("practice", "#/new-practice", "Practice", "Play the board game against the computer"),
      door("lab", "#/lab", "The lab", "Watch games, compare players and solve puzzles")),
    make("div", { className: "cs-step" }, make("h2", {}, "Your games"), importButton("Import a file", ask, onImport)),
    error, games, leftOut, where, homeFootnote, panel.element);
  panel.closeOnEscape(root);

  /**
   * @param {string} command
   * @param {string} name
   * @param {string} [data]
   */
  async function change(command, name, data) {
    panel.close();
    const answer = await ask(command, { game: name, data, acts: true });
    if (!answer.error) moveKept(name, answer.entry?.name);
    show(answer);
  }

  /** @param {ListedGame} entry */
  function offerChanges({ name, title, players }) {
    const heading = title || players;
    const rename = () => {
      const box = textBox({ ariaLabel: "Its new name", value: title, placeholder: "Such as Friday at Gran's", autocapitalize: "sentences" });
      panel.show("A name for this game", form(() => change("rename", name, box.value), box, make("button", { className: "cs-primary" }, "Save")));
      box.focus();
    };
    const confirm = () => panel.show("Delete this game?", make("p", {}, heading), aside("This cannot be undone."), choiceGrid("Delete", [
      { label: "Keep it", pick: panel.close }, { label: "Delete it", pick: () => change("delete", name) }]));
    const save = async () => {
      panel.close();
      show(await ask("export", { game: name }));
    };
    panel.show(heading, choiceGrid("This game", [{ label: "Rename", pick: rename }, { label: "Export", pick: save }, { label: "Delete", pick: confirm }]));
  }

  /** @param {ListedGame} entry */
  function row(entry) {
    const more = button("", () => offerChanges(entry), { ariaLabel: `Rename, export or delete ${entry.title || entry.players}` });
    more.append(icon("more"));
    return make("li", {}, gameLink(entry, entry.page), more);
  }

  /** @param {Answer} answer */
  function show(answer) {
    error.textContent = answer.error ?? answer.notes?.join("\n") ?? "";
    if (answer.download) download(answer.download);
    if (!answer.home) return;
    refill(games, ...answer.home.games.map(row));
    leftOut.replaceChildren(...answer.home.left_out.map(aside));
    where.textContent = `${answer.home.games.length ? "" : "There are none yet. "}Games are saved after every change, ${answer.home.where}.`;
  }

  follow(show);
}
