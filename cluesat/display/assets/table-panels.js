// These functions build the panels that open at the bottom of the table page, such as the advice and the corrections.
import { choiceGrid, toggled } from "./choices.js";
import { aside, button, field, folded, make, markup, offer } from "./dom.js";

/** @typedef {(title: string, ...content: Node[]) => void} ShowPanel */

/**
 * @param {TableView} view
 * @param {Advice | undefined} advised
 * @param {string} room
 * @param {(room: string) => void} onRoom
 */
export function advicePanel({ rooms, shown }, advised, room, onRoom) {
  const menu = offer(make("select"), [["", "any room"], ...rooms], room);
  menu.onchange = () => onRoom(menu.value);
  const picker = make("div", { className: "cs-row", hidden: !rooms.length }, field("I will ask in", menu));
  if (!advised) return [aside("Working it out…"), picker];
  const toShow = shown.length ? [aside(`If you can, show a card again. ${shown.join(" ")}`)] : [];
  return [markup(advised.lead), ...toShow, picker, folded("The numbers behind this", markup(advised.html + advised.odds))];
}

/**
 * @param {Answer} answer
 * @param {(key: string) => void} onOffer
 */
export function offersPanel({ offers = [], offersAsk, error, notes }, onOffer) {
  if (offersAsk) return [choiceGrid(offersAsk, offers.map(([key, label]) => ({ label, pick: () => onOffer(key) })))];
  const buttons = offers.map(([key, text]) => button(`${text}.`, () => onOffer(key)));
  return [
    aside("The likeliest is first. If you only tapped wrongly just now, go back and change that."),
    make("div", { className: "cs-offers" }, ...buttons),
    folded("What does not fit", aside(error ?? notes?.join("\n") ?? "")),
  ];
}

/**
 * List the turns, latest first. Tapping one offers the ways to change it.
 * @param {Turn[]} turns
 * @param {ShowPanel} show
 * @param {(verb: string, number: number) => void} onChange
 */
export function showTurns(turns, show, onChange) {
  const items = turns.map(({ text }, at) => {
    const number = at + 1;
    const offerChanges = () => show(`Turn ${number}`, make("p", {}, text), choiceGrid(`Turn ${number}`, [
      { label: "Change it", pick: () => onChange("edit", number), primary: true },
      { label: "Add a turn before it", pick: () => onChange("insert", number) },
      { label: "Delete it", pick: () => onChange("delete", number) },
    ]));
    const row = button(text, offerChanges, { ariaLabel: `Turn ${number}: ${text}` });
    row.prepend(make("b", {}, String(number)));
    return make("li", {}, row);
  });
  if (!items.length) return show("Turns", aside("There are none yet."));
  return show("Turns", aside("Tap a turn to change it."), make("ol", { className: "cs-turns" }, ...items.reverse()));
}

/**
 * Return a function that asks for one of some names in the panel.
 * @param {TableView} view
 * @param {ShowPanel} show
 * @returns {(question: string, names: string[], pick: (name: string) => void, other?: [label: string, name: string]) => void}
 */
function asking({ labels }, show) {
  return (question, names, pick, other) => show(question, choiceGrid(question, [
    ...names.map((name) => ({ label: labels[name], pick: () => pick(name) })),
    ...(other ? [{ label: other[0], pick: () => pick(other[1]), quiet: true }] : []),
  ]));
}

/**
 * Ask who leaves the game, and which cards they turn up, if any.
 * @param {TableView} view
 * @param {ShowPanel} show
 * @param {(line: string) => void} onLine
 */
export function askAboutLeaver(view, show, onLine) {
  const { players, gone, labels, categories, sizes, me, hand } = view;
  /** @type {(player: string, cards: string[]) => void} */
  const whichCards = (player, cards) => {
    const [fewest, most] = sizes[player];
    const choices = categories.flat().map((card) => (
      { label: labels[card], pressed: cards.includes(card), pick: () => whichCards(player, toggled(cards, card)) }));
    const done = button("Done", () => onLine(`${player} reveals ${cards.join(", ") || "none"}`),
      { className: "cs-primary cs-wide", disabled: cards.length < fewest || cards.length > most });
    show(`Tap ${labels[player]}'s cards: ${cards.length} of ${[...new Set([fewest, most])].join(" or ")}`, choiceGrid("Their cards", choices), done);
  };
  asking(view, show)("Who leaves?", players.filter((player) => !gone[player]), (player) => {
    show(`Does ${labels[player]} turn their cards up?`, choiceGrid("Their cards", [
      { label: "Yes, for all to see", pick: () => whichCards(player, player === me ? hand : []) },
      { label: "No, they stay hidden", pick: () => onLine(`${player} leaves`) },
    ]), aside("Someone who is out but still answers has not left."));
  });
}

/**
 * Ask who showed a card outside a question, to whom, and which card it was if the owner saw it.
 * @param {TableView} view
 * @param {ShowPanel} show
 * @param {(line: string) => void} onLine
 */
export function askAboutShownCard(view, show, onLine) {
  const { players, categories, me } = view;
  const ask = asking(view, show);
  /** @type {(shower: string, viewer: string) => void} */
  const whichCard = (shower, viewer) => {
    const record = (/** @type {string} */ card) => onLine(`${shower} shows ${card} to ${viewer}`);
    const isPublic = viewer === "all of us";
    if (me && !isPublic && me !== shower && me !== viewer) record("?");
    else ask("Which card?", categories.flat(), record, isPublic ? undefined : ["Did not see", "?"]);
  };
  ask("Who showed a card?", players, (shower) => {
    ask("To whom?", players.filter((player) => player !== shower), (viewer) => whichCard(shower, viewer), ["To everyone", "all of us"]);
  });
}

/**
 * Return the card and the place of a cell, as a line names them.
 * @type {(view: TableView, cell: number) => [card: string, place: string]}
 */
export const namesOf = ({ categories, places }, cell) => [categories.flat()[Math.floor(cell / places.length)], places[cell % places.length]];

/**
 * Return the buttons that note a fact about a cell with no mark.
 * @param {TableView} view
 * @param {number} cell
 * @param {(line: string) => void} onLine
 */
export function factButtons(view, cell, onLine) {
  const [card, place] = namesOf(view, cell);
  return choiceGrid("If you know more", [
    { label: "I know it is ✓", pick: () => onLine(`${place} has ${card}`), quiet: true },
    { label: "I know it is ✗", pick: () => onLine(`${place} lacks ${card}`), quiet: true },
  ]);
}
