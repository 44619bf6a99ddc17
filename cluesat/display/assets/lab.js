// This module holds the forms that start a practice game, a simulated game, a comparison or a puzzle. It also mounts
// practice, the explorer and a comparison as pages of the app.
import { choiceGrid, toggled } from "./choices.js";
import { aside, button, errorLine, field, form, make, offer, refill, textBox } from "./dom.js";
import { mountStandaloneExplorer } from "./explorer.js";
import { addressOf, importButton } from "./files.js";
import { gameLink } from "./home.js";
import { mountPractice } from "./practice.js";

const PAUSE_SECONDS = 0.9;

/** @type {(choices: Parameters<typeof offer>[1], chosen: string) => HTMLSelectElement} */
const menu = (choices, chosen) => offer(make("select"), choices, chosen);
const seedBox = () => textBox({ inputMode: "numeric", placeholder: "any", pattern: "[0-9]{1,8}", title: "Up to eight digits" });
const seedIn = (/** @type {HTMLInputElement} */ box) => box.value || String(Math.floor(Math.random() * 1e6));

/**
 * @param {string} title
 * @param {...Node} content
 */
function card(title, ...content) {
  return make("section", { className: "cs-card" }, make("h2", {}, title), ...content);
}

/**
 * Mount a page of forms. They are built once, from the first answer that lists the players and levels to offer.
 * @param {HTMLElement} root
 * @param {Session} session
 * @param {(home: HomePage, open: (page?: string) => (answer: Answer) => void) => Node[]} forms
 * @param {(home: HomePage) => void} [onEach] This is called with every answer, such as a newer list of games.
 */
function mountForms(root, session, forms, onEach) {
  const error = errorLine();
  const holder = make("div", { className: "cs-cards" });
  const open = (/** @type {string | undefined} */ page) => (/** @type {Answer} */ { entry, error: refusal }) => {
    error.textContent = refusal ?? "";
    if (entry) location.hash = addressOf(entry.page === "table" ? page ?? "table" : entry.page, entry.name);
  };
  const waiting = aside("This opens as soon as the notebook has started.");
  root.append(error, waiting, holder);
  session.follow(({ home, entry, error: refusal }, resent) => {
    error.textContent = refusal ?? "";
    if (resent === "practice") open(undefined)({ entry, error: refusal });
    if (!home) return;
    waiting.remove();
    if (!holder.firstChild) holder.append(...forms(home, open));
    onEach?.(home);
  });
}

