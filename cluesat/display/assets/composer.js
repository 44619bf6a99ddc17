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
 * @property {RecordedAnswer | null} answer In a turn that is being edited, the answer that it had.
 */

/** @typedef {[question: string, choices: import("./choices.js").Choice[]]} Question */

/** @returns {Draft} */
export function blankDraft() {
  return { asker: null, accuses: false, cards: [], shows: [], shower: null, choosingAsker: false, answer: null };
}

/** @type {(players: string[], first: number) => string[]} */
const clockwiseFrom = (players, first) => [...players.slice(first), ...players.slice(0, first)];

/**
 * @param {(draft: Draft) => void} onChange
 * @param {(line: string) => void} onLine
 * @param {(news: string) => void} onNews
 */
export function createComposer(onChange, onLine, onNews) {
  const element = make("div", { className: "cs-composer" });
  /** @type {TableView} */
  let view;
  let draft = blankDraft();
  let isHidden = false;
  /** @type {number | null} The number that the turn will have, if it is not the next. */
  let earlier = null;
  let isEditing = false;

  const labelOf = (/** @type {string} */ name) => (Object.hasOwn(view.labels, name) ? view.labels[name] : name);
  const askerNow = () => draft.asker ?? view.toPlay ?? view.askers[0];
  const change = (/** @type {Partial<Draft>} */ changes) => onChange({ ...draft, ...changes });
  const answerAgain = (/** @type {Partial<Draft>} */ changes) => change({ shows: [], shower: null, answer: null, ...changes });
  const named = (/** @type {string} */ name, /** @type {() => void} */ pick) => ({ label: labelOf(name), pick });
  const namesAnyCards = () => Boolean(view.questions) && !draft.accuses;
  const couldBe = (/** @type {number} */ slot) => (namesAnyCards() ? view.categories.flat() : view.categories[slot]);
  const isThere = (/** @type {string} */ player) => !(view.gone[player] < (earlier ?? Infinity));
  const after = (/** @type {string} */ player) => clockwiseFrom(view.players, view.players.indexOf(player)).slice(1);
  const mayPlay = (/** @type {string} */ player) => view.askers.includes(player) && (earlier ? isThere(player) : !view.out.includes(player));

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
    return after(askerNow()).filter((player) => isThere(player) && !draft.shows.some((clause) => clause.startsWith(`${player} `)));
  }

  /** @param {string[]} clauses */
  function finish(clauses) {
    if (!isEditing) return send(clauses);
    const said = clauses.join("; ");
    const label = { "": "Answer not known", "-": "Nobody showed" }[said] ?? said.replaceAll('"', "").replace(/^\?/, "Someone");
    return change({ shows: [], shower: null, answer: { clauses: said, label, seen: view.categories.flat().filter((card) => said.includes(card)) } });
  }

  /** @param {string[]} clauses */
  function send(clauses) {
    onLine([`${askerNow()} ${draft.accuses ? "accuses" : "asks"} ${draft.cards.join(", ")}`, ...clauses].filter(Boolean).join("; "));
  }

  /** @param {string} clause */
  function shown(clause) {
    if (view.answering === "everyone") change({ shows: [...draft.shows, clause], shower: null });
    else finish([clause]);
  }

  /** @returns {Question} */
  function nextQuestion() {
    if (draft.choosingAsker) return whoPlays();
    const missing = draft.cards.indexOf(null);
    if (missing >= 0) return cardFor(missing);
    const { answer } = draft;
    if (answer) return ["Tap each part that is wrong, and then save.", [{ label: "Save", pick: () => send([answer.clauses]), primary: true }]];
    if (draft.accuses) {
      return ["Was it right?", [{ label: "Right", pick: () => finish(["right"]) }, { label: "Wrong", pick: () => finish(["wrong"]) }]];
    }
    if (view.answering === "yes-or-no") return yesOrNo();
    return draft.shower ? whichCard(draft.shower) : whoShowed();
  }

  /**
   * An accusation most often follows the same player's question, so that player is offered first.
   * @returns {Question}
   */
  function whoPlays() {
    const last = view.turns.at(-1)?.draft;
    const justAsked = draft.accuses && !earlier && !draft.asker && last && !last.accuses ? last.asker : null;
    const players = clockwiseFrom(view.players, justAsked ? view.players.indexOf(justAsked) : 0).filter(mayPlay);
    const pick = (/** @type {string} */ asker) => () => (asker === draft.asker ? change : answerAgain)({ asker, choosingAsker: false });
    const choices = players.map((asker) => ({ ...named(asker, pick(asker)), primary: asker === justAsked }));
    return [draft.accuses ? "Who accuses?" : "Whose turn is it?", choices];
  }

  /**
   * @param {number} slot
   * @returns {Question}
   */
  function cardFor(slot) {
    const pick = (/** @type {string} */ card) => () => {
      const cards = draft.cards.with(slot, card);
      // The old answer stands, unless it was a card that is no longer asked about.
      (draft.answer?.seen.every((seen) => cards.includes(seen)) ? change : answerAgain)({ cards });
    };
    const isSecret = draft.accuses && !draft.cards.some(Boolean);
    const unheard = isSecret
      ? { label: "Kept secret", pick: () => change({ cards: draft.cards.map(() => NOT_CAUGHT) }), quiet: true }
      : { label: "Missed it", pick: pick(NOT_CAUGHT), quiet: true };
    if (!namesAnyCards()) {
      return [`Which ${view.nouns[slot]}?`, [...view.categories[slot].map((card) => named(card, pick(card))), unheard]];
    }
    // A card that has been chosen keeps its button, so that the others stay where they are.
    const cards = view.categories.flat().map((card) => {
      const at = draft.cards.indexOf(card);
      return at < 0 ? named(card, pick(card)) : { ...named(card, () => chooseAgain(at)), pressed: true };
    });
    return [`Which card? ${draft.cards.filter(Boolean).length + 1} of ${draft.cards.length}`, [...cards, unheard]];
  }

  /** @param {number} slot */
  function chooseAgain(slot) {
    change({ cards: draft.cards.with(slot, null), shows: [], shower: null, choosingAsker: false });
  }

  /** @returns {Question} */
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
      { label: "Missed it", pick: says("skips"), quiet: true },
    ]];
  }

  /**
   * The owner may tap a card that their hand was noted without, since the slip may be in the hand.
   * @param {string} shower
   * @returns {Question}
   */
  function whichCard(shower) {
    const asked = [...new Set(draft.cards.flatMap((card, at) => (card === NOT_CAUGHT ? couldBe(at) : [card ?? ""])))];
    const isUnlikely = (/** @type {string} */ card) => !isHidden && (shower === view.me) !== view.hand.includes(card);
    const cards = asked.map((card) => ({ ...named(card, () => shown(`${shower} shows ${card}`)), quiet: isUnlikely(card) }));
    const unseen = { label: "Not sure", pick: () => shown(`${shower} shows`), quiet: true };
    return [`Which card did ${shower === view.me ? "you" : labelOf(shower)} show?`, [...cards, unseen]];
  }

  /** @returns {Question} */
  function whoShowed() {
    const asker = askerNow();
    const choices = yetToAnswer().map((shower) => named(shower, () => {
      if (view.me === asker || view.me === shower) change({ shower });
      else shown(`${shower} shows`);
    }));
    if (draft.shows.length) return ["Who else showed?", [...choices, { label: "Nobody else", pick: () => finish(draft.shows) }]];
    const unknown = [
      { label: "Someone", pick: () => finish([`${NOT_CAUGHT} shows`]), quiet: true },
      { label: "Missed it", pick: () => finish([]), quiet: true },
    ];
    return ["Who showed a card?", [...choices, { label: "Nobody", pick: () => finish(["-"]) }, ...(choices.length ? unknown : [])]];
  }

  /** Draw what has been chosen so far. Tapping a part lets the person choose it again. */
  function crumbs() {
    const asker = labelOf(askerNow());
    const cards = draft.cards.flatMap((card, at) => {
      const noun = namesAnyCards() ? "card" : view.nouns[at];
      return card ? [button(labelOf(card), () => chooseAgain(at), { ariaLabel: `${labelOf(card)}: change the ${noun}` })] : [];
    });
    const answer = isHidden ? "The answer" : draft.answer?.label;
    const isUnnamed = draft.choosingAsker && !draft.asker;
    if (isUnnamed && draft.accuses && !earlier) return make("div", { className: "cs-crumbs" }, button("Cancel the accusation", () => onChange(blankDraft())));
    if (isUnnamed && earlier) return make("div");
    return make("div", { className: "cs-crumbs" },
      button(asker, () => change({ choosingAsker: true }), { ariaLabel: `${asker}: change whose turn it is`, className: "cs-asker" }),
      button(draft.accuses ? "accuses" : "asks", () => answerAgain({ accuses: !draft.accuses, choosingAsker: draft.choosingAsker && Boolean(earlier) }),
        { ariaLabel: draft.accuses ? "accuses: change to a question" : "asks: change to an accusation", className: "cs-verb" }),
      ...cards,
      draft.answer && button(answer ?? "", () => answerAgain({}), { ariaLabel: `${answer}: change the answer`, className: "cs-answer" }),
      ...(cards.length || earlier || draft.accuses || draft.choosingAsker ? [] : otherTurns()));
  }

  /** Return the buttons for a turn that is no question. One with nothing in it only passes the turn on. */
  function otherTurns() {
    const passOn = () => {
      onNews(`${labelOf(askerNow())} made no suggestion.`);
      change({ asker: after(askerNow()).find(mayPlay) ?? askerNow() });
    };
    return [
      button("No suggestion", passOn, { className: "cs-other" }),
      button("Accusation", () => change({ accuses: true, choosingAsker: true }), { className: "cs-other" }),
    ];
  }

  /**
   * @param {TableView} table
   * @param {Draft} soFar
   * @param {{hides: boolean, number: number | null, edits: boolean}} how If the notes are hidden, no button tells what the owner holds.
   */
  function show(table, soFar, { hides, number, edits }) {
    [view, isHidden, earlier, isEditing] = [table, hides, number, edits];
    const seated = (/** @type {string | null} */ player) => (player && view.players.includes(player) ? player : null);
    draft = { ...blankDraft(), ...soFar, asker: seated(soFar.asker), shower: seated(soFar.shower) };
    draft.cards = slots();
    element.classList.toggle("cs-any-cards", Boolean(view.questions));
    const [question, choices] = nextQuestion();
    const answers = isHidden && view.answering === "everyone" ? [] : draft.shows;
    const asked = make("p", { className: "cs-asked", ariaLive: "polite" }, [...answers, question].join("; ").replaceAll('"', ""));
    refill(element, crumbs(), asked, choiceGrid(question, choices));
  }

  function focus() {
    /** @type {HTMLElement | null} */ (element.querySelector(".cs-choices button"))?.focus({ preventScroll: true });
  }

  return { element, show, focus };
}
