// This page sets up a game at a real table, one step at a time. Python checks the form after each step, and says what
// the next step must offer.
import { choiceGrid } from "./choices.js";
import { button, errorLine, field, form, ignoreDoubleTaps, make, refill, textBox } from "./dom.js";
import { addressOf } from "./files.js";
import { keep, recall } from "./kept.js";

const THEMED = "own";
const LISTS = ["Suspects", "Weapons", "Rooms"];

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

function blank() {
  return {
    edition: "classic", own: ["", "", ""], deck_name: "",
    players: /** @type {string[]} */ ([]), me: /** @type {string | null | undefined} */ (undefined),
    ...blankLeftovers(),
    face_up: /** @type {string[]} */ ([]), hand: /** @type {string[]} */ ([]),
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

  /** @param {Partial<typeof chosen>} change */
  function choose(change) {
    Object.assign(chosen, change);
    error.textContent = "";
    keep("set-up", chosen);
    const buttons = () => [...body.querySelectorAll("button")];
    const focused = buttons().findIndex((one) => one === document.activeElement);
    draw();
    buttons()[focused]?.focus({ preventScroll: true });
  }

  /**
   * @param {"face_up" | "hand"} list
   * @param {string[]} [except]
   */
  function cardGrids(list, except = []) {
    return needs.categories.map((cards, at) => choiceGrid(LISTS[at], cards.filter((card) => !except.includes(card)).map((card) => (
      { label: card, pressed: chosen[list].includes(card), pick: () => choose({ [list]: toggled(chosen[list], card) }) }))));
  }

  /** @type {Step} */
  const edition = {
    title: () => "Which box do you have?",
    draw: () => [
      choiceGrid("The box", [...decks, THEMED].map((name) => ({
        label: name === THEMED ? "A themed deck" : spaced(name),
        pressed: chosen.edition === name,
        pick: () => choose({ edition: name, face_up: [], hand: [], ...blankLeftovers() }),
      }))),
      ...(chosen.edition === THEMED ? themedDeck() : []),
    ],
    then: () => players,
  };

  function themedDeck() {
    const lists = LISTS.map((name, at) => {
      const area = make("textarea", { rows: 3, value: chosen.own[at], placeholder: "With commas, or one a line" });
      area.oninput = () => keep("set-up", Object.assign(chosen, { own: chosen.own.with(at, area.value), hand: [], face_up: [] }, blankLeftovers()));
      return field(name, area);
    });
    const name = textBox({ value: chosen.deck_name, placeholder: "You may leave this blank", oninput: () => (chosen.deck_name = name.value) });
    return [...lists, field("A name to choose it by next time", name)];
  }

  /** @type {Step} */
  const players = {
    title: () => "Who plays, clockwise?",
    draw() {
      const seat = (/** @type {string[]} */ names) => choose({ players: names, me: undefined, ...blankLeftovers() });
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
        make("ol", { className: "cs-seats" }, ...seated),
        form(add, name, make("button", {}, "Add")),
        remark("Or tap names, in their order round the table."),
        choiceGrid("Names", ready.map((label) => ({ label, pick: () => seat([...chosen.players, label]) }))),
      ];
    },
    then: () => owner,
  };

  /** @type {Step} */
  const owner = {
    title: () => "Which one are you?",
    draw: () => [choiceGrid("You", [...chosen.players, null].map((me) => (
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
    if (step === players || step === owner) return { ...chosen, leftovers: null };
    return step === leftovers ? { ...chosen, face_up: [] } : chosen;
  }

  async function goOn() {
    if (next.ariaDisabled === "true") return;
    next.ariaDisabled = "true";
    const typed = step === players && body.querySelector("input")?.value.trim();
    if (typed) choose({ players: [...chosen.players, typed], me: undefined, ...blankLeftovers() });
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
