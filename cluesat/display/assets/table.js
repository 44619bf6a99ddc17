// This is the page for a game at a real table. The notebook is at the top, and the buttons are at the bottom, where a
// thumb can reach them. Taps are turned into the same lines that a person would type in the terminal.
import { choiceGrid } from "./choices.js";
import { blankDraft, createComposer } from "./composer.js";
import { button, errorLine, form, ignoreDoubleTaps, make, markup, textBox } from "./dom.js";
import { addressOf } from "./files.js";
import { icon } from "./icons.js";
import { keep, recall } from "./kept.js";
import { createPanel } from "./panel.js";
import { createSheet } from "./sheet.js";
import { advicePanel, aside, askAboutShownCard, factButtons, leaversPanel, offersPanel, turnsPanel } from "./table-panels.js";

/**
 * @param {"undo" | "turns" | "odds" | "type" | "hide" | "more"} picture
 * @param {string} label
 * @param {() => unknown} action
 */
function tool(picture, label, action) {
  const element = button(label, action);
  element.prepend(icon(picture));
  return element;
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountTable(root, { ask, follow, unanswered, key, game, signal }) {
  const sheet = createSheet(explain);
  const panel = createPanel(() => sheet.select(null));
  const composer = createComposer((draft) => enter({ draft }), record);
  const cover = button("Hidden. Tap to show your notes.", toggleHidden, { className: "cs-cover" });
  cover.prepend(icon("logo"));
  const advice = button("", showAdvice, { className: "cs-advice" });
  const news = make("p", { className: "cs-latest", role: "status" });
  const sending = make("p", { className: "cs-sending" });
  const error = errorLine();
  const asking = make("b");
  const editingBar = make("div", { className: "cs-step cs-editing" }, asking, button("Cancel", cancel));
  const typed = textBox({ ariaLabel: "What happened", enterKeyHint: "send", oninput: () => enter({ text: typed.value }) });
  const typing = form(() => typed.value.trim() && record(typed.value), typed, make("button", { className: "cs-primary" }, "Record"));
  const undo = tool("undo", "Undo", takeBack);
  const turns = tool("turns", "Turns", () => panel.show("Turns", turnsPanel(view?.lines ?? [], changeEarlier)));
  const odds = tool("odds", "Odds", toggleOdds);
  const type = tool("type", "Type", toggleTyping);
  const hide = tool("hide", "Hide", toggleHidden);
  const more = tool("more", "More", showMore);
  const tools = make("div", { className: "cs-tools" }, undo, turns, odds, type, hide, more);

  root.classList.add("cs-at-table", "cs-empty");
  root.append(sheet.element, cover,
    make("div", { className: "cs-dock" }, advice, news, sending, error, editingBar, composer.element, typing, tools),
    panel.element);

  /** @typedef {{verb: string, number: number, line: string}} Earlier An event to edit, or to insert before. */
  /** @type {{draft: import("./composer.js").Draft, text: string, earlier: Earlier | null, isTyping: boolean, isHidden: boolean}} */
  let entered = { draft: blankDraft(), text: "", earlier: null, isTyping: false, isHidden: false, ...recall(`draft ${key}`) };
  /** @type {TableView | undefined} */
  let view;
  /** @type {Advice | undefined} */
  let advised;
  /** @type {string[]} The set-up's remarks, which are shown until the first event. */
  const setUpNotes = recall(`notes ${key}`) ?? [];
  keep(`notes ${key}`, null);
  let room = "";
  let version = 0;
  let isAdvising = false;

  /**
   * Change what has been entered and not yet recorded, store it in case of a reload, and redraw the controls.
   * @param {Partial<typeof entered>} change
   */
  function enter(change) {
    entered = { ...entered, ...change };
    keep(`draft ${key}`, entered);
    const { text, earlier, isHidden } = entered;
    const isTyping = entered.isTyping || Boolean(view?.question);
    if (typed.value !== text) typed.value = text;
    typed.placeholder = view?.question ? "" : example();
    root.classList.toggle("cs-typing", isTyping);
    root.classList.toggle("cs-hidden", isHidden);
    type.ariaPressed = String(isTyping);
    hide.ariaPressed = String(isHidden);
    turns.disabled = more.disabled = isHidden;
    const editing = earlier ? `${earlier.verb === "edit" ? "In place of" : "Before"} event ${earlier.number}` : "";
    asking.textContent = view?.question || editing;
    editingBar.hidden = !asking.textContent;
    if (view) composer.show(view, entered.draft, isHidden);
  }

  /** Return a line to suggest what may be typed. Under house rules it is made from the game's own names. */
  function example() {
    if (!view || (view.nouns.join() === "suspect,weapon,room" && !view.questions && view.answering !== "yes-or-no")) {
      return "I asked plum rope hall, mum showed the rope";
    }
    const { answerers: [[asker, [answerer = asker]]], categories, questions } = view;
    const cards = questions ? categories.flat().slice(0, questions) : categories.map(([card]) => card);
    return `${asker} asks ${cards.join(", ")}; ${answerer} ${view.answering === "yes-or-no" ? "says yes" : "shows"}`.replaceAll('"', "");
  }

  function clear() {
    enter({ draft: blankDraft(), text: "", earlier: null });
  }

  async function cancel() {
    if (view?.question) await act("quit");
    clear();
    composer.focus();
  }

  /**
   * Send a line, and clear the entry unless it is refused. The session stores the line until it is answered.
   * @param {string} line
   */
  async function record(line) {
    if (sending.textContent) return;
    const was = entered;
    keep(`draft ${key}`, { isTyping: was.isTyping, isHidden: was.isHidden });
    const answer = await act(was.earlier ? `${was.earlier.verb} ${was.earlier.number} ${line}` : line);
    if (answer?.error) enter({ draft: { ...entered.draft, shower: null, shows: [] } });
    else enter({ draft: blankDraft(), earlier: null, text: entered.text.replace(was.text, "") });
  }

  /**
   * Show which command is on its way, or that none is. No other command is taken meanwhile.
   * @param {string} [command]
   */
  function markSending(command = "") {
    sending.textContent = command && `Sending: ${command.replaceAll('"', "")}`;
    root.ariaBusy = String(Boolean(command));
    composer.element.inert = command === unanswered;
  }

  /** @param {string} command */
  async function act(command) {
    if (sending.textContent) return undefined;
    markSending(command);
    const answer = await ask(command, { acts: true });
    markSending();
    panel.close();
    show(answer);
    return answer;
  }

  /**
   * @param {Answer} answer
   * @param {string} [resent] The line that it answers, if that was entered before a reload.
   */
  function show(answer, resent) {
    if (resent) markSending();
    if (resent && answer.error && !resent.startsWith("/")) enter({ text: resent, isTyping: true, earlier: null });
    error.textContent = answer.offers && answer.table ? "No deal fits that, so it is not recorded." : answer.error ?? "";
    if (answer.offers) showOffers(answer);
    else if (answer.panel) panel.show(answer.panel.title, markup(answer.panel.html));
    if (!answer.table) return;
    const hasChanged = view?.sheet !== answer.table.sheet || view.lines.length !== answer.table.lines.length
      || view.questions !== answer.table.questions || view.answering !== answer.table.answering;
    view = answer.table;
    if (!view.rooms.includes(room)) room = "";
    root.classList.remove("cs-empty");
    root.querySelector(".cs-corrections")?.remove();
    sheet.load(view.sheet);
    const told = answer.news?.map(([label, text]) => (label === "Note" ? text.replace(/ If .*/, "") : `${label}: ${text}`));
    const last = view.lines.length ? `Event ${view.lines.length}: ${view.lines.at(-1)}` : [...setUpNotes, "Tap the cards of the first question."].join(" ");
    news.textContent = [...(told?.length ? told : [last]), ...(answer.notes ?? [])].join(" · ");
    followEarlier(view.lines);
    if (hasChanged) refreshAdvice();
  }

  /**
   * Keep track of the event that is being edited, since another change may have moved or deleted it.
   * @param {string[]} lines
   */
  function followEarlier(lines) {
    const { earlier } = entered;
    if (!earlier || lines[earlier.number - 1] === earlier.line) enter({});
    else if (lines.includes(earlier.line)) enter({ earlier: { ...earlier, number: lines.indexOf(earlier.line) + 1 } });
    else clear();
  }

  /**
   * @param {string} verb
   * @param {number} number
   */
  function changeEarlier(verb, number) {
    if (verb === "delete") return void act(`delete ${number}`);
    const line = view?.lines[number - 1] ?? "";
    panel.close();
    enter({ draft: { ...blankDraft(), choosingAsker: true }, text: verb === "edit" ? line : "", earlier: { verb, number, line } });
    composer.focus();
  }

  function takeBack() {
    const last = view?.lines.at(-1);
    if (!view || view.hasChanges || !last) return void act("undo");
    const confirm = { label: `Take back event ${view.lines.length}`, pick: () => act("undo") };
    const why = "This browser remembers no change to undo, but the last event can be taken back.";
    panel.show("Undo", aside(why), make("p", {}, entered.isHidden ? "" : last), choiceGrid("Undo", [confirm]));
  }

  /**
   * Show the corrections on offer. They fill the page if the answer has no table, as no deal fits the file itself.
   * @param {Answer} answer
   */
  function showOffers({ offers = [], error: conflict, notes, table }) {
    const take = async (/** @type {string} */ choice) => {
      const answer = await act(`/offer ${choice}`);
      if (answer && !answer.error) clear();
    };
    const content = offersPanel(offers, conflict ?? notes?.join("\n") ?? "", take);
    if (table) return panel.show("No deal fits. What happened?", ...content);
    root.querySelector(".cs-corrections")?.remove();
    root.classList.add("cs-empty");
    return root.prepend(make("div", { className: "cs-corrections" }, make("h2", {}, "No deal fits this game. What happened?"), ...content));
  }

  /** Ask for the advice. Only one request is sent at a time, and an answer about an older position is discarded. */
  async function refreshAdvice() {
    version += 1;
    advised = undefined;
    paintAdvice();
    if (isAdvising) return;
    isAdvising = true;
    for (let asked = 0; asked !== version && !signal.aborted;) {
      asked = version;
      const answer = await ask(`/advice ${room}`, { aside: true });
      if (asked === version) advised = answer.advice ?? { line: answer.error ?? "", html: "", chances: [], odds: "" };
    }
    isAdvising = false;
    paintAdvice();
    if (!panel.element.hidden && panel.element.querySelector("select")) showAdvice();
  }

  function paintAdvice() {
    const winner = view?.winner && `${view.labels[view.winner]} won. Tap for the review.`;
    const where = room && advised ? ` (in ${room})` : "";
    advice.textContent = winner || (advised?.line ?? "Thinking…") + where;
    const small = [advised?.gamble, odds.ariaPressed === "true" && advised?.legend].filter(Boolean);
    if (small.length) advice.append(make("small", {}, small.join(" ")));
    advice.classList.toggle("cs-note", !winner && !advised);
    sheet.paint((cell) => (odds.ariaPressed === "true" ? advised?.chances[cell] : ""));
  }

  function showAdvice() {
    const onRoom = (/** @type {string} */ chosen) => {
      room = chosen;
      refreshAdvice();
    };
    if (view?.winner) read("review", true);
    else if (view) panel.show("Advice", ...advicePanel(view, advised, room, onRoom));
  }

  /**
   * @param {string} command
   * @param {boolean} [isSlow]
   */
  async function read(command, isSlow = false) {
    if (isSlow) panel.show("One moment", aside("Working it out…"));
    const answer = await ask(command, { aside: isSlow });
    if (isSlow && panel.element.hidden) return;
    panel.show(answer.panel?.title ?? "No answer", answer.panel ? markup(answer.panel.html) : aside(answer.error ?? ""));
  }

  /** @param {number} cell */
  async function explain(cell) {
    await read(`/cell ${cell}`);
    sheet.select(cell);
    sheet.keepInView();
    const isOpen = !sheet.cells()[cell].querySelector(".cs-yes, .cs-no");
    if (view && isOpen) panel.element.lastElementChild?.prepend(factButtons(view, cell, act));
  }

  function showMore() {
    const shown = view?.shown.length ? `You have shown ${view.shown.join("; ")}.` : "";
    panel.show("More", make("p", {}, shown), choiceGrid("More", [
      { label: "Review", pick: () => read("review", true) },
      { label: "Open clues", pick: () => read("notes", true) },
      { label: "Redo", pick: () => act("redo") },
      { label: "A card is shown", pick: () => view && askAboutShownCard(view, panel.show, act) },
      { label: "A player leaves", pick: () => view && panel.show("Who leaves?", ...leaversPanel(view, act)) },
      { label: "The set-up", pick: () => read("setup", true) },
      { label: "What to type", pick: () => read("help", true) },
      { label: "Explore", pick: () => (location.hash = addressOf("explore", game)) },
    ]));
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
    if (document.activeElement === cover) hide.focus();
    enter({ isHidden: !entered.isHidden });
  }

  odds.ariaPressed = "false";
  panel.closeOnEscape(root);
  ignoreDoubleTaps(root);
  markSending(unanswered);
  enter({});
  follow(show);
}
