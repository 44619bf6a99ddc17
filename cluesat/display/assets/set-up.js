// This page sets up a game at a real table, one step at a time. Python checks the form after each step, and says what
// the next step must offer.
import { choiceGrid } from "./choices.js";
import { button, errorLine, field, form, ignoreDoubleTaps, make, offer, refill, textBox } from "./dom.js";
import { addressOf } from "./files.js";
import { keep, recall } from "./kept.js";

const THEMED = "own";
const USUAL_HEADINGS = ["suspects", "weapons", "rooms"];
const CATEGORY_COUNTS = [2, 3, 4, 5, 6];
const QUESTION_SIZES = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
/** @type {[value: string, name: string][]} */
const WAYS_TO_ANSWER = [
  ["first", "The first who can shows a card"],
  ["everyone", "Everyone who can shows a card"],
  ["yes-or-no", "Everyone says only yes or no"],
];

/** @type {(list: string[], item: string) => string[]} */
const toggled = (list, item) => (list.includes(item) ? list.filter((other) => other !== item) : [...list, item]);
/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @param {string} name */
const spaced = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");

/** @param {string} text */
const remark = (text) => make("p", { className: "cs-note" }, text);

/** Return blank answers about the leftovers, which are asked again whenever the deck or the players change. */
const blankLeftovers = () => ({ leftovers: /** @type {string | null} */ (null), larger: /** @type {string[]} */ ([]) });

/** Return blank answers to all that depends on the cards of the deck. */
const blankCards = () => ({ face_up: /** @type {string[]} */ ([]), hand: /** @type {string[]} */ ([]), ...blankLeftovers() });
/** @type {(list: string[], length: number) => string[]} */
const resized = (list, length) => Array.from({ length }, (_, at) => list[at] ?? "");

