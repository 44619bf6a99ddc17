// This page sets up a game at a real table, one step at a time. Python checks the form after each step, and says what
// the next step must offer. The same steps correct the set-up of a game in progress, and start the next game.
import { choiceGrid, toggled } from "./choices.js";
import { aside, button, errorLine, field, form, ignoreDoubleTaps, make, offer, refill, textBox } from "./dom.js";
import { addressOf } from "./files.js";
import { helpChooser } from "./help.js";
import { keep, recall } from "./kept.js";
import { moveKept } from "./session.js";
import { offersPanel } from "./table-panels.js";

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

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
/** @param {string} name */
const spaced = (name) => name[0].toUpperCase() + name.slice(1).replaceAll("-", " ");

/** Return blank answers about the leftovers, which are asked again whenever the deck or the players change. */
const blankLeftovers = () => ({ leftovers: /** @type {string | null} */ (null), larger: /** @type {string[]} */ ([]), kept: {} });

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
    renamed: /** @type {Record<string, string>} */ ({}), ...blankCards(),
  };
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {"new" | "set-up" | "again"} purpose Whether it is a new game, a correction of one, or the game after one.
 */
export function mountSetUp(root, { ask, follow, game, unanswered }, purpose) {
  const isCorrection = purpose === "set-up";
  const tabs = make("div", { className: "cs-steps-done", role: "group", ariaLabel: "The steps", hidden: true });
  const heading = make("h2", { tabIndex: -1 }, "One moment…");
  const body = make("div", { className: "cs-question" }, aside("This opens as soon as the notebook has started."));
  const error = errorLine();
  const back = button(isCorrection ? "Cancel" : "Back", goBack, { disabled: !isCorrection });
  const next = button("Next", () => whileBusy(isCorrection ? saveCorrection : goOn), { className: "cs-primary", ariaDisabled: "true" });
  root.classList.add("cs-set-up");
  root.append(tabs, heading, body, make("div", { className: "cs-dock" }, error, make("div", { className: "cs-step" }, back, next)));

  /** What is half entered is stored under this key, with the step that it was on. */
  const storeKey = isCorrection ? `set-up ${game}` : "set-up";
  /** @type {ReturnType<typeof blank>} */
  let chosen = blank();
  /** @type {string[]} */
  let decks = [];
  /** @type {Needs} */
  let needs;
  /** @typedef {{name: string, title: () => string, draw: () => Node[], following: () => Step | null}} Step */
  let areRulesOpen = false;
  /** @type {string | null} The player whose name is being changed. */
  let renaming = null;

  /**
   * Store a change without drawing the step again, as while the person types.
   * @param {Partial<typeof chosen>} change
   */
  function note(change) {
    keep(storeKey, Object.assign(chosen, change));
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
    name: "Box",
    title: () => "Which box do you have?",
    draw: () => [
      choiceGrid("The box", [...decks, THEMED].map((name) => ({
        label: name === THEMED ? "A themed deck" : spaced(name),
        pressed: chosen.edition === name,
        pick: () => chosen.edition === name || choose({ edition: name, ...(name === THEMED ? {} : categoriesOf(0)), ...blankCards() }),
      }))),
      ...(chosen.edition === THEMED && !chosen.headings ? themedDeck() : []),
      houseRules(),
      ...(isCorrection ? [] : [make("h3", {}, "How much help does your table allow?"), helpChooser(() => choose({}))]),
    ],
    following: () => players,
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
    return isCorrection ? lists : [...lists, field("A name to choose it by next time", name)];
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
    const me = chosen.me === null || names.includes(chosen.me ?? "") ? chosen.me : undefined;
    const isSameDeal = names.length === chosen.players.length && chosen.leftovers !== "kept";
    choose({ players: names, dummies: stillDummies, me, ...(isSameDeal ? {} : blankLeftovers()) });
  }

  /** @type {(old: string, name: string) => void} */
  function rename(old, name) {
    renaming = null;
    const swapped = (/** @type {string} */ one) => (one === old && name ? name : one);
    const renamed = { ...chosen.renamed };
    delete renamed[old];
    renamed[swapped(old)] = chosen.renamed[old] ?? old;
    const { players: names, larger, dummies: silent, me } = chosen;
    choose({ players: names.map(swapped), larger: larger.map(swapped), dummies: silent?.map(swapped) ?? null, me: me && swapped(me), renamed });
  }

  /** @type {(player: string, at: number) => HTMLElement} */
  function seatOf(player, at) {
    if (player === renaming) {
      const box = textBox({ ariaLabel: `A new name for ${player}`, value: player, autocapitalize: "words" });
      box.onchange = () => renaming && rename(player, box.value.trim());
      queueMicrotask(() => box.focus());
      return make("li", {}, form(() => renaming && rename(player, box.value.trim()), box, make("button", {}, "Done")));
    }
    const moveTo = (/** @type {number} */ to) => () => seat(chosen.players.toSpliced(at, 1).toSpliced(to, 0, player));
    const startRenaming = () => {
      renaming = player;
      draw();
    };
    return make("li", {}, button(player, startRenaming, { ariaLabel: `Rename ${player}`, className: "cs-name" }),
      button("↑", moveTo(at - 1), { ariaLabel: `Move ${player} up`, disabled: !at }),
      button("↓", moveTo(at + 1), { ariaLabel: `Move ${player} down`, disabled: at === chosen.players.length - 1 }),
      button("✕", () => seat(chosen.players.toSpliced(at, 1)), { ariaLabel: `Remove ${player}` }));
  }

  /** @type {Step} */
  const players = {
    name: "Players",
    title: () => "Who plays, clockwise?",
    draw() {
      const name = textBox({ ariaLabel: "A player's name", placeholder: "A name", autocapitalize: "words" });
      const add = () => {
        if (name.value.trim()) seat([...chosen.players, name.value.trim()]);
        nameBox()?.focus();
      };
      /** @type {string[]} */
      const known = [...new Set([...(recall("players") ?? []), ...needs.categories[0]])];
      const ready = known.filter((one) => !chosen.players.includes(one)).slice(0, 12);
      return [
        ...(chosen.dummies ? [aside("Give each dummy a name and its seat too.")] : []),
        ...(chosen.players.length ? [aside("Tap a name to change it, or an arrow to move it.")] : []),
        make("ol", { className: "cs-seats" }, ...chosen.players.map(seatOf)),
        form(add, name, make("button", {}, "Add")),
        aside("Or tap names, in their order round the table."),
        choiceGrid("Names", ready.map((label) => ({ label, pick: () => seat([...chosen.players, label]) }))),
      ];
    },
    following: () => (chosen.dummies ? dummies : owner),
  };

  /** @type {Step} */
  const dummies = {
    name: "Dummies",
    title: () => "Which are the dummies?",
    draw: () => [choiceGrid("The dummies", chosen.players.map((label) => (
      { label, pressed: Boolean(chosen.dummies?.includes(label)), pick: () => choose({ dummies: toggled(chosen.dummies ?? [], label), me: undefined }) })))],
    following: () => owner,
  };

  /** @type {Step} */
  const owner = {
    name: "You",
    title: () => "Which one are you?",
    draw: () => [choiceGrid("You", [...chosen.players.filter((one) => !chosen.dummies?.includes(one)), null].map((me) => (
      { label: me ?? "I only watch", quiet: !me, pressed: chosen.me === me, pick: () => choose({ me }) })))],
    following() {
      // Where the rules have a pile for the leftovers, some tables use it and some do not, so the person must say.
      if (!needs.pile) chosen.leftovers ??= needs.left_over ? "unknown" : "dealt";
      return needs.on_table ? leftovers : afterLeftovers();
    },
  };

  /** @type {Step} */
  const leftovers = {
    name: "Deal",
    title: () => (needs.left_over ? `An even deal leaves ${counted(needs.left_over, "card")}. Where are the leftovers?` : "Were all the cards dealt?"),
    draw() {
      const inHands = needs.left_over
        ? { unknown: "Dealt, and I don't know who has more", dealt: "Dealt, and I can say who has more" }
        : { dealt: "All were dealt" };
      const ways = {
        ...(Object.keys(chosen.kept).length ? { kept: "As the game's file has it" } : {}),
        ...inHands,
        up: `${needs.on_table} face up`,
        down: `${needs.on_table} face down${needs.pile ? ` in the ${needs.pile}` : ""}`,
      };
      const grid = choiceGrid("The leftovers", Object.entries(ways).map(([way, label]) => (
        { label, pressed: chosen.leftovers === way, pick: () => chosen.leftovers === way || choose({ leftovers: way, larger: [], face_up: [] }) })));
      grid.classList.add("cs-stacked");
      if (!needs.left_over) return [grid];
      if (chosen.leftovers === "unknown") return [grid, aside("Knowing who has more lets the notebook prove more, so ask if you can.")];
      if (chosen.leftovers !== "dealt") return [grid];
      const larger = choiceGrid("Who has a card more", chosen.players.map((label) => (
        { label, pressed: chosen.larger.includes(label), pick: () => choose({ larger: toggled(chosen.larger, label) }) })));
      const question = make("h3", {}, `Who has a card more? ${chosen.larger.length} of ${needs.left_over}`);
      return [grid, question, aside("Tap only those that you are sure of."), larger];
    },
    following: () => (chosen.leftovers === "up" ? faceUp : afterLeftovers()),
  };

  /** @type {Step} */
  const faceUp = {
    name: "Face up",
    title: () => `Tap the cards that lie face up: ${chosen.face_up.length} of ${needs.on_table}`,
    draw: () => cardGrids("face_up"),
    following: afterLeftovers,
  };

  /** @type {Step} */
  const hand = {
    name: "Hand",
    title: () => `Tap your cards: ${chosen.hand.length} of ${[...new Set(needs.hand)].join(" or ")}`,
    draw() {
      const [fewest, most] = needs.hand;
      const grids = cardGrids("hand", chosen.face_up);
      return fewest === most ? grids : [aside("Tap every card that you hold. Their number is your hand's size."), ...grids];
    },
    following: () => null,
  };

  function afterLeftovers() {
    chosen.hand = chosen.me ? chosen.hand.filter((card) => !chosen.face_up.includes(card)) : [];
    return chosen.me ? hand : null;
  }

  let step = edition;
  const nameBox = () => /** @type {HTMLInputElement | null} */ (body.querySelector(":scope > form input"));

  /** List the steps that the answers so far lead to. */
  function allSteps() {
    const hasDeal = needs?.on_table && chosen.players.length;
    return [edition, players, ...(chosen.dummies ? [dummies] : []), owner, ...(hasDeal ? [leftovers] : []),
      ...(chosen.leftovers === "up" ? [faceUp] : []), ...(chosen.me === null ? [] : [hand])];
  }

  function draw() {
    heading.textContent = step.title();
    refill(body, ...step.draw());
    tabs.hidden = false;
    tabs.replaceChildren(...allSteps().map((one) => button(one.name, () => whileBusy(() => walkTo(one)), { ariaPressed: String(one === step) })));
    back.disabled = !isCorrection && step === edition;
    next.textContent = isCorrection ? "Save" : step === hand ? "Start" : "Next";
  }

  /** @param {Step} another */
  function goTo(another) {
    step = another;
    keep(`${storeKey} step`, step.name);
    draw();
    body.scrollTop = 0;
    heading.focus();
  }

  function goBack() {
    error.textContent = "";
    if (isCorrection) leave("table", game);
    else goTo(allSteps()[allSteps().indexOf(step) - 1] ?? edition);
  }

  /**
   * Ask Python what follows a step. Answers to later steps are left out, since they may no longer agree with it.
   * @param {Step} done
   * @returns {Promise<Step | null | undefined>} The next step, null after the last, or undefined if this one is wrong.
   */
  async function check(done) {
    const isUnanswered = (done === players && !chosen.players.length) || (done === owner && chosen.me === undefined)
      || (done === leftovers && !chosen.leftovers);
    const leftOut = new Map([
      [edition, { players: [] }], [players, { dummies: null, leftovers: null }], [dummies, { leftovers: null }],
      [owner, { leftovers: null }], [leftovers, /** @type {object} */ ({ face_up: [] })],
    ]).get(done);
    const answer = isUnanswered ? { error: "Choose an answer first." } : await ask("needs", { page: "home", game: "", data: { ...chosen, ...leftOut } });
    error.textContent = answer.error ?? "";
    needs = answer.needs ?? needs;
    return answer.needs && done.following();
  }

  /**
   * Check each step from the first, and show `wanted`, or an earlier one that is wrong. Return whether all are right.
   * @param {Step | null} wanted
   */
  async function walkTo(wanted) {
    let reached = edition;
    while (reached !== wanted) {
      const following = await check(reached);
      if (following === null && !wanted) return true;
      if (!following) break;
      reached = following;
    }
    if (wanted === edition) error.textContent = "";
    goTo(reached);
    return false;
  }

  /** @param {() => Promise<unknown>} work */
  async function whileBusy(work) {
    if (next.ariaDisabled === "true") return;
    next.ariaDisabled = "true";
    const typed = step === players && nameBox()?.value.trim();
    if (typed) seat([...chosen.players, typed]);
    await work();
    next.ariaDisabled = "false";
  }

  async function goOn() {
    const following = await check(step);
    if (following) goTo(following);
    else if (following === null) begin(await ask("table", { page: "home", game: "", data: chosen, acts: true }));
  }

  /** @param {string[]} corrections The keys of those that were chosen for turns which go against the new set-up. */
  async function saveCorrection(corrections = []) {
    if (!(await walkTo(null))) return;
    const answer = await ask(`/set-up ${JSON.stringify({ ...chosen, corrections })}`, { acts: true });
    if (answer.offers?.length) {
      heading.textContent = "A turn goes against that. What happened?";
      refill(body, ...offersPanel(answer, (choice) => whileBusy(() => saveCorrection([...corrections, choice]))));
      return;
    }
    error.textContent = answer.error ?? "";
    if (answer.error) return;
    keep("players", chosen.players);
    leave("table", game);
  }

  /** @param {Answer} answer */
  function begin({ entry, notes, error: refusal }) {
    error.textContent = refusal ?? "";
    if (!entry) return;
    moveKept(entry.name); // A new game may have a deleted one's name.
    keep("players", chosen.players);
    keep(`notes table/${entry.name}`, notes ?? null);
    leave(entry.page, entry.name);
  }

  /** @type {(page: string, name: string) => void} */
  function leave(page, name) {
    forget();
    location.replace(addressOf(page, name));
  }

  function forget() {
    for (const part of ["", " step", " revision"]) keep(storeKey + part, null);
  }

  /** Start the form of the next game from that of the last. Only what is dealt afresh is asked again. */
  async function prepareNextGame() {
    const { form: last, error: refusal } = await ask("/form");
    error.textContent = refusal ?? "";
    if (!last) return;
    const first = last.leftovers === "up" ? faceUp : last.larger.length ? leftovers : last.me ? hand : owner;
    keep(storeKey, { ...last, hand: [], larger: [], face_up: last.leftovers === "kept" ? last.face_up : [] });
    keep(`${storeKey} step`, first.name);
    location.replace("#/new");
  }

  /**
   * Take up the form where it was left, or else start a correction from the game's own set-up.
   * @param {Answer} opened
   */
  async function resume(opened) {
    const { form: current, revision, error: refusal } = isCorrection ? await ask("/form") : opened;
    if (isCorrection && !current) return void (error.textContent = refusal ?? "");
    const isStale = isCorrection && recall(`${storeKey} revision`) !== revision;
    if (isStale) forget();
    if (isCorrection) keep(`${storeKey} revision`, revision);
    chosen = { ...blank(), ...current, ...recall(storeKey) };
    decks = (opened.home ?? (await ask("open", { page: "home", game: "" })).home)?.decks ?? [];
    areRulesOpen = Boolean(chosen.headings ?? chosen.questions ?? chosen.answering ?? chosen.dummies);
    const name = recall(`${storeKey} step`) ?? (isCorrection ? (chosen.me ? hand : players) : edition).name;
    const wanted = [edition, players, dummies, owner, leftovers, faceUp, hand].find((one) => one.name === name) ?? edition;
    if (isCorrection && wanted !== hand) await walkTo(hand); // This finds which steps there are.
    await walkTo(wanted);
    next.ariaDisabled = "false";
    return undefined;
  }

  ignoreDoubleTaps(root);
  if (purpose === "again") return void prepareNextGame();
  let isOpen = false;
  return follow((answer, resent) => {
    if (resent && !answer.error && (isCorrection ? resent.startsWith("/set-up") : resent === "table")) {
      chosen = { ...blank(), ...recall(storeKey) };
      return isCorrection ? leave("table", game) : begin(answer);
    }
    if (isOpen || (unanswered && !resent)) return undefined;
    isOpen = true;
    return void resume(answer);
  });
}
