// This is the page for a game at a real table. The notebook is at the top, and the buttons are at the bottom, where a
// thumb can reach them. Taps are turned into the same lines that a person would type in the terminal.
import { choiceGrid } from "./choices.js";
import { blankDraft, createComposer } from "./composer.js";
import { aside, button, errorLine, form, ignoreDoubleTaps, make, markup, textBox } from "./dom.js";
import { addressOf } from "./files.js";
import { helpAllowed, helpChooser } from "./help.js";
import { icon } from "./icons.js";
import { keep, recall } from "./kept.js";
import { createPanel } from "./panel.js";
import { createSheet } from "./sheet.js";
import { advicePanel, askAboutLeaver, askAboutShownCard, factButtons, namesOf, offersPanel, showTurns } from "./table-panels.js";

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
 * Tell the turn that has just been added, changed or taken back, or else the last one.
 * @param {Turn[]} before
 * @param {Turn[]} now
 */
function whatChanged(before, now) {
  const at = [...now, undefined].findIndex((turn, number) => turn?.line !== before[number]?.line);
  if (now.length < before.length) return `Taken back: ${before[at].text}`;
  const changed = now.length === before.length ? now.filter((turn, number) => turn.line !== before[number].line) : [];
  if (changed.length === 1) return `Turn ${at + 1} is now: ${now[at].text}`;
  const isAdded = now.length > before.length;
  const first = isAdded && at < before.length && now.at(-1)?.line === before.at(-1)?.line ? at : now.length - 1;
  const corrected = isAdded && first > at && at < before.length ? "That is corrected. " : "";
  return now.length ? `${corrected}Turn ${first + 1}: ${now[first].text}` : "";
}

/**
 * @param {HTMLElement} root
 * @param {Session} session
 */
