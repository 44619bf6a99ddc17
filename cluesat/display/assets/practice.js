// This module shows a practice game, and sends each tap to Python as a command. The rules are all in Python.
import { createBoard } from "./board.js";
import { choiceGrid, withToken } from "./choices.js";
import { button, errorLine, ignoreDoubleTaps, make, markup, refill } from "./dom.js";
import { createPanel } from "./panel.js";
import { createSheet } from "./sheet.js";

const ACTIONS = {
  roll: "Roll Dice", passage: "Secret Passage", ask: "Make Suggestion", end: "End Turn", accuse: "Make Accusation",
};
const CATEGORIES = ["suspect", "weapon", "room"];
const TABS = ["Board", "Notebook", "Log"];
const PIPS = [[4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/** @param {number} number */
function die(number) {
  const spots = Array.from({ length: 9 }, (_, at) => make("i", { className: PIPS[number - 1].includes(at) ? "cs-pip" : "" }));
  return make("span", { className: "cs-die", ariaHidden: "true" }, ...spots);
}

/**
 * @param {HTMLElement} root
 * @param {Ask} ask
 * @param {() => number} pause The seconds before each computer's turn.
 */
export function mountPractice(root, ask, pause) {
  const sheet = createSheet(explain);
  const panel = createPanel(() => sheet.select(null));
  const board = createBoard(act);
  const players = make("div", { className: "cs-players" });
  const tabs = TABS.map((name) => button(name, () => showTab(name)));
  const log = make("ol", { className: "cs-log", tabIndex: 0, ariaLabel: "The game so far" });
  const news = make("div", { className: "cs-news", ariaLive: "polite" });
  const dice = make("span", { className: "cs-dice" });
  const status = make("span", { role: "status" });
  const error = errorLine();
  const controls = make("div", { className: "cs-controls" });

  root.className = "cluesat cs-live cs-practice";
  root.replaceChildren(
    players,
    make("div", { className: "cs-tabs", role: "group", ariaLabel: "What to see" }, ...tabs),
    board, sheet.element, log,
    make("div", { className: "cs-dock" }, news, make("p", { className: "cs-status" }, dice, status), error, controls),
    panel.element);

  /** @type {PracticeView} */
  let view;
  /** @type {Answer["panel"]} */
  let review;
  /** @type {{kind: string, cards: string[]} | null} The suggestion or accusation that is being put together. */
  let draft = null;
  let isBusy = false;
  let isStopped = false;
  let timer = 0;

  /** @param {string} tab */
  function showTab(tab) {
    root.dataset.tab = tab;
    for (const one of tabs) one.ariaPressed = String(one.textContent === tab);
    log.scrollTop = log.scrollHeight;
  }

  /** @param {Answer} answer */
  function show(answer) {
    error.textContent = answer.error ?? "";
    if (!answer.practice) return;
    if (JSON.stringify(view) !== JSON.stringify(answer.practice)) draft = null;
    view = answer.practice;
    review = answer.panel;
    if (view.rooms.length) showTab("Board");
    paint();
    if (view.choices.length) panel.close(); // It would cover the cards to choose from.
    clearTimeout(timer);
    const next = view.next;
    if (next && !isStopped) timer = setTimeout(() => act(next), 1000 * pause());
  }

  function paint() {
    const wasOnBoard = board.contains(document.activeElement);
    players.replaceChildren(...view.players.map(({ name, who, playing, out }) => {
      const chip = make("span", { className: out ? "cs-player cs-out" : "cs-player", ariaCurrent: String(playing) },
        name, make("small", {}, ` ${out ? "out" : who}`));
      return withToken(chip, name);
    }));
    board.innerHTML = view.board;
    sheet.load(view.sheet);
    log.replaceChildren(...view.log.map(([number, text]) => make("li", {}, make("b", {}, number), text)));
    log.scrollTop = log.scrollHeight;
    news.replaceChildren(...view.news.map((text) => make("p", {}, text)));
    dice.replaceChildren(...view.dice.map(die));
    status.textContent = view.status;
    root.classList.toggle("cs-over", Boolean(review));
    if (wasOnBoard) controls.focus({ preventScroll: true });
    paintControls();
  }

  function paintControls() {
    refill(controls, ...(draft ? draftControls(draft) : actions()));
  }

  function actions() {
    const rooms = view.rooms.toSorted((one, another) => Number(another.inReach) - Number(one.inReach));
    const choices = [
      ...view.choices.map((card) => ({ label: `Show ${card}`, pick: () => act(`show ${card}`) })),
      ...rooms.filter(({ inReach }) => inReach).map(({ name }) => ({ label: `Enter ${name}`, pick: () => act(`go ${name}`) })),
      ...Object.entries(ACTIONS).filter(([kind]) => view.legal.includes(kind)).map(([kind, label]) => {
        const pick = () => (kind === "ask" || kind === "accuse" ? begin(kind) : act(kind));
        return { label, pick, quiet: kind === "accuse" };
      }),
    ];
    if (view.legal.length) choices.push({ label: "Hint", pick: () => read("hint"), quiet: true });
    const next = view.next;
    if (next && error.textContent) choices.push({ label: "Try Again", pick: () => act(next) });
    const told = review;
    if (told) choices.push({ label: "The Review", pick: async () => panel.show(`${view.status} ${told.title}`, markup(told.html)) });
    const howToMove = make("p", { className: "cs-note" }, "Tap a dotted square, or any room to walk toward it.");
    return [choiceGrid("What to do", choices), ...(view.rooms.length ? [howToMove] : [])];
  }

  /** @param {string} kind */
  function begin(kind) {
    draft = { kind, cards: [] };
    panel.close();
    showTab("Notebook");
    paintControls();
  }

  function cancel() {
    draft = null;
    paintControls();
  }

  /**
   * Draw the next step of the suggestion or accusation that is being put together.
   * @param {{kind: string, cards: string[]}} begun
   */
  function draftControls({ kind, cards }) {
    const heading = (/** @type {string} */ text) => make("div", { className: "cs-step" }, make("b", {}, text), button("Cancel", cancel));
    if (cards.length === 3) {
      const confirm = { label: "Confirm", pick: () => act(`confirm ${cards.join(", ")}; yes`) };
      return [heading(`Accuse ${cards.join(", ")}? If this is wrong, you are out.`), choiceGrid("Confirm", [confirm])];
    }
    const pick = (/** @type {string} */ card) => {
      if (kind === "ask" && cards.length === 1) return act(`ask ${cards[0]}, ${card}, ${view.room}`);
      cards.push(card);
      return paintControls();
    };
    const question = `${kind === "ask" ? `In ${view.room}, ask about` : "Accuse"} ${[...cards, `which ${CATEGORIES[cards.length]}?`].join(" and ")}`;
    return [heading(question), choiceGrid(question, view.cards[cards.length].map((card) => ({ label: card, pick: () => pick(card) })))];
  }

  /** @param {string} command */
  async function act(command) {
    if (isBusy) return;
    isBusy = true;
    root.ariaBusy = "true";
    if (command !== view.next) panel.close();
    const answer = await ask(command, { acts: true });
    isBusy = false;
    root.ariaBusy = "false";
    show(answer);
    if (answer.error) paintControls();
  }

  /**
   * Send a command that changes nothing, and show its answer in the panel.
   * @param {string} command
   */
  async function read(command) {
    panel.show("One moment", make("p", { className: "cs-note" }, "Working it out…"));
    const answer = await ask(command, { aside: command === "hint" });
    if (panel.element.hidden) return;
    panel.show(answer.panel?.title ?? "No answer", answer.panel ? markup(answer.panel.html) : make("p", {}, answer.error));
  }

  /** @param {number} cell */
  function explain(cell) {
    sheet.select(cell);
    const columns = view.places.length;
    read(`why ${view.cards.flat()[Math.floor(cell / columns)]}, ${view.places[cell % columns]}`).then(sheet.keepInView);
  }

  function stop() {
    isStopped = true;
    clearTimeout(timer);
  }

  root.tabIndex = controls.tabIndex = -1;
  root.addEventListener("keydown", (event) => event.key === "Escape" && draft && cancel());
  panel.closeOnEscape(root);
  ignoreDoubleTaps(root);
  showTab("Board");
  return { show, stop };
}
