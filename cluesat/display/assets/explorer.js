// This module holds the explorer's controls. Python has already drawn every cell, reason and table, so the code here
// only chooses which of them to show.
import { button, errorLine, field, form, make, markup, offer, textBox } from "./dom.js";
import { createPanel } from "./panel.js";
import { createSheet } from "./sheet.js";

const PLAYING_MS = 1200;

/**
 * @param {HTMLElement} root
 * @param {ExplorerSource} source
 */
export function mountExplorer(root, source) {
  const sheet = createSheet(choose);
  const panel = createPanel(() => choose(null));
  const slider = make("input", { type: "range", min: "0", ariaLabel: "Event", oninput: () => move(slider.valueAsNumber) });
  const when = make("output");
  const play = button("Play", togglePlaying);
  const level = make("select", { onchange: () => source.move({ level: level.value }) });
  const other = make("select", { onchange: () => source.move({ compare: other.value }) });
  const seat = make("select", { onchange: () => act(() => `sit ${seat.value}`) });
  const showOdds = make("input", { type: "checkbox", onchange: update });
  const reveal = make("input", { type: "checkbox", onchange: update });
  const seating = make("span", {}, field("Seat", seat), make("label", {}, reveal, "True deal ●"));
  const whose = make("p", { className: "cs-title" });
  const latest = make("p", { className: "cs-latest" });
  const legend = make("div");
  const compared = make("p");
  const verdict = make("p");
  const events = make("ol", { className: "cs-log", tabIndex: 0, ariaLabel: "Events" });
  const line = textBox({ ariaLabel: "An event to try" });
  const edit = make("select", { ariaLabel: "Where to try it", onchange: offerLine });
  const remove = button("Remove", () => act(() => `remove ${turnNow()}`));
  const claimBox = textBox({ ariaLabel: "A claim to ask about", placeholder: "Is it possible that… (and, or, not)" });
  const undo = button("Undo", () => act(() => "undo"));
  const forms = make("div", { hidden: !source.live },
    make("p", { className: "cs-title" }, "What if…"),
    make("div", { className: "cs-row" }, edit, remove, undo),
    form(tryLine, line, make("button", {}, "Try")),
    form(askClaim, claimBox, make("button", {}, "Ask")));
  const error = errorLine();
  const waiting = make("span", { className: "cs-waiting", hidden: true }, "Waiting for Python…");
  const finding = make("div", { className: "cs-finding", ariaLive: "polite" });
  const oddsTables = make("div");
  const changes = make("div", { className: "cs-finding cs-changes", ariaLive: "polite" });

  root.className = "cluesat cs-live cs-explorer";
  root.replaceChildren(
    make("div", { className: "cs-row cs-timeline" },
      button("‹", () => move(turnNow() - 1), { ariaLabel: "Previous event" }),
      slider,
      button("›", () => move(turnNow() + 1), { ariaLabel: "Next event" }),
      play, when, waiting),
    make("div", { className: "cs-row" },
      field("Level", level), field("Compare with", other), make("label", {}, showOdds, "Odds"), seating),
    make("div", { className: "cs-columns" },
      make("div", { className: "cs-main" }, whose, latest, sheet.element, legend, compared, verdict),
      make("div", { className: "cs-side" },
        make("p", { className: "cs-title" }, "Events"), events, forms, error, changes, finding, panel.element, oddsTables,
        make("p", { className: "cs-note" }, "Choose a cell for its reason. Page Up and Page Down change the event."))));

  let position = source.position();
  /** @type {number | null} */
  let chosen = null;
  /** @type {Reason | undefined} */
  let reason;
  /** @type {Map<number, EventOdds | undefined>} */
  let oddsByEvent = new Map();
  /** @type {Map<number, Reason | undefined>} */
  let findings = new Map();
  /** @type {Map<string, Reason | undefined>} How the real game differs, by level and event. */
  let changesBy = new Map();
  const changesKey = () => `${source.level()} ${turnNow()}`;
  let offered = "";
  let claim = "";
  let turnShown = -1;
  let requests = 0;
  let isFetching = false;
  let isStale = false;
  let commandQueue = Promise.resolve();
  let playTimer = 0;

  function turnNow() {
    return Math.min(source.turn(), position.events.length);
  }

  /** @param {number} turn */
  function move(turn) {
    source.move({ turn: Math.max(0, Math.min(turn, position.events.length)) });
  }

  /** @type {(spec: string, cell: number) => boolean} */
  const knows = (spec, cell) => (position.levels[spec].since[cell] ?? Infinity) <= turnNow();

  /**
   * Return the level that draws and explains a cell. When two are compared, it is the one that has marked the cell.
   * @param {number} cell
   */
  function levelFor(cell) {
    return other.value && knows(other.value, cell) && !knows(source.level(), cell) ? other.value : source.level();
  }

  function load() {
    position = source.position();
    oddsByEvent = new Map();
    findings = new Map();
    changesBy = new Map();
    sheet.load(position.sheet);
    events.replaceChildren(...position.events.map(eventItem));
    events.hidden = !position.events.length;
    whose.textContent = position.whose;
    slider.max = String(position.events.length);
    undo.disabled = !position.undo;
    seating.hidden = !position.seats;
    offer(seat, (position.seats ?? []).map((name, at) => [String(at + 1), name]), String(position.seat));
    offer(level, Object.keys(position.levels));
    offer(other, [["", "nothing"], ...Object.keys(position.levels)]);
    update();
  }

  /** @type {(text: string, at: number) => HTMLLIElement} */
  const eventItem = (text, at) => make("li", { value: at + 1, onclick: () => move(at + 1) }, text);

  function paintCells() {
    const turn = turnNow();
    const chances = (showOdds.checked && oddsByEvent.get(turn)?.chances) || [];
    const looks = sheet.cells().map((_, cell) => {
      const [, drawing] = position.levels[levelFor(cell)].changes[cell].findLast(([from]) => from <= turn) ?? [0, 0];
      return position.drawings[drawing];
    });
    sheet.paint((cell) => (!knows(levelFor(cell), cell) && chances[cell]) || looks[cell][0]);
    sheet.cells().forEach((element, cell) => (element.title = looks[cell][1]));
    sheet.select(chosen);
    const gaps = looks.map((_, cell) => Number(knows(source.level(), cell)) - Number(knows(other.value || source.level(), cell)));
    sheet.mark("cs-differs", (cell) => gaps[cell] !== 0);
    sheet.mark("cs-premise", (cell) => reason?.cells.includes(cell) ?? false);
    sheet.mark("cs-changed", (cell) => changesBy.get(changesKey())?.cells.includes(cell) ?? false);
    sheet.mark("cs-true", (cell) => reveal.checked && Boolean(position.truth?.[cell]));
    compared.textContent = other.value && comparison(gaps.reduce((sum, gap) => sum + gap, 0));
  }

  /** @param {number} lead How many more marks the chosen level has. */
  function comparison(lead) {
    if (!lead) return `Here ${source.level()} and ${other.value} have the same marks.`;
    const [more, fewer] = lead > 0 ? [source.level(), other.value] : [other.value, source.level()];
    return `Hatched: ${Math.abs(lead)} ${Math.abs(lead) === 1 ? "mark" : "marks"} that ${more} has and ${fewer} lacks.`;
  }

  function paint() {
    const turn = turnNow();
    const levelHistory = position.levels[source.level()];
    other.value = source.compare();
    paintCells();
    [...events.children].forEach((item, at) => {
      item.ariaCurrent = String(at + 1 === turn);
      item.classList.toggle("cs-later", at >= turn);
      item.classList.toggle("cs-tried", position.changed?.includes(at + 1) ?? false);
      item.classList.toggle("cs-premise", (reason ?? findings.get(turn))?.events.includes(at + 1) ?? false);
    });
    slider.value = String(turn);
    level.value = source.level();
    when.textContent = turn ? `Event ${turn} of ${position.events.length}` : "The set-up";
    latest.textContent = position.events[turn - 1] ?? "Before the first event";
    line.placeholder = "An event, or: what if Bob had shown the Rope?";
    changes.innerHTML = changesBy.get(changesKey())?.html ?? "";
    legend.innerHTML = levelHistory.legend;
    verdict.textContent = levelHistory.verdicts[turn];
    const found = findings.get(turn)?.html ?? "";
    if (finding.dataset.drawn !== found) finding.innerHTML = finding.dataset.drawn = found;
    oddsTables.innerHTML = (showOdds.checked && oddsByEvent.get(turn)?.html) || "";
  }

  /** Show the chosen cell's reason. Its events are repeated under it, since the list may have scrolled past them. */
  function showReason() {
    if (!reason) return;
    const restsOn = reason.events.slice(0, 20).map((number) => make("li", { value: number }, position.events[number - 1]));
    panel.show("Why", markup(reason.html), ...(restsOn.length ? [make("ol", { className: "cs-events" }, ...restsOn)] : []));
    if (sheet.element.contains(document.activeElement)) sheet.keepInView();
  }

  /** @param {string} command */
  async function ask(command) {
    requests += 1;
    waiting.hidden = false;
    const answer = await source.ask(command);
    requests -= 1;
    waiting.hidden = requests === 0;
    if (answer.error) error.textContent = answer.error;
    return answer;
  }

  /**
   * Fetch the reason, the odds and the claim's answer for the event on show. Only one request runs at a time, so
   * that dragging the slider does not queue up answers that nobody will see.
   */
  async function fetchDetails() {
    isStale = true;
    if (isFetching) return;
    isFetching = true;
    while (isStale) {
      isStale = false;
      const turn = turnNow();
      const [known, answered, differing, key] = [oddsByEvent, findings, changesBy, changesKey()];
      const found = chosen === null ? undefined : (await ask(`why ${levelFor(chosen)} ${turn} ${chosen}`)).reason;
      if (isStale) continue;
      reason = found;
      showReason();
      paint();
      if (position.changed && !differing.get(key)) differing.set(key, (await ask(`changes ${key}`)).reason);
      if (showOdds.checked && !known.get(turn)) known.set(turn, (await ask(`odds ${turn}`)).eventOdds);
      if (claim && !answered.get(turn)) answered.set(turn, (await ask(`query ${turn} ${claim}`)).reason);
      paint();
    }
    isFetching = false;
  }

  function update() {
    if (turnShown !== turnNow()) error.textContent = "";
    turnShown = turnNow();
    offerEdits();
    reason = undefined;
    if (chosen !== null) panel.show("Why", make("p", { className: "cs-note" }, "Working it out…"));
    paint();
    const current = /** @type {HTMLElement | undefined} */ (events.children[Math.max(0, turnNow() - 1)]);
    if (current) events.scrollTop = current.offsetTop - events.clientHeight * 0.7;
    fetchDetails();
  }

  /** @param {number | null} cell */
  function choose(cell) {
    chosen = cell;
    update();
  }

  /**
   * Queue a command that changes the position. `command` is called only after the earlier ones have been answered,
   * so that it can name the event that is on show by then.
   * @param {() => string} command
   * @param {() => void} [onRefusal]
   */
  function act(command, onRefusal) {
    commandQueue = commandQueue.then(async () => {
      const answer = await ask(command());
      if (answer.error) onRefusal?.();
      else error.textContent = "";
    });
  }

  /** Offer the edits that can be made at the event on show. */
  function offerEdits() {
    const turn = turnNow();
    /** @type {[string, string][]} */
    const change = turn ? [["change", `Change event ${turn}`]] : [];
    offer(edit, [["try", turn ? `Add after event ${turn}` : "Add at the start"], ...change]);
    remove.textContent = `Remove event ${turn}`;
    remove.hidden = !turn;
    offerLine();
  }

  /** Put the event that is to be changed into the box, unless something has been typed there. */
  function offerLine() {
    if (line.value && line.value !== offered) return;
    line.value = offered = edit.value === "change" ? position.events[turnNow() - 1] : "";
  }

  function tryLine() {
    const [typed, verb] = [line.value.trim(), edit.value];
    line.value = "";
    edit.value = "try";
    const restore = () => {
      line.value ||= typed;
      edit.value = verb;
    };
    if (typed) act(() => `${verb} ${turnNow()} ${typed}`, restore);
  }

  /** Ask about the typed claim. It is asked again at each event, until an empty claim is submitted. */
  async function askClaim() {
    const typed = claimBox.value.trim();
    const turn = turnNow();
    claim = error.textContent = "";
    findings = new Map();
    const answered = findings; // If another position is loaded meanwhile, the answer must not be filed under it.
    const found = typed ? (await ask(`query ${turn} ${typed}`)).reason : undefined;
    answered.set(turn, found);
    claim = found ? typed : "";
    update();
  }

  function togglePlaying() {
    clearInterval(playTimer);
    playTimer = playTimer ? 0 : setInterval(playNextEvent, PLAYING_MS);
    play.textContent = playTimer ? "Pause" : "Play";
    if (playTimer) move(turnNow() < position.events.length ? turnNow() + 1 : 0);
  }

  function playNextEvent() {
    if (turnNow() < position.events.length && root.isConnected) move(turnNow() + 1);
    else togglePlaying();
  }

  root.tabIndex = -1;
  root.addEventListener("keydown", (event) => {
    const step = { PageUp: -1, PageDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    move(turnNow() + step);
  });
  panel.closeOnEscape(root);
  load();
  return { load, update };
}

/**
 * Mount an explorer that keeps its own position, event and level, as it must outside Jupyter. Each command names the
 * position on the screen: the revision of the file, the seat and the what-ifs.
 * @param {HTMLElement} root
 * @param {{position: Position, revision?: string, turn: number, live: boolean, ask: Ask}} start
 */
export function mountStandaloneExplorer(root, { position, revision, turn, live, ask }) {
  const shown = { position, revision, turn, level: "perfect", compare: "" };
  const explorer = mountExplorer(root, {
    live,
    position: () => shown.position,
    turn: () => shown.turn,
    level: () => shown.level,
    compare: () => shown.compare,
    move(change) {
      Object.assign(shown, change);
      explorer.update();
    },
    async ask(command) {
      const answer = await ask(command, { seen: shown.revision, data: shown.position.viewpoint });
      if (answer.position) {
        Object.assign(shown, { position: answer.position, revision: answer.revision, turn: answer.event ?? shown.turn });
        explorer.load();
      }
      return answer;
    },
  });
}