/** @param {Record<string, string>} players */
function playerMenu(players) {
  const select = menu(Object.keys(players), "clauses");
  const about = make("p", { className: "cs-note", ariaLive: "polite" }, players[select.value]);
  select.onchange = () => (about.textContent = players[select.value]);
  return { select, about };
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountNewPractice(root, session) {
  mountForms(root, session, ({ suspects, players, levels }, open) => {
    const suspect = menu(suspects, suspects[0]);
    const count = menu(["1", "2", "3", "4", "5"], "3");
    const { select: player, about } = playerMenu(players);
    const level = menu(levels, "perfect");
    const seed = seedBox();
    const submit = make("button", { className: "cs-primary" }, "Start");

    async function start() {
      const against = Array(Number(count.value)).fill(player.value);
      const data = { suspect: suspect.value, against, level: level.value, seed: seed.value ? Number(seed.value) : null };
      submit.disabled = true;
      open()(await session.ask("practice", { data, acts: true }));
      submit.disabled = false;
    }

    const rules = make("p", {}, "Roll, walk into a room, and ask about a suspect and a weapon there. The first player "
      + "who holds one of the three shows it to you. Accuse when you know what is in the envelope, but only once.");
    return [card("Against the computer", rules, form(start,
      field("Your suspect", suspect), field("Opponents", count), field("How they play", player), about,
      field("How much your notebook deduces", level), field("Seed", seed), submit))];
  });
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountLab(root, session) {
  const own = make("ul", { className: "cs-games" });
  const listGames = (/** @type {HomePage} */ { games }) => {
    own.replaceChildren(...games.filter(({ page }) => page === "table").map((entry) => make("li", {}, gameLink(entry, "explore"))));
  };
  mountForms(root, session, ({ players, levels }, open) => {
    const { select: player, about } = playerMenu(players);
    const seats = menu(["2", "3", "4", "5", "6"], "4");
    const level = menu(levels, "clauses");
    const [gameSeed, puzzleSeed] = [seedBox(), seedBox()];
    const watch = () => (location.hash = addressOf("watch", `${player.value} ${seats.value} ${seedIn(gameSeed)}`));
    const solve = () => (location.hash = addressOf("puzzle", `${level.value} ${seedIn(puzzleSeed)}`));
    return [
      card("Watch a game", make("p", {}, "Turn by turn, from any seat, at any level."), form(watch,
        field("Players", seats), field("How they play", player), about, field("Seed", gameSeed),
        make("button", { className: "cs-primary" }, "Watch"))),
      card("Solve a puzzle", make("p", {}, "A few events from which the envelope follows."), form(solve,
        field("Level", level), field("Seed", puzzleSeed), make("button", { className: "cs-primary" }, "Solve"))),
      card("Explore a game", make("p", {}, "Wind a game back, compare levels, and try a what-if."),
        own, importButton("Open a file", session.ask, open("explore"))),
      comparisonForm(Object.keys(players)),
    ];
  }, listGames);
}

/** @param {string[]} players */
function comparisonForm(players) {
  let chosen = players.slice(0, 4);
  const holder = make("div");
  const seats = menu(["2", "3", "4", "5", "6"], "4");
  const against = menu([["-", "their own kind"], ...players], "-");
  const submit = make("button", { className: "cs-primary" }, "Compare");
  const start = () => (location.hash = addressOf("compare", `${players.filter((one) => chosen.includes(one))} ${seats.value} ${against.value} 1`));
  const draw = () => {
    submit.disabled = !chosen.length;
    refill(holder, choiceGrid("The players to compare", players.map((label) => {
      const pick = () => {
        chosen = toggled(chosen, label);
        draw();
      };
      return { label, pick, pressed: chosen.includes(label) };
    })));
  };
  draw();
  return card("What the numbers say", make("p", {}, "How much sooner does a better player finish? Choose some, and watch."), holder,
    form(start, field("Table size", seats), field("Playing against", against), submit));
}

/**
 * Mount a comparison, which asks Python for more deals until it is stopped or left.
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountComparison(root, { ask, signal }) {
  const figures = make("div");
  const progress = make("span", {}, "Playing the first deals…");
  const error = errorLine();
  const stop = button("Stop", toggle);
  root.append(error, figures, make("div", { className: "cs-step" }, progress, stop));
  let isRunning = true;
  let isAsking = false;

  function toggle() {
    isRunning = !isRunning;
    stop.textContent = isRunning ? "Stop" : "Go on";
    if (!isAsking) run();
  }

  async function run() {
    isAsking = true;
    while (isRunning && !signal.aborted) {
      const { standings, error: refusal } = await ask("more");
      error.textContent = refusal ?? "";
      stop.hidden = !standings || standings.isDone;
      if (stop.hidden) isRunning = false;
      if (!isRunning && !stop.hidden) break;
      figures.innerHTML = standings?.html ?? "";
      progress.textContent = standings ? `Deals played: ${standings.deals.toLocaleString()}` : "";
    }
    isAsking = false;
  }

  run();
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountPracticePage(root, { ask, follow, signal }) {
  const practice = mountPractice(root, ask, () => PAUSE_SECONDS);
  signal.addEventListener("abort", practice.stop);
  follow(practice.show);
}

/**
 * Mount the explorer. A simulated game opens at its set-up, and a file at its last event.
 * @param {HTMLElement} root
 * @param {Session} session
 */
export async function mountExplorerPage(root, { ask }) {
  root.append(aside("The game is being worked out, which can take a while."), make("a", { href: "#/lab" }, "Back to the lab"));
  const { position, revision, error } = await ask("open");
  if (position) mountStandaloneExplorer(root, { position, revision, turn: position.seats ? 0 : position.events.length, live: true, ask });
  else root.replaceChildren(Object.assign(errorLine(), { textContent: error }));
}
