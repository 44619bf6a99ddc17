// The explorer's controls. Python has drawn every cell, reason and table; this only chooses which to show.
// Strings named `html`, `sheet` and `legend` are escaped markup. Every other string goes in as text.

const CONTROLS = `
<div class="cs-row">
  <span><button data-part="back" aria-label="Previous event">‹</button>
    <input data-part="turn" type="range" min="0" aria-label="Event">
    <button data-part="next" aria-label="Next event">›</button> <output data-part="when"></output></span>
  <label>Level <select data-part="level"></select></label>
  <label>Compare with <select data-part="other"></select></label>
  <label><input data-part="showOdds" type="checkbox"> Odds</label>
  <label data-part="seatLabel">Seat <select data-part="seat"></select></label>
  <label data-part="revealLabel"><input data-part="reveal" type="checkbox"> True deal ●</label>
</div>
<div class="cs-columns">
  <div class="cs-main">
    <p class="cs-title" data-part="whose"></p><div data-part="sheet"></div><div data-part="legend"></div>
    <p data-part="compared"></p><p data-part="verdict"></p>
  </div>
  <div class="cs-side">
    <p class="cs-title">Events</p><ol class="cs-log" data-part="events"></ol>
    <form class="cs-row" data-part="form">
      <input data-part="line" type="text" aria-label="An event to try" autocomplete="off" spellcheck="false">
      <button>Try</button><button data-part="undo" type="button">Undo</button>
    </form>
    <form class="cs-row" data-part="queryForm">
      <input data-part="claim" type="text" aria-label="A claim to ask about" autocomplete="off" spellcheck="false"
        placeholder="Is it possible that… (and, or, not)">
      <button>Ask</button>
    </form>
    <p class="cs-error" data-part="error" role="alert"></p>
    <div data-part="finding" aria-live="polite"></div>
    <div data-part="reason" aria-live="polite"></div><div data-part="odds"></div>
  </div>
</div>`;

const HINT = '<p class="cs-note">Click a cell for its reason, or move with the arrow keys and press Enter.</p>';

