// At a real table: the notebook above, and all that is tapped below, where a thumb can reach.
import { choiceGrid } from "./choices.js";
import { blankDraft, createComposer } from "./composer.js";
import { button, errorLine, form, ignoreDoubleTaps, make, markup, offer, field, textBox } from "./dom.js";
import { drawing } from "./drawings.js";
import { addressOf } from "./files.js";
import { keep, recall } from "./kept.js";
import { createPanel } from "./panel.js";
import { createSheet } from "./sheet.js";

/**
 * @param {"undo" | "turns" | "odds" | "type" | "hide" | "more"} picture
 * @param {string} label
 * @param {() => unknown} action
 */
function tool(picture, label, action) {
  const element = button(label, action);
  element.prepend(drawing(picture));
  return element;
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountTable(root, { ask, follow, key, game, signal }) {
  const sheet = createSheet(explain);
  const panel = createPanel(() => sheet.select(null));
  const composer = createComposer((draft) => enter({ draft }), (line) => record(line));
  const cover = button("Hidden. Tap to show your notes.", toggleHidden, { className: "cs-cover" });
  cover.prepend(drawing("logo"));
  const advice = button("", showAdvice, { className: "cs-advice" });
  const news = make("p", { className: "cs-latest", role: "status" });
  const error = errorLine();
  const editing = make("div", { className: "cs-step cs-editing" });
  const typed = textBox({ ariaLabel: "What happened", enterKeyHint: "send", oninput: () => enter({ text: typed.value }) });
  const typing = form(() => typed.value.trim() && record(typed.value), typed, make("button", { className: "cs-primary" }, "Record"));
  const odds = tool("odds", "Odds", toggleOdds);
  const type = tool("type", "Type", toggleTyping);
  const hide = tool("hide", "Hide", toggleHidden);
  const tools = make("div", { className: "cs-tools" },
    tool("undo", "Undo", () => act("undo")), tool("turns", "Turns", showTurns), odds, type, hide, tool("more", "More", showMore));

  root.classList.add("cs-at-table");
  root.append(sheet.element, cover,
    make("div", { className: "cs-dock" }, advice, news, error, editing, composer.element, typing, tools),
    panel.element);

  /** All that has been entered and not yet recorded. `before` is "edit 3" or "insert 3" for an earlier turn. */
  let entered = { draft: blankDraft(), text: "", before: "", isTyping: false, ...recall(`draft ${key}`) };
  /** @type {TableView | undefined} */
  let view;
  /** @type {Advice | undefined} */
  let advised;
  let room = "";
  let version = 0;
  let isAdvising = false;
  let isBusy = false;

  /** @param {Partial<typeof entered>} change */
  function enter(change) {
    entered = { ...entered, ...change };
    keep(`draft ${key}`, entered);
    if (typed.value !== entered.text) typed.value = entered.text;
    const isTyping = entered.isTyping || Boolean(view?.question);
    root.classList.toggle("cs-typing", isTyping);
    type.ariaPressed = String(isTyping);
    typed.placeholder = view?.question || "I asked plum rope hall, mum showed the rope";
    editing.hidden = !entered.before;
    const [verb, number] = entered.before.split(" ");
    editing.replaceChildren(make("b", {}, verb === "edit" ? `In place of event ${number}` : `Before event ${number}`), button("Cancel", clear));
    if (view) composer.show(view, entered.draft);
  }

  function clear() {
    enter({ draft: blankDraft(), text: "", before: "" });
  }

  /**
   * It is put back if it is refused. Meanwhile the session keeps it.
   * @param {string} line
   */
  async function record(line) {
    if (isBusy) return;
    const was = entered;
    keep(`draft ${key}`, { isTyping: was.isTyping });
    const answer = await act(`${was.before} ${line}`.trim());
    if (answer?.error) enter({ draft: { ...was.draft, shower: null, shows: [] } });
    else if (entered === was) clear();
    else enter({ draft: blankDraft(), before: "", text: entered.text.replace(was.text, "") });
  }

  /** @param {string} command */
  async function act(command) {
    if (isBusy) return undefined;
    isBusy = true;
    root.ariaBusy = "true";
    const answer = await ask(command, { acts: true });
    isBusy = false;
    root.ariaBusy = "false";
    panel.close();
    show(answer);
    return answer;
  }

  /**
   * @param {Answer} answer
   * @param {string} [refused] A line that was entered before a reload.
   */
  function show(answer, refused) {
    error.textContent = answer.offers ? "No deal fits that, so it is not recorded." : answer.error ?? "";
    if (refused) enter({ text: refused, isTyping: true, before: "" });
    if (answer.offers) showOffers(answer.offers, answer.error ?? answer.notes?.join("\n"));
    else if (answer.panel) panel.show(answer.panel.title, markup(answer.panel.html));
    root.classList.toggle("cs-empty", !view && !answer.table);
    if (!answer.table) return;
    const hasChanged = view?.sheet !== answer.table.sheet || view.lines.length !== answer.table.lines.length;
    view = answer.table;
    sheet.load(view.sheet);
    const told = answer.news?.map(([label, text]) => (label === "Note" ? text.replace(/ If .*/, "") : `${label}: ${text}`));
    const last = view.lines.length ? `Event ${view.lines.length}: ${view.lines.at(-1)}` : "Tap the cards of the first question.";
    news.textContent = [...(told?.length ? told : [last]), ...(answer.notes ?? [])].join(" · ");
    enter({});
    if (hasChanged) refreshAdvice();
  }

  /** The advice follows the marks. It is worked out for one position at a time, and only the newest is shown. */
  async function refreshAdvice() {
    version += 1;
    advised = undefined;
    paintAdvice();
    if (isAdvising) return;
    isAdvising = true;
    for (let asked = 0; asked !== version && !signal.aborted;) {
      asked = version;
      const answer = await ask(`advice ${room}`.trim(), { aside: true });
      if (asked === version) advised = answer.advice ?? { line: answer.error ?? "", html: "", chances: [], odds: "" };
    }
    isAdvising = false;
    paintAdvice();
    if (!panel.element.hidden && panel.element.querySelector("select")) showAdvice();
  }

  function paintAdvice() {
    const winner = view?.winner && `${view.labels[view.winner]} won. Tap for the review.`;
    advice.textContent = winner || advised?.line || "Thinking…";
    advice.classList.toggle("cs-note", !winner && !advised);
    sheet.paint((cell) => (odds.ariaPressed === "true" ? advised?.chances[cell] : ""));
  }

  function showAdvice() {
    if (!view) return;
    const { labels, categories, winner } = view;
    if (winner) return void read("review", true);
    const rooms = offer(make("select"), [["", "any room"], ...categories[2].map((name) => labels[name])], room);
    rooms.onchange = () => {
      room = rooms.value;
      refreshAdvice();
    };
    const tables = advised ? markup(advised.html + advised.odds) : make("p", { className: "cs-note" }, "Working it out…");
    panel.show("Advice", make("div", { className: "cs-row" }, field("I will ask in", rooms)), tables);
  }

  /**
   * @param {[key: string, text: string][]} offers
   * @param {string} [conflict]
   */
  function showOffers(offers, conflict) {
    const take = (/** @type {string} */ choice) => async () => (await act(choice))?.table && clear();
    const buttons = offers.map(([choice, text]) => button(`${text}.`, take(choice)));
    panel.show("No deal fits. What happened?",
      make("div", { className: "cs-offers" }, ...buttons), make("p", { className: "cs-note cs-lines" }, conflict));
  }

  /**
   * @param {string} command
   * @param {boolean} [aside]
   */
  async function read(command, aside = false) {
    if (aside) panel.show("One moment", make("p", { className: "cs-note" }, "Working it out…"));
    const answer = await ask(command, { aside });
    if (aside && panel.element.hidden) return;
    panel.show(answer.panel?.title ?? "No answer", answer.panel ? markup(answer.panel.html) : make("p", {}, answer.error));
  }

  /** @param {number} cell */
  async function explain(cell) {
    if (!view) return;
    const card = view.categories.flat()[Math.floor(cell / view.places.length)];
    const place = view.places[cell % view.places.length];
    const isOpen = !sheet.cells()[cell].querySelector(".cs-yes, .cs-no");
    await read(`cell ${cell}`);
    sheet.select(cell);
    sheet.keepInView();
    const notes = ["has", "lacks"].map((verb) => ({ label: `Note: ${verb} it`, pick: () => act(`${place} ${verb} ${card}`), quiet: true }));
    if (isOpen) panel.element.lastElementChild?.prepend(choiceGrid("If you know more", notes));
  }

  function showTurns() {
    const items = (view?.lines ?? []).map((line, at) => {
      const number = at + 1;
      const begin = (/** @type {string} */ verb, /** @type {string} */ text) => () => {
        panel.close();
        enter({ draft: { ...blankDraft(), choosingAsker: true }, text, before: `${verb} ${number}` });
      };
      return make("li", { value: number }, make("span", {}, line),
        button("Edit", begin("edit", line), { ariaLabel: `Edit event ${number}` }),
        button("Insert", begin("insert", ""), { ariaLabel: `Insert before event ${number}` }),
        button("Delete", () => act(`delete ${number}`), { ariaLabel: `Delete event ${number}` }));
    });
    panel.show("Turns", items.length ? make("ol", { className: "cs-turns" }, ...items.reverse()) : make("p", {}, "None yet."));
  }

  function showMore() {
    const shown = view?.shown.length ? `You have shown ${view.shown.join("; ")}.` : "";
    panel.show("More", make("p", {}, shown), choiceGrid("More", [
      { label: "Review", pick: () => read("review", true) },
      { label: "Open clues", pick: () => read("notes") },
      { label: "Redo", pick: () => act("redo") },
      { label: "A player leaves", pick: showLeavers },
      { label: "The set-up", pick: () => read("setup") },
      { label: "What to type", pick: () => read("help") },
      { label: "Explore", pick: () => (location.hash = addressOf("explore", game)) },
    ]));
  }

  function showLeavers() {
    const choices = (view?.answerers ?? []).map(([player]) => ({ label: view?.labels[player] ?? player, pick: () => act(`${player} leaves`) }));
    panel.show("Who leaves?", choiceGrid("Who leaves", choices),
      make("p", { className: "cs-note" }, "If they show their hand, type it, as in: Dan reveals Green, Rope, Hall."));
  }

  function toggleOdds() {
    odds.ariaPressed = String(odds.ariaPressed !== "true");
    paintAdvice();
  }

  function toggleTyping() {
    enter({ isTyping: !entered.isTyping });
    if (entered.isTyping) typed.focus();
  }

  function toggleHidden() {
    panel.close();
    const isHidden = root.classList.toggle("cs-hidden");
    hide.ariaPressed = String(isHidden);
    if (document.activeElement === cover) hide.focus();
  }

  odds.ariaPressed = hide.ariaPressed = "false";
  panel.closeOnEscape(root);
  ignoreDoubleTaps(root);
  root.classList.add("cs-empty");
  enter({});
  follow(show);
}
