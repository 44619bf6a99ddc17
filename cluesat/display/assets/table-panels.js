// These functions build the panels that open at the bottom of the table page, such as the advice and the corrections.
import { choiceGrid } from "./choices.js";
import { button, field, make, markup, offer } from "./dom.js";

/** @param {string} text */
export function aside(text) {
  return make("p", { className: "cs-note cs-lines" }, text);
}

/**
 * @param {TableView} view
 * @param {Advice | undefined} advised
 * @param {string} room
 * @param {(room: string) => void} onRoom
 */
export function advicePanel({ rooms }, advised, room, onRoom) {
  const menu = offer(make("select"), [["", "any room"], ...rooms], room);
  menu.onchange = () => onRoom(menu.value);
  const tables = advised ? markup(advised.html + advised.odds) : aside("Working it out…");
  const picker = make("div", { className: "cs-row", hidden: !rooms.length }, field("I will ask in", menu));
  return [picker, tables];
}

/**
 * @param {[key: string, text: string][]} offers
 * @param {string} conflict
 * @param {(key: string) => void} onOffer
 */
export function offersPanel(offers, conflict, onOffer) {
  const buttons = offers.map(([key, text]) => button(`${text}.`, () => onOffer(key)));
  return [make("div", { className: "cs-offers" }, ...buttons), aside(conflict)];
}

/**
 * List the events, latest first, each with buttons to change it.
 * @param {string[]} lines
 * @param {(verb: string, number: number) => void} onChange
 */
export function turnsPanel(lines, onChange) {
  const items = lines.map((line, at) => {
    const number = at + 1;
    return make("li", { value: number }, make("span", {}, line),
      button("Edit", () => onChange("edit", number), { ariaLabel: `Edit event ${number}` }),
      button("Insert", () => onChange("insert", number), { ariaLabel: `Insert before event ${number}` }),
      button("Delete", () => onChange("delete", number), { ariaLabel: `Delete event ${number}` }));
  });
  return items.length ? make("ol", { className: "cs-turns" }, ...items.reverse()) : aside("None yet.");
}

/**
 * @param {TableView} view
 * @param {(line: string) => void} onLine
 */
export function leaversPanel({ players, labels }, onLine) {
  const choices = players.map((player) => ({ label: labels[player], pick: () => onLine(`${player} leaves`) }));
  return [choiceGrid("Who leaves", choices), aside("If they show their hand, type it, as in: Dan reveals Green, Rope, Hall.")];
}

/**
 * Ask who showed a card outside a question, to whom, and which card it was if the owner saw it.
 * @param {TableView} view
 * @param {(title: string, content: Node) => void} show
 * @param {(line: string) => void} onLine
 */
export function askAboutShownCard({ players, categories, labels, me, hand }, show, onLine) {
  /** @type {(question: string, names: string[], pick: (name: string) => void, other?: [label: string, name: string]) => void} */
  const ask = (question, names, pick, other) => show(question, choiceGrid(question, [
    ...names.map((name) => ({ label: labels[name], pick: () => pick(name) })),
    ...(other ? [{ label: other[0], pick: () => pick(other[1]), quiet: true }] : []),
  ]));
  /** @type {(shower: string, viewer: string) => void} */
  const whichCard = (shower, viewer) => {
    const cards = shower === me ? hand : categories.flat().filter((card) => !hand.includes(card));
    const record = (/** @type {string} */ card) => onLine(`${shower} shows ${card} to ${viewer}`);
    ask("Which card?", cards, record, viewer === "everyone" ? undefined : ["Did not see", "?"]);
  };
  ask("Who showed a card?", players, (shower) => {
    ask("To whom?", players.filter((player) => player !== shower), (viewer) => whichCard(shower, viewer), ["To everyone", "everyone"]);
  });
}

/**
 * Return the buttons that note a fact about a cell with no mark.
 * @param {TableView} view
 * @param {number} cell
 * @param {(line: string) => void} onLine
 */
export function factButtons({ categories, places }, cell, onLine) {
  const card = categories.flat()[Math.floor(cell / places.length)];
  const place = places[cell % places.length];
  const note = (/** @type {string} */ verb) => ({ label: `Note: ${verb} it`, pick: () => onLine(`${place} ${verb} ${card}`), quiet: true });
  return choiceGrid("If you know more", ["has", "lacks"].map(note));
}