function blank() {
  return {
    edition: "classic", headings: /** @type {string[] | null} */ (null), own: ["", "", ""], deck_name: "",
    questions: /** @type {number | null} */ (null), answering: /** @type {string | null} */ (null),
    dummies: /** @type {string[] | null} */ (null),
    players: /** @type {string[]} */ ([]), me: /** @type {string | null | undefined} */ (undefined),
    ...blankCards(),
  };
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountSetUp(root, { ask, follow }) {
  const heading = make("h2", { tabIndex: -1 });
  const body = make("div", { className: "cs-question" });
  const error = errorLine();
  const back = button("Back", () => goTo(earlierSteps.pop() ?? edition));
  const next = button("Next", goOn, { className: "cs-primary" });
  root.classList.add("cs-set-up");
  root.append(heading, body, make("div", { className: "cs-dock" }, error, make("div", { className: "cs-step" }, back, next)));

  /** @type {ReturnType<typeof blank>} */
  const chosen = { ...blank(), ...recall("set-up"), ...blankLeftovers() };
  /** @type {string[]} */
  let decks = [];
  /** @type {Needs} */
  let needs;
  /** @typedef {{title: () => string, draw: () => Node[], then: () => Step | null}} Step */
  /** @type {Step[]} */
  const earlierSteps = [];
  let areRulesOpen = Boolean(chosen.headings ?? chosen.questions ?? chosen.answering ?? chosen.dummies);

  /**
   * Store a change without drawing the step again, as while the person types.
   * @param {Partial<typeof chosen>} change
   */
  function note(change) {
    keep("set-up", Object.assign(chosen, change));
  }

  /** @param {Partial<typeof chosen>} change */
  function choose(change) {
    note(change);
    error.textContent = "";
    const controls = () => /** @type {HTMLElement[]} */ ([...body.querySelectorAll("button, select")]);
    const focused = controls().findIndex((one) => one === document.activeElement);
    draw();
    controls()[focused]?.focus({ preventScroll: true });
  }

  /**
   * @param {"face_up" | "hand"} list
   * @param {string[]} [except]
   */
  function cardGrids(list, except = []) {
    return needs.categories.map((cards, at) => choiceGrid(spaced(needs.headings[at]), cards.filter((card) => !except.includes(card)).map((card) => (
      { label: card, pressed: chosen[list].includes(card), pick: () => choose({ [list]: toggled(chosen[list], card) }) }))));
  }

  /** @type {Step} */
  const edition = {
    title: () => "Which box do you have?",
    draw: () => [
      choiceGrid("The box", [...decks, THEMED].map((name) => ({
        label: name === THEMED ? "A themed deck" : spaced(name),
        pressed: chosen.edition === name,
        pick: () => choose({ edition: name, ...(name === THEMED ? {} : categoriesOf(0)), ...blankCards() }),
      }))),
      ...(chosen.edition === THEMED && !chosen.headings ? themedDeck() : []),
      houseRules(),
    ],
    then: () => players,
  };

  /**
   * Return the change to a number of categories that the person will name, or with 0 to the usual ones.
   * @param {number} count
   */
  function categoriesOf(count) {
    if (!count) return { headings: null, own: resized(chosen.own, USUAL_HEADINGS.length) };
    return { edition: THEMED, headings: resized(chosen.headings ?? USUAL_HEADINGS, count), own: resized(chosen.own, count) };
  }

  function themedDeck() {
    const lists = (chosen.headings ?? USUAL_HEADINGS).map((title, at) => {
      const area = make("textarea", { rows: 3, value: chosen.own[at], placeholder: "With commas, or one a line" });
      area.oninput = () => note({ own: chosen.own.with(at, area.value), ...blankCards() });
      return chosen.headings ? namedCategory(title, at, area) : field(spaced(title), area);
    });
    const name = textBox({ value: chosen.deck_name, placeholder: "You may leave this blank", oninput: () => note({ deck_name: name.value }) });
    return [...lists, field("A name to choose it by next time", name)];
  }

  /**
   * Put a box for a category's name above the box for its cards.
   * @param {string} title
   * @param {number} at
   * @param {HTMLTextAreaElement} area
   */
  function namedCategory(title, at, area) {
    const name = textBox({ value: title, ariaLabel: `The name of category ${at + 1}`, placeholder: "Its name, such as motives" });
    const hint = () => {
      const isUsual = USUAL_HEADINGS.includes(name.value.trim().toLowerCase());
      area.placeholder = isUsual ? "Its cards, or blank for the classic ones" : "Its cards, with commas or one a line";
    };
    name.oninput = () => {
      note({ headings: chosen.headings?.with(at, name.value), ...blankCards() });
      hint();
    };
    hint();
    Object.assign(area, { rows: 2, ariaLabel: `The cards of category ${at + 1}` });
    return make("div", { className: "cs-category" }, name, area);
  }

  /**
   * Return a menu for one rule. Its first choice is the usual rule, whose value is "".
   * @param {string} label
   * @param {string | number | null | undefined} value
   * @param {[value: string, name: string][]} choices
   * @param {(value: string) => Partial<typeof chosen>} change
   */
  function rule(label, value, choices, change) {
    const menu = offer(make("select"), choices, String(value ?? ""));
    menu.onchange = () => choose(change(menu.value));
    return field(label, menu);
  }

  function houseRules() {
    /** @type {(numbers: number[], name: (number: number) => string) => [string, string][]} */
    const numbered = (numbers, name) => numbers.map((number) => [String(number), name(number)]);
    const sizes = numbered(QUESTION_SIZES, (size) => `Any ${counted(size, "card")}`);
    const counts = numbered(CATEGORY_COUNTS, (count) => `${count} with names of their own`);
    const section = make("details", { className: "cs-rules", open: areRulesOpen }, make("summary", {}, "House rules"),
      rule("A question names", chosen.questions, [["", "One card of each category"], ...sizes], (size) => ({ questions: Number(size) || null })),
      rule("Who answers", chosen.answering, [["", "As the box says"], ...WAYS_TO_ANSWER], (way) => ({ answering: way || null })),
      rule("Dummies", chosen.dummies && "some", [["", "None"], ["some", "Some hands answer, but never play"]], (some) => ({ dummies: some ? [] : null })),
      rule("Categories", chosen.headings?.length, [["", "As in the box"], ...counts], (count) => ({ ...categoriesOf(Number(count)), ...blankCards() })),
      ...(chosen.headings ? themedDeck() : []));
    section.ontoggle = () => (areRulesOpen = section.open);
    return section;
  }

  /** @param {string[]} names */
  function seat(names) {
    const stillDummies = chosen.dummies?.filter((dummy) => names.includes(dummy)) ?? null;
    choose({ players: names, dummies: stillDummies, me: undefined, ...blankLeftovers() });
  }

  /** @type {Step} */
  const players = {
    title: () => "Who plays, clockwise?",
    draw() {
      const name = textBox({ ariaLabel: "A player's name", placeholder: "A name", autocapitalize: "words" });
      const add = () => {
        if (name.value.trim()) seat([...chosen.players, name.value.trim()]);
        body.querySelector("input")?.focus();
      };
      const seated = chosen.players.map((player, at) => make("li", {}, make("span", {}, player),
        button("Remove", () => seat(chosen.players.toSpliced(at, 1)), { ariaLabel: `Remove ${player}` })));
      /** @type {string[]} */
      const known = [...new Set([...(recall("players") ?? []), ...needs.categories[0]])];
      const ready = known.filter((one) => !chosen.players.includes(one)).slice(0, 12);
      return [
        ...(chosen.dummies ? [remark("Give each dummy a name and its seat too.")] : []),
        make("ol", { className: "cs-seats" }, ...seated),
        form(add, name, make("button", {}, "Add")),
        remark("Or tap names, in their order round the table."),
        choiceGrid("Names", ready.map((label) => ({ label, pick: () => seat([...chosen.players, label]) }))),
      ];
    },
    then: () => (chosen.dummies ? dummies : owner),
  };

  /** @type {Step} */
  const dummies = {
    title: () => "Which are the dummies?",
    draw: () => [choiceGrid("The dummies", chosen.players.map((label) => (
      { label, pressed: Boolean(chosen.dummies?.includes(label)), pick: () => choose({ dummies: toggled(chosen.dummies ?? [], label), me: undefined }) })))],
    then: () => owner,
  };

  /** @type {Step} */
  const owner = {
    title: () => "Which one are you?",
    draw: () => [choiceGrid("You", [...chosen.players.filter((one) => !chosen.dummies?.includes(one)), null].map((me) => (
      { label: me ?? "I only watch", quiet: !me, pressed: chosen.me === me, pick: () => choose({ me }) })))],
    then() {
      // Where the rules have a pile for the leftovers, some tables use it and some do not, so the person must say.
      if (!needs.pile) chosen.leftovers ??= needs.left_over ? "unknown" : "dealt";
      return needs.on_table ? leftovers : afterLeftovers();
    },
  };

  /** @type {Step} */
  const leftovers = {
    title: () => (needs.left_over ? `An even deal leaves ${counted(needs.left_over, "card")}. Where are the leftovers?` : "Were all the cards dealt?"),
    draw() {
      const inHands = needs.left_over
        ? { unknown: "Dealt, and I don't know who has more", dealt: "Dealt, and I can say who has more" }
        : { dealt: "All were dealt" };
      const ways = {
        ...inHands,
        up: `${needs.on_table} face up`,
        down: `${needs.on_table} face down${needs.pile ? ` in the ${needs.pile}` : ""}`,
      };
      const grid = choiceGrid("The leftovers", Object.entries(ways).map(([way, label]) => (
        { label, pressed: chosen.leftovers === way, pick: () => choose({ leftovers: way, larger: [], face_up: [] }) })));
      grid.classList.add("cs-stacked");
      if (!needs.left_over) return [grid];
      if (chosen.leftovers === "unknown") return [grid, remark("Knowing who has more lets the notebook prove more, so ask if you can.")];
      if (chosen.leftovers !== "dealt") return [grid];
      const larger = choiceGrid("Who has a card more", chosen.players.map((label) => (
        { label, pressed: chosen.larger.includes(label), pick: () => choose({ larger: toggled(chosen.larger, label) }) })));
      const question = make("h3", {}, `Who has a card more? ${chosen.larger.length} of ${needs.left_over}`);
      return [grid, question, remark("Tap only those that you are sure of."), larger];
    },
    then: () => (chosen.leftovers === "up" ? faceUp : afterLeftovers()),
  };

  /** @type {Step} */
  const faceUp = {
    title: () => `Tap the cards that lie face up: ${chosen.face_up.length} of ${needs.on_table}`,
    draw: () => cardGrids("face_up"),
    then: afterLeftovers,
  };

  /** @type {Step} */
  const hand = {
    title: () => `Tap your cards: ${chosen.hand.length} of ${[...new Set(needs.hand)].join(" or ")}`,
    draw() {
      const [fewest, most] = needs.hand;
      const grids = cardGrids("hand", chosen.face_up);
      return fewest === most ? grids : [remark("Tap every card that you hold. Their number is your hand's size."), ...grids];
    },
    then: () => null,
  };

  function afterLeftovers() {
    chosen.hand = chosen.me ? chosen.hand.filter((card) => !chosen.face_up.includes(card)) : [];
    return chosen.me ? hand : null;
  }

  let step = edition;

  function draw() {
    heading.textContent = step.title();
    refill(body, ...step.draw());
    back.disabled = !earlierSteps.length;
    next.textContent = step === hand ? "Start" : "Next";
  }

  /** @param {Step} another */
  function goTo(another) {
    step = another;
    error.textContent = "";
    draw();
    body.scrollTop = 0;
    heading.focus();
  }

  /** Return the form up to this step. Answers to later steps are left out, since they may no longer agree with it. */
  function formSoFar() {
    if (step === edition) return { ...chosen, players: [] };
    if (step === players) return { ...chosen, dummies: null, leftovers: null };
    if (step === dummies || step === owner) return { ...chosen, leftovers: null };
    return step === leftovers ? { ...chosen, face_up: [] } : chosen;
  }

  async function goOn() {
    if (next.ariaDisabled === "true") return;
    next.ariaDisabled = "true";
    const typed = step === players && body.querySelector("input")?.value.trim();
    if (typed) seat([...chosen.players, typed]);
    const isUnanswered = (step === players && !chosen.players.length) || (step === owner && chosen.me === undefined)
      || (step === leftovers && !chosen.leftovers);
    const answer = isUnanswered ? { error: "Choose an answer first." } : await ask("needs", { data: formSoFar() });
    needs = answer.needs ?? needs;
    const following = answer.needs && step.then();
    if (following) {
      earlierSteps.push(step);
      goTo(following);
    } else {
      finish(answer.needs ? await ask("table", { data: chosen }) : answer);
    }
    next.ariaDisabled = "false";
  }

  /** @param {Answer} answer */
  function finish({ entry, notes, error: refusal }) {
    error.textContent = refusal ?? "";
    if (!entry) return;
    keep("players", chosen.players);
    keep("set-up", null);
    keep(`draft table/${entry.name}`, null);
    keep(`notes table/${entry.name}`, notes ?? null);
    location.replace(addressOf(entry.page, entry.name));
  }

  ignoreDoubleTaps(root);
  follow(({ home }) => {
    decks = home?.decks ?? decks;
    if (step === edition && !body.contains(document.activeElement)) draw();
  });
}
