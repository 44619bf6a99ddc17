// The composer builds a turn at a real table from taps: the three cards, who showed one, and which card if it was seen.
// The result is a line of text, which Python reads as if it had been typed.
import { choiceGrid } from "./choices.js";
import { button, make, refill } from "./dom.js";

const NOT_CAUGHT = "?";
const KINDS = ["suspect", "weapon", "room"];

/**
 * @typedef {object} Draft
 * @property {string | null} asker The player who asks, or null for the one whose turn it is.
 * @property {boolean} accuses
 * @property {(string | null)[]} cards
 * @property {string[]} shows The answers so far, such as "Bob shows", in a game where everyone answers.
 * @property {string | null} shower A player who showed a card that has not yet been named.
 * @property {boolean} choosingAsker
 */

/** @returns {Draft} */
export function blankDraft() {
  return { asker: null, accuses: false, cards: [null, null, null], shows: [], shower: null, choosingAsker: false };
}

/**
 * @param {(draft: Draft) => void} onChange
 * @param {(line: string) => void} onLine
 */
export function createComposer(onChange, onLine) {
  const element = make("div", { className: "cs-composer" });
  /** @type {TableView} */
  let view;
  let draft = blankDraft();
  let isHidden = false;

  const labelOf = (/** @type {string} */ name) => (Object.hasOwn(view.labels, name) ? view.labels[name] : name);
  const askerNow = () => draft.asker ?? view.toPlay ?? view.answerers[0][0];
  const change = (/** @type {Partial<Draft>} */ changes) => onChange({ ...draft, ...changes });
  const named = (/** @type {string} */ name, /** @type {() => void} */ pick) => ({ label: labelOf(name), pick });

  /** @param {string[]} clauses */
  function finish(clauses) {
    onLine([`${askerNow()} ${draft.accuses ? "accuses" : "asks"} ${draft.cards.join(", ")}`, ...clauses].join("; "));
  }

  /** @param {string} clause */
  function shown(clause) {
    if (view.everyone) change({ shows: [...draft.shows, clause], shower: null });
    else finish([clause]);
  }

  /**
   * Return the next question about the draft, and its possible answers.
   * @returns {[question: string, choices: import("./choices.js").Choice[]]}
   */
  function nextQuestion() {
    if (draft.choosingAsker) {
      return ["Whose turn?", view.answerers.map(([asker]) => named(asker, () => change({ asker, choosingAsker: false, shows: [] })))];
    }
    const missing = draft.cards.indexOf(null);
    if (missing >= 0) {
      const pick = (/** @type {string} */ card) => () => change({ cards: draft.cards.with(missing, card) });
      const unheard = draft.accuses ? [] : [{ label: "Did not catch", pick: pick(NOT_CAUGHT), quiet: true }];
      return [`Which ${KINDS[missing]}?`, [...view.categories[missing].map((card) => named(card, pick(card))), ...unheard]];
    }
    if (draft.accuses) {
      return ["Was it right?", [{ label: "Right", pick: () => finish(["right"]) }, { label: "Wrong", pick: () => finish(["wrong"]) }]];
    }
    return draft.shower ? whichCard(draft.shower) : whoShowed();
  }

  /**
   * @param {string} shower
   * @returns {ReturnType<typeof nextQuestion>}
   */
  function whichCard(shower) {
    const asked = draft.cards.flatMap((card, at) => (card === NOT_CAUGHT ? view.categories[at] : [card ?? ""]));
    const cards = shower === view.me && !isHidden ? asked.filter((card) => view.hand.includes(card)) : asked;
    const unseen = { label: "Not sure", pick: () => shown(`${shower} shows`), quiet: true };
    return ["Which card?", [...cards.map((card) => named(card, () => shown(`${shower} shows ${card}`))), unseen]];
  }

  /** @returns {ReturnType<typeof nextQuestion>} */
  function whoShowed() {
    const asker = askerNow();
    const [, order] = view.answerers.find(([player]) => player === asker) ?? [asker, []];
    const left = order.filter((player) => !draft.shows.some((clause) => clause.startsWith(`${player} shows`)));
    const choices = left.map((shower) => named(shower, () => {
      if (view.me === asker || view.me === shower) change({ shower });
      else shown(`${shower} shows`);
    }));
    if (draft.shows.length) return ["Who else showed?", [...choices, { label: "Nobody else", pick: () => finish(draft.shows) }]];
    return ["Who showed a card?", [...choices, { label: "Nobody", pick: () => finish(["-"]) }]];
  }

  /** Draw what has been chosen so far. Tapping a part lets the person choose it again. */
  function crumbs() {
    const asker = labelOf(askerNow());
    const cards = draft.cards.flatMap((card, at) => {
      const again = () => change({ cards: draft.cards.with(at, null), shows: [], shower: null });
      return card ? [button(labelOf(card), again, { ariaLabel: `${labelOf(card)}: change the ${KINDS[at]}` })] : [];
    });
    return make("div", { className: "cs-crumbs" },
      button(asker, () => change({ choosingAsker: true, shower: null }), { ariaLabel: `${asker}: change whose turn it is`, className: "cs-asker" }),
      button(draft.accuses ? "accuses" : "asks", () => change({ accuses: !draft.accuses, shows: [], shower: null }),
        { ariaLabel: draft.accuses ? "accuses: change to a question" : "asks: change to an accusation" }),
      ...cards);
  }

  /**
   * @param {TableView} table
   * @param {Draft} soFar
   * @param {boolean} hides Whether the notes are hidden. If so, the buttons do not tell which cards the owner holds.
   */
  function show(table, soFar, hides) {
    isHidden = hides;
    view = table;
    draft = soFar;
    const [question, choices] = nextQuestion();
    const asked = make("p", { className: "cs-asked", ariaLive: "polite" }, [...draft.shows, question].join("; ").replaceAll('"', ""));
    refill(element, crumbs(), asked, choiceGrid(question, choices));
  }

  function focus() {
    /** @type {HTMLElement | null} */ (element.querySelector(".cs-choices button"))?.focus({ preventScroll: true });
  }

  return { element, show, focus };
}
