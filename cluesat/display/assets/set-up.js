// A new game at a real table, a step at a time. Python checks each step, and says what the next must ask.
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

/** What was said of the leftovers holds for one deal. It is asked again whenever the deck or the players change. */
const dealUnsaid = () => ({ leftovers: /** @type {string | null} */ (null), larger: /** @type {string[]} */ ([]) });

function blank() {
  return {
    edition: "classic", own: ["", "", ""], deck_name: "",
    players: /** @type {string[]} */ ([]), me: /** @type {string | null | undefined} */ (undefined),
    ...dealUnsaid(),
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
  const back = button("Back", () => goTo(trail.pop() ?? box));
  const next = button("Next", goOn, { className: "cs-primary" });
  root.classList.add("cs-set-up");
  root.append(heading, body, make("div", { className: "cs-dock" }, error, make("div", { className: "cs-step" }, back, next)));

  /** @type {ReturnType<typeof blank>} */
  const chosen = { ...blank(), ...recall("set-up"), ...dealUnsaid() };
  /** @type {string[]} */
  let decks = [];
  /** @type {Needs} */
  let needs;
  /** @typedef {{title: () => string, draw: () => Node[], then: () => Step | null}} Step */
  /** @type {Step[]} */
  const trail = [];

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
   * @param {string[]} [but]
   */
  function cardGrids(list, but = []) {
    return needs.categories.map((cards, at) => choiceGrid(LISTS[at], cards.filter((card) => !but.includes(card)).map((card) => (
      { label: card, pressed: chosen[list].includes(card), pick: () => choose({ [list]: toggled(chosen[list], card) }) }))));
  }

  /** @type {Step} */
  const box = {
    title: () => "Which box do you have?",
    draw: () => [
      choiceGrid("The box", [...decks, THEMED].map((name) => ({
        label: name === THEMED ? "A themed deck" : spaced(name),
        pressed: chosen.edition === name,
        pick: () => choose({ edition: name, face_up: [], hand: [], ...dealUnsaid() }),
      }))),
      ...(chosen.edition === THEMED ? themedDeck() : []),
    ],
    then: () => players,
  };

  function themedDeck() {
    const lists = LISTS.map((name, at) => {
      const area = make("textarea", { rows: 3, value: chosen.own[at], placeholder: "With commas, or one a line" });
      area.oninput = () => keep("set-up", Object.assign(chosen, { own: chosen.own.with(at, area.value), hand: [], face_up: [] }, dealUnsaid()));
      return field(name, area);
    });
    const name = textBox({ value: chosen.deck_name, placeholder: "You may leave this blank", oninput: () => (chosen.deck_name = name.value) });
    return [...lists, field("A name to choose it by next time", name)];
  }

  /** @type {Step} */
  const players = {
    title: () => "Who plays, clockwise?",
    draw() {
      const seat = (/** @type {string[]} */ names) => choose({ players: names, me: undefined, ...dealUnsaid() });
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

  let step = box;

  function draw() {
    heading.textContent = step.title();
    refill(body, ...step.draw());
    back.disabled = !trail.length;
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

  /** What is chosen in later steps is left out, as it may no longer agree. */
  function soFar() {
    if (step === box) return { ...chosen, players: [] };
    if (step === players || step === owner) return { ...chosen, leftovers: null };
    return step === leftovers ? { ...chosen, face_up: [] } : chosen;
  }

  async function goOn() {
    if (next.ariaDisabled === "true") return;
    next.ariaDisabled = "true";
    const typed = step === players && body.querySelector("input")?.value.trim();
    if (typed) choose({ players: [...chosen.players, typed], me: undefined, ...dealUnsaid() });
    const isUnanswered = (step === players && !chosen.players.length) || (step === owner && chosen.me === undefined)
      || (step === leftovers && !chosen.leftovers);
    const answer = isUnanswered ? { error: "Choose an answer first." } : await ask("needs", { data: soFar() });
    needs = answer.needs ?? needs;
    const following = answer.needs && step.then();
    if (following) {
      trail.push(step);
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
    if (step === box && !body.contains(document.activeElement)) draw();
  });
}