// `source` gives position(), turn() and level(), move({turn, level}), ask(command), and whether it is `live`.
// `turn` is the number of the event on show, under the name that the widget has for it.
function mountExplorer(root, source) {
  root.className = "cluesat cs-live cs-explorer";
  root.innerHTML = CONTROLS;
  const part = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((e) => [e.dataset.part, e]));
  let position, cells, chosen = null, reason = null, odds = new Map(), asking = false, stale = false;
  let claim = "", findings = new Map();

  const options = (select, pairs) => select.replaceChildren(...pairs.map(([value, name]) => new Option(name, value)));
  const turnNow = () => Math.min(source.turn(), position.events.length);
  const knows = (level, cell) => (position.levels[level].since[cell] ?? Infinity) <= turnNow();
  const move = (turn) => source.move({ turn: Math.max(0, Math.min(turn, position.events.length)) });

  function load() {
    position = source.position();
    odds = new Map();
    findings = new Map();
    reason = null;
    part.sheet.innerHTML = position.sheet;
    cells = [...part.sheet.querySelectorAll("td")];
    part.sheet.querySelector("table").role = "grid";
    cells.forEach((cell, number) => (cell.tabIndex = number === (chosen ?? 0) ? 0 : -1));
    part.events.replaceChildren(...position.events.map((line, at) => {
      return Object.assign(document.createElement("li"), { textContent: line, value: at + 1 });
    }));
    part.whose.textContent = position.whose;
    part.turn.max = position.events.length;
    part.events.hidden = !position.events.length;
    part.form.hidden = part.queryForm.hidden = !source.live;
    part.undo.disabled = !position.undo;
    part.seatLabel.hidden = part.revealLabel.hidden = !position.seats;
    options(part.seat, (position.seats ?? []).map((name, at) => [at + 1, name]));
    part.seat.value = position.seat;
    const levels = Object.keys(position.levels).map((level) => [level, level]);
    const compared = part.other.value;
    options(part.level, levels);
    options(part.other, [["", "nothing"], ...levels]);
    part.other.value = compared;
    update();
  }

  // In a comparison, a cell is drawn, and explained, by whichever of the two levels has its mark.
  function levelFor(cell) {
    const other = part.other.value;
    return other && knows(other, cell) && !knows(source.level(), cell) ? other : source.level();
  }

  function paintCells() {
    const turn = turnNow(), level = source.level(), other = part.other.value;
    const chances = (part.showOdds.checked && odds.get(turn)?.chances) || [];
    let lead = 0;
    cells.forEach((cell, number) => {
      const [, drawing] = position.levels[levelFor(number)].changes[number].findLast(([from]) => from <= turn);
      const [html, title] = position.drawings[drawing], inside = chances[number] || html;
      const gap = other ? knows(level, number) - knows(other, number) : 0;
      lead += gap;
      if (cell.drawn !== inside) cell.innerHTML = cell.drawn = inside;
      cell.title = title;
      cell.ariaSelected = number === chosen;
      cell.classList.toggle("cs-differs", gap !== 0);
      cell.classList.toggle("cs-premise", reason?.cells.includes(number) ?? false);
      cell.classList.toggle("cs-true", part.reveal.checked && !!position.truth?.[number]);
    });
    const [more, fewer] = lead > 0 ? [level, other] : [other, level], count = Math.abs(lead);
    part.compared.textContent = !other ? "" : !lead ? `Here ${level} and ${other} have the same marks.`
      : `Hatched: ${count} ${count === 1 ? "mark" : "marks"} that ${more} has and ${fewer} lacks.`;
  }

  function paint() {
    const turn = turnNow(), level = position.levels[source.level()];
    paintCells();
    [...part.events.children].forEach((item, at) => {
      item.ariaCurrent = at + 1 === turn;
      item.classList.toggle("cs-later", at >= turn);
      item.classList.toggle("cs-tried", at >= position.real);
      item.classList.toggle("cs-premise", (reason ?? findings.get(turn))?.events.includes(at + 1) ?? false);
    });
    part.turn.value = turn;
    part.level.value = source.level();
    part.when.textContent = turn ? `Event ${turn} of ${position.events.length}` : "The set-up";
    part.line.placeholder = `What if, as event ${turn + 1}…`;
    part.legend.innerHTML = level.legend;
    part.verdict.textContent = level.verdicts[turn];
    const finding = findings.get(turn)?.html ?? "";
    if (part.finding.drawn !== finding) part.finding.innerHTML = part.finding.drawn = finding;
    part.reason.innerHTML = reason?.html ?? HINT;
    part.odds.innerHTML = (part.showOdds.checked && odds.get(turn)?.html) || "";
  }

  // One request at a time, so that dragging the slider does not queue up answers that nobody will see.
  async function fetchDetails() {
    stale = true;
    if (asking) return;
    asking = true;
    while (stale) {
      stale = false;
      const turn = turnNow(), known = odds, answered = findings;
      try {
        const found = chosen === null ? null : await source.ask(`why ${levelFor(chosen)} ${turn} ${chosen}`);
        if (stale) continue;
        reason = found;
        paint();
        if (part.showOdds.checked && !known.has(turn)) known.set(turn, await source.ask(`odds ${turn}`));
        if (claim && !answered.has(turn)) answered.set(turn, await source.ask(`query ${turn} ${claim}`));
        paint();
      } catch (error) {
        if (!stale) part.error.textContent = error.message;
      }
    }
    asking = false;
  }

  function update() {
    paint();
    const current = part.events.children[Math.max(0, turnNow() - 1)];
    if (current) part.events.scrollTop = current.offsetTop - part.events.clientHeight * 0.7;
    fetchDetails();
  }

  function focus(number) {
    if (!cells[number]) return;
    cells.forEach((cell, at) => (cell.tabIndex = at === number ? 0 : -1));
    cells[number].focus();
  }

  function choose(number) {
    chosen = number;
    reason = null;
    focus(number);
    paintCells();
    fetchDetails();
  }

  async function act(command) {
    try {
      await source.ask(command);
      part.error.textContent = "";
      if (command.startsWith("try ")) part.line.value = "";
    } catch (error) {
      part.error.textContent = error.message;
    }
  }

  part.sheet.onclick = ({ target }) => target.closest("td") && choose(cells.indexOf(target.closest("td")));
  part.sheet.onkeydown = (event) => {
    const at = cells.indexOf(event.target), row = position.places;
    const action = {
      ArrowLeft: () => at % row && focus(at - 1),
      ArrowRight: () => (at + 1) % row && focus(at + 1),
      ArrowUp: () => focus(at - row),
      ArrowDown: () => focus(at + row),
      PageUp: () => move(turnNow() - 1),
      PageDown: () => move(turnNow() + 1),
      Enter: () => choose(at),
      " ": () => choose(at),
      Escape: () => choose(null),
    }[event.key];
    if (!action || at < 0) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  part.events.onclick = ({ target }) => target.value && move(target.value);
  part.back.onclick = () => move(turnNow() - 1);
  part.next.onclick = () => move(turnNow() + 1);
  part.turn.oninput = () => move(Number(part.turn.value));
  part.level.onchange = () => source.move({ level: part.level.value });
  part.other.onchange = part.showOdds.onchange = part.reveal.onchange = update;
  part.seat.onchange = () => act(`sit ${part.seat.value}`);
  part.undo.onclick = () => act("undo");
  part.form.onsubmit = (event) => {
    event.preventDefault();
    if (part.line.value.trim()) act(`try ${turnNow()} ${part.line.value}`);
  };
  // A claim stays, and is answered again at each event, until the box is emptied.
  part.queryForm.onsubmit = async (event) => {
    event.preventDefault();
    const typed = part.claim.value.trim(), turn = turnNow();
    claim = part.error.textContent = "";
    findings = new Map();
    try {
      if (typed) findings.set(turn, await source.ask(`query ${turn} ${typed}`));
      claim = typed;
    } catch (error) {
      part.error.textContent = error.message;
    }
    update();
  };

  load();
  return { load, update };
}