export function mountTable(root, { ask, follow, unanswered, key, game, signal }) {
  const sheet = createSheet(explain);
  const panel = createPanel(() => sheet.select(null));
  const composer = createComposer((draft) => enter({ draft }), record, tell);
  const cover = button("Hidden. Tap to show your notes.", toggleHidden, { className: "cs-cover" });
  cover.prepend(icon("logo"));
  const advice = button("", showAdvice, { className: "cs-advice" });
  const news = make("p", { className: "cs-latest", role: "status" });
  const sending = make("p", { className: "cs-sending" });
  const error = errorLine();
  const asking = make("b");
  const editingBar = make("div", { className: "cs-step cs-editing" }, asking, button("Cancel", cancel));
  const typed = textBox({ ariaLabel: "What happened", enterKeyHint: "send", oninput: () => enter({ text: typed.value }) });
  const typing = form(() => typed.value.trim() && record(typed.value), typed, make("button", { className: "cs-primary" }, "Record"),
    button("?", () => read("/examples", true), { ariaLabel: "What can I type?" }));
  const undo = tool("undo", "Undo", takeBack);
  const turns = tool("turns", "Turns", () => showTurns(view?.turns ?? [], panel.show, changeEarlier));
  const odds = tool("odds", "Odds", toggleOdds);
  const type = tool("type", "Type", toggleTyping);
  const result = make("div", { className: "cs-result" });
  const hide = tool("hide", "Hide", toggleHidden);
  const more = tool("more", "More", showMore);
  const tools = make("div", { className: "cs-tools" }, undo, turns, odds, type, hide, more);

  root.classList.add("cs-at-table", "cs-empty");
  root.append(sheet.element, cover,
    make("div", { className: "cs-dock" }, advice, news, sending, error, editingBar, composer.element, result, typing, tools),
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
  /** @type {string | undefined} */
  let revisionAdvised;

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
    turns.disabled = more.disabled = odds.disabled = isHidden;
    odds.hidden = helpAllowed() !== "advice" || Boolean(view?.result);
    root.classList.toggle("cs-over", Boolean(view?.result) && !earlier);
    const editing = earlier ? `${earlier.verb === "edit" ? "Changing" : "Adding a turn before"} turn ${earlier.number}` : "";
    asking.textContent = view?.question || editing;
    editingBar.hidden = !asking.textContent;
    if (view) composer.show(view, entered.draft, { hides: isHidden, number: earlier?.number ?? null, edits: earlier?.verb === "edit" });
  }

  /** Return a line to suggest what may be typed. Under house rules it is made from the game's own names. */
  function example() {
    if (!view || (view.nouns.join() === "suspect,weapon,room" && !view.questions && view.answering !== "yes-or-no")) {
      return "I asked plum rope hall, mum showed the rope";
    }
    const { askers: [asker], players, categories, questions } = view;
    const answerer = players.find((player) => player !== asker);
    const cards = questions ? categories.flat().slice(0, questions) : categories.map(([card]) => card);
    return `${asker} asks ${cards.join(", ")}; ${answerer} ${view.answering === "yes-or-no" ? "says yes" : "shows"}`.replaceAll('"', "");
  }

  /**
   * Say what has just happened. While the notes are hidden, only `discreetly` is shown.
   * @param {string} text
   */
  function tell(text, discreetly = text) {
    news.replaceChildren(make("span", {}, text));
    news.dataset.discreetly = discreetly;
  }

  function clear() {
    enter({ draft: blankDraft(), text: "", earlier: null });
  }

  async function cancel() {
    if (view?.question) await act("quit");
    error.textContent = "";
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
    const asker = was.draft.asker ?? view?.toPlay ?? null;
    keep(`draft ${key}`, { isTyping: was.isTyping, isHidden: was.isHidden });
    const answer = await act(was.earlier ? `${was.earlier.verb} ${was.earlier.number} ${line}` : line);
    if (answer?.error) enter({ draft: { ...entered.draft, shower: null, shows: [], ...(answer.overtaken && { asker }) } });
    else enter({ draft: blankDraft(), earlier: null, text: entered.text.replace(was.text, "") });
  }

  /**
   * Show which command is on its way, or that none is. No other command is taken meanwhile.
   * @param {string} [command]
   */
  function markSending(command = "") {
    const isStarting = document.documentElement.dataset.ready === undefined;
    sending.textContent = command && (isStarting ? "That is kept. It will be recorded as soon as the notebook has started." : "Recording…");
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
    const before = view?.turns ?? [];
    show(answer);
    if (command === "undo" && !answer.error) tellUndone(before);
    return answer;
  }

  /**
   * @param {Answer} answer
   * @param {string} [resent] The line that it answers, if that was entered before a reload.
   */
  function show(answer, resent) {
    if (resent) markSending();
    const hasOffers = Boolean(answer.offers?.length);
    const isRefusedLine = resent && answer.error && !hasOffers && !resent.startsWith("/");
    if (isRefusedLine) enter({ text: resent.replaceAll('"', ""), isTyping: true, earlier: null });
    error.textContent = hasOffers && answer.table ? "That cannot have happened, so it is not recorded." : answer.error ?? "";
    if (hasOffers) showOffers(answer);
    else if (answer.panel) panel.show(answer.panel.title, markup(answer.panel.html));
    if (!answer.table) return;
    const before = view;
    view = answer.table;
    if (!view.rooms.includes(room)) room = "";
    root.classList.remove("cs-empty");
    root.querySelector(".cs-corrections")?.remove();
    sheet.load(view.sheet);
    const latest = whatChanged(before?.turns ?? view.turns, view.turns) || [...setUpNotes, "Tap the cards of the first question."].join(" ");
    tell([latest, ...(answer.notes ?? [])].join(" "), `The last turn is number ${view.turns.length}.`);
    const { places, out } = view;
    sheet.element.querySelectorAll("thead th").forEach((heading, at) => heading.classList.toggle("cs-out", out.includes(places[at - 1])));
    if (view.result) showResult(view.result);
    followEarlier(view.turns);
    if (answer.revision !== revisionAdvised) refreshAdvice();
    revisionAdvised = answer.revision;
  }

  /**
   * Say that a change is undone. If it was a question, it is that player's turn again.
   * @param {Turn[]} before
   */
  function tellUndone(before) {
    const isShorter = before.length > (view?.turns.length ?? 0);
    tell(`${isShorter ? "" : "Your last change is undone. "}${news.textContent}`, "Your last change is undone.");
    const asker = isShorter && before.at(-1)?.line !== view?.turns.at(-1)?.line && before.at(-1)?.draft?.asker;
    if (asker && asker !== view?.toPlay && !before.at(-1)?.draft?.accuses) enter({ draft: { ...blankDraft(), asker } });
  }

  /** @param {[heading: string, envelope: string]} outcome */
  function showResult([heading, envelope]) {
    result.replaceChildren(make("h2", {}, heading), make("p", {}, envelope), choiceGrid("The game is over", [
      { label: "Review", pick: () => read("review", true) },
      { label: "Play again", pick: playAgain, primary: true },
    ]));
  }

  function playAgain() {
    location.replace(addressOf("again", game));
  }

  /**
   * Keep track of the turn that is being edited, since another change may have moved or deleted it.
   * @param {Turn[]} all
   */
  function followEarlier(all) {
    const { earlier } = entered;
    const lines = all.map(({ line }) => line);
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
    const { line = "", draft } = view?.turns[number - 1] ?? {};
    const filled = verb === "edit" && draft ? draft : { choosingAsker: true };
    panel.close();
    if (entered.earlier?.verb === verb && entered.earlier.number === number) return composer.focus();
    error.textContent = "";
    enter({ draft: { ...blankDraft(), ...filled }, text: verb === "edit" ? line : "", earlier: { verb, number, line } });
    return composer.focus();
  }

  /** Take back what is half tapped, or else the last change. */
  function takeBack() {
    const { asker, accuses, cards } = entered.draft;
    if (!sending.textContent && (asker || accuses || cards.some(Boolean) || entered.earlier)) {
      tell("Your taps are taken back.");
      return void cancel();
    }
    const last = view?.turns.at(-1);
    if (!view || view.hasChanges || !last) return void act("undo");
    const confirm = { label: `Take back turn ${view.turns.length}`, pick: () => act("undo") };
    const why = "This browser remembers no change to undo, but the last turn can be taken back.";
    return panel.show("Undo", aside(why), make("p", {}, entered.isHidden ? "" : last.text), choiceGrid("Undo", [confirm]));
  }

  /**
   * Show the corrections on offer. They fill the page if the answer has no table, as no deal fits the file itself.
   * @param {Answer} answer
   */
  function showOffers(answer) {
    const content = offersPanel(answer, async (choice) => {
      const taken = await act(`/offer ${choice}`);
      if (taken && !taken.error && !taken.offers) clear();
    });
    const question = answer.offersAsk || "Something does not fit. What happened?";
    if (answer.table && entered.isHidden) return panel.show(question, aside("The corrections could tell your cards."),
      choiceGrid(question, [{ label: "Show them", pick: () => panel.show(question, ...content) }]));
    if (answer.table) return panel.show(question, ...content);
    root.querySelector(".cs-corrections")?.remove();
    root.classList.add("cs-empty");
    return root.prepend(make("div", { className: "cs-corrections" }, make("h2", {}, question), ...content));
  }

  /** Ask for the advice. Only one request is sent at a time, and an answer about an older position is discarded. */
  async function refreshAdvice() {
    version += 1;
    advised = undefined;
    paintAdvice();
    if (isAdvising || view?.result || helpAllowed() !== "advice") return;
    isAdvising = true;
    for (let asked = 0; asked !== version && !signal.aborted;) {
      asked = version;
      const answer = await ask(`/advice ${room}`, { aside: true });
      if (asked === version) advised = answer.advice ?? { line: answer.error ?? "", lead: "", html: "", chances: [], odds: "" };
    }
    isAdvising = false;
    paintAdvice();
    if (!panel.element.hidden && panel.element.querySelector("select")) showAdvice();
  }

  function paintAdvice() {
    const advises = helpAllowed() === "advice";
    const showsOdds = advises && odds.ariaPressed === "true";
    const where = room && advised ? ` (in ${room})` : "";
    const line = advised?.line.replace(/^Ask /, view?.toPlay === view?.me ? "Ask " : "On your turn, ask ");
    advice.textContent = advises ? (line ?? "Thinking…") + where : view?.verdict ?? "";
    advice.hidden = helpAllowed() === "plain";
    advice.disabled = !advises;
    const small = [advised?.gamble, showsOdds && advised?.legend].filter(Boolean);
    if (small.length) advice.append(make("small", {}, small.join(" ")));
    advice.classList.toggle("cs-note", advises && !advised);
    sheet.paint((cell) => (showsOdds ? advised?.chances[cell] : ""));
  }

  function showAdvice() {
    const onRoom = (/** @type {string} */ chosen) => {
      room = chosen;
      refreshAdvice();
    };
    if (view) panel.show("Advice", ...advicePanel(view, advised, room, onRoom));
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
    if (!view) return;
    const { labels } = view;
    const isOpen = !sheet.cells()[cell].querySelector(".cs-yes, .cs-no");
    if (helpAllowed() !== "plain") await read(`/cell ${cell}`);
    else panel.show(namesOf(view, cell).map((name) => labels[name]).join(", "), aside(isOpen ? "You have not seen this." : "You saw this."));
    sheet.select(cell);
    sheet.keepInView();
    if (isOpen) panel.element.lastElementChild?.prepend(factButtons(view, cell, act));
  }

  function showMore() {
    const table = view;
    if (!table) return;
    const goTo = (/** @type {string} */ page) => () => (location.hash = addressOf(page, game));
    const ifAllowed = helpAllowed() === "advice" ? [
      { label: "Review so far", pick: () => read("review", true), quiet: true },
      { label: "Explore it", pick: goTo("explore"), quiet: true },
    ] : [];
    panel.show("More", choiceGrid("More", [
      { label: "A card is shown", pick: () => askAboutShownCard(table, panel.show, act) },
      { label: "A player leaves", pick: () => askAboutLeaver(table, panel.show, act) },
      { label: "Change the set-up", pick: goTo("set-up") },
      { label: "How much help", pick: chooseHelp },
      { label: "Redo", pick: () => act("redo") },
      { label: "Play again", pick: playAgain },
      ...(helpAllowed() === "plain" ? [] : [{ label: "Open clues", pick: () => read("notes", true), quiet: true }]),
      ...ifAllowed,
    ]), aside(helpAllowed() === "plain" ? "" : "A small number in the notebook is a turn in which that player showed one of the cards that bear it."));
  }

  function chooseHelp() {
    panel.show("How much help does your table allow?", helpChooser(async () => {
      chooseHelp();
      revisionAdvised = undefined;
      show(await ask("open"));
    }));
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
