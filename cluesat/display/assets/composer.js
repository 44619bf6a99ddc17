// The composer builds a turn at a real table from taps: the cards, who answered, and which card was shown if it was seen.
// The result is a line of text, which Python reads as if it had been typed.
import { choiceGrid } from "./choices.js";
import { button, make, refill } from "./dom.js";

const NOT_CAUGHT = "?";

/**
 * @typedef {object} Draft
 * @property {string | null} asker The player who asks, or null for the one whose turn it is.
 * @property {boolean} accuses
 * @property {(string | null)[]} cards The cards so far. One that is null or missing is still to be chosen.
 * @property {string[]} shows The answers so far, such as "Bob shows", in a game where everyone answers.
 * @property {string | null} shower A player who showed a card that has not yet been named.
 * @property {boolean} choosingAsker
 */

/** @returns {Draft} */
export function blankDraft() {
  return { asker: null, accuses: false, cards: [], shows: [], shower: null, choosingAsker: false };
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
  const namesAnyCards = () => Boolean(view.questions) && !draft.accuses;
  const couldBe = (/** @type {number} */ slot) => (namesAnyCards() ? view.categories.flat() : view.categories[slot]);

  /** Return a slot for each card that the turn names. A card that does not belong in its slot is left out. */
  function slots() {
    const length = (!draft.accuses && view.questions) || view.categories.length;
    return Array.from({ length }, (_, at) => {
      const card = draft.cards[at] ?? "";
      return couldBe(at).includes(card) || card === NOT_CAUGHT ? card : null;
    });
  }

  /** Return those who may answer, in their order, and have not yet. */
  function yetToAnswer() {
    const [, order] = view.answerers.find(([player]) => player === askerNow()) ?? ["", []];
    return order.filter((player) => !draft.shows.some((clause) => clause.startsWith(`${player} `)));
  }

  /** @param {string[]} clauses */
  function finish(clauses) {
    onLine([`${askerNow()} ${draft.accuses ? "accuses" : "asks"} ${draft.cards.join(", ")}`, ...clauses].join("; "));
  }

  /** @param {string} clause */
  function shown(clause) {
    if (view.answering === "everyone") change({ shows: [...draft.shows, clause], shower: null });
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
    if (missing >= 0) return cardFor(missing);
    if (draft.accuses) {
      return ["Was it right?", [{ label: "Right", pick: () => finish(["right"]) }, { label: "Wrong", pick: () => finish(["wrong"]) }]];
    }
    if (view.answering === "yes-or-no") return yesOrNo();
    return draft.shower ? whichCard(draft.shower) : whoShowed();
  }

  /**
   * @param {number} slot
   * @returns {ReturnType<typeof nextQuestion>}
   */
  function cardFor(slot) {
    const pick = (/** @type {string} */ card) => () => change({ cards: draft.cards.with(slot, card) });
    const unheard = draft.accuses ? [] : [{ label: "Did not catch", pick: pick(NOT_CAUGHT), quiet: true }];
    if (!namesAnyCards()) {
      return [`Which ${view.nouns[slot]}?`, [...view.categories[slot].map((card) => named(card, pick(card))), ...unheard]];
    }
    // A card that has been chosen keeps its button, so that the others stay where they are.
    const cards = view.categories.flat().map((card) => {
      const at = draft.cards.indexOf(card);
      return at < 0 ? named(card, pick(card)) : { ...named(card, () => chooseAgain(at)), pressed: true };
    });
    return [`Which card? ${draft.cards.filter(Boolean).length + 1} of ${draft.cards.length}`, [...cards, ...unheard]];
  }

  /** @param {number} slot */
  function chooseAgain(slot) {
    change({ cards: draft.cards.with(slot, null), shows: [], shower: null });
  }

  /** @returns {ReturnType<typeof nextQuestion>} */
  function yesOrNo() {
    const [player, ...others] = yetToAnswer();
    if (!player) return ["Nobody is left to answer.", [{ label: "Record it", pick: () => finish(draft.shows.length ? draft.shows : ["-"]) }]];
    const says = (/** @type {string} */ words) => () => {
      const shows = [...draft.shows, `${player} ${words}`];
      if (others.length) change({ shows });
      else finish(shows);
    };
    return [`What does ${labelOf(player)} say?`, [
      { label: `${labelOf(player)} says yes`, pick: says("says yes") },
      { label: `${labelOf(player)} says no`, pick: says("says no") },
      { label: "Did not catch", pick: says("skips"), quiet: true },
    ]];
  }

  /**
   * @param {string} shower
   * @returns {ReturnType<typeof nextQuestion>}
   */
  function whichCard(shower) {
    const asked = [...new Set(draft.cards.flatMap((card, at) => (card === NOT_CAUGHT ? couldBe(at) : [card ?? ""])))];
    const cards = shower === view.me && !isHidden ? asked.filter((card) => view.hand.includes(card)) : asked;
    const unseen = { label: "Not sure", pick: () => shown(`${shower} shows`), quiet: true };
    return ["Which card?", [...cards.map((card) => named(card, () => shown(`${shower} shows ${card}`))), unseen]];
  }

  /** @returns {ReturnType<typeof nextQuestion>} */
  function whoShowed() {
    const asker = askerNow();
    const choices = yetToAnswer().map((shower) => named(shower, () => {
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
      const noun = namesAnyCards() ? "card" : view.nouns[at];
      return card ? [button(labelOf(card), () => chooseAgain(at), { ariaLabel: `${labelOf(card)}: change the ${noun}` })] : [];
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
    draft = { ...soFar, cards: slots() };
    element.classList.toggle("cs-any-cards", Boolean(view.questions));
    const [question, choices] = nextQuestion();
    const asked = make("p", { className: "cs-asked", ariaLive: "polite" }, [...draft.shows, question].join("; ").replaceAll('"', ""));
    refill(element, crumbs(), asked, choiceGrid(question, choices));
  }

  function focus() {
    /** @type {HTMLElement | null} */ (element.querySelector(".cs-choices button"))?.focus({ preventScroll: true });
  }

  return { element, show, focus };
}
