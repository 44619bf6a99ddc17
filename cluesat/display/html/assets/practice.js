
// A practice game. Python holds the rules and draws the board; this shows it, and sends back what is clicked.
// `board`, `sheet`, `review` and a hint are escaped markup. Every other string goes in as text.

const CONTROLS = `
<div class="cs-row" data-part="players"></div>
<p class="cs-status"><span data-part="dice" aria-hidden="true"></span><span data-part="status" role="status"></span></p>
<div class="cs-row">
  <button data-kind="roll">Roll Dice</button><button data-kind="passage">Secret Passage</button>
  <button data-kind="ask">Make Suggestion</button><button data-kind="accuse">Make Accusation</button>
  <button data-kind="end">End Turn</button><button data-part="hint">Hint</button>
</div>
<div class="cs-row cs-dialog" data-part="choices"></div>
<div class="cs-row cs-dialog" data-part="dialog" hidden>
  <select aria-label="Suspect"></select><select aria-label="Weapon"></select><select aria-label="Room"></select>
  <span data-part="warning"></span><button data-part="submit"></button><button data-part="cancel">Cancel</button>
</div>
<p class="cs-error" data-part="error" role="alert"></p>
<div data-part="panel"></div>
<div class="cs-columns">
  <div class="cs-table"><div data-part="board"></div><ol class="cs-log" data-part="log"></ol></div>
  <div class="cs-main" data-part="sheet"></div>
</div>`;

function render({ model, el }) {
  const root = viewIn(el), ask = asker(model);
  root.className = "cluesat cs-live cs-practice";
  root.innerHTML = CONTROLS;
  const part = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((e) => [e.dataset.part, e]));
  const buttons = [...root.querySelectorAll("[data-kind]")], selects = [...root.querySelectorAll("select")];
  const make = (name, properties) => Object.assign(document.createElement(name), properties);
  let screen, timer, submit;

  const send = (command) => ask(command).catch((error) => void (part.error.textContent = error.message));

  function offer(label, action, warning = "") {
    part.submit.textContent = label;
    part.warning.textContent = warning;
    submit = action;
  }

  function openDialog(kind) {
    const cards = () => selects.map((select) => select.value).join(", ");
    selects.forEach((select, at) => {
      select.replaceChildren(...screen.cards[at].map((card) => new Option(card)));
      select.disabled = kind === "ask" && at === 2;
    });
    if (kind === "ask") {
      selects[2].value = screen.room;
      offer("Suggest", () => send(`ask ${cards()}`));
    } else {
      offer("Accuse", () => {
        selects.forEach((select) => (select.disabled = true));
        offer("Confirm", () => send(`confirm ${cards()}; yes`), "You accuse only once. If this is wrong, you are out.");
        part.cancel.focus();
      });
    }
    part.dialog.hidden = false;
    selects[0].focus();
  }

  function paint() {
    screen = model.get("_screen");
    const hadFocus = root.contains(document.activeElement);
    part.players.replaceChildren(...screen.players.map(({ name: textContent, playing, out }) => {
      return make("span", { textContent, ariaCurrent: playing, className: out ? "cs-player cs-out" : "cs-player" });
    }));
    part.dice.textContent = screen.dice.map((pips) => "⚀⚁⚂⚃⚄⚅"[pips - 1]).join("");
    part.status.textContent = screen.status;
    for (const button of buttons) button.disabled = !screen.legal.includes(button.dataset.kind);
    part.hint.disabled = !screen.legal.length;
    part.choices.replaceChildren(...screen.choices.map((card) => {
      return make("button", { textContent: `Show ${card}`, onclick: () => send(`show ${card}`) });
    }));
    part.choices.hidden = !screen.choices.length;
    part.dialog.hidden = true;
    part.error.textContent = "";
    part.panel.innerHTML = screen.review;
    part.board.innerHTML = screen.board;
    part.sheet.innerHTML = screen.sheet;
    part.log.replaceChildren(...screen.log.map(([number, textContent]) => make("li", { textContent, title: number })));
    part.log.hidden = !screen.log.length;
    part.log.scrollTop = part.log.scrollHeight;
    const next = "[data-spot], [data-part=choices] button, [data-kind]:enabled:not([data-kind=accuse])";
    if (hadFocus) (root.querySelector(next) ?? root).focus({ preventScroll: true });
    clearTimeout(timer);
    if (screen.next) timer = setTimeout(() => send(screen.next), 1000 * model.get("pause"));
  }

  for (const button of buttons) {
    const kind = button.dataset.kind;
    button.onclick = () => (kind === "ask" || kind === "accuse" ? openDialog(kind) : send(kind));
  }
  part.submit.onclick = () => submit();
  part.cancel.onclick = () => (part.dialog.hidden = true);
  part.hint.onclick = async () => (part.panel.innerHTML = (await send("hint")) ?? "");
  part.board.onclick = part.board.onkeydown = (event) => {
    const spot = event.target.closest("[data-spot]")?.dataset.spot;
    if (!spot || !(event.type === "click" || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    send(`go ${spot}`);
  };
  root.tabIndex = -1;
  model.on("change:_screen", paint);
  paint();
  return () => clearTimeout(timer);
}

export default { render };
