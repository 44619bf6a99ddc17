// These helpers create and update the elements from which every page is built.

const DOUBLE_TAP_MS = 450;
const SAME_PLACE_PX = 14;

/**
 * Create an element. A child that is a string is inserted as text, never as HTML.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<Omit<HTMLElementTagNameMap[Name], "style">>} [properties]
 * @param {...(Node | string | null | undefined | false)} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
export function make(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children.filter((child) => child instanceof Node || typeof child === "string"));
  return element;
}

/**
 * Wrap HTML in an element. It must be HTML that Python has escaped.
 * @param {string} html
 */
export function markup(html) {
  return make("div", { innerHTML: html });
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Partial<Omit<HTMLButtonElement, "style">>} [properties]
 */
export function button(label, action, properties = {}) {
  return make("button", { type: "button", onclick: () => void action(), ...properties }, label);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return make("label", {}, make("span", {}, label), control);
}

/** @param {Partial<Omit<HTMLInputElement, "style">>} [properties] */
export function textBox(properties = {}) {
  return make("input", { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: false, ...properties });
}

/**
 * Replace the options of a menu, and return the menu.
 * @param {HTMLSelectElement} select
 * @param {(string | [value: string, name: string])[]} choices
 * @param {string} [chosen]
 */
export function offer(select, choices, chosen = select.value) {
  const pairs = choices.map((choice) => (typeof choice === "string" ? [choice, choice] : choice));
  select.replaceChildren(...pairs.map(([value, name]) => new Option(name, value, false, value === chosen)));
  return select;
}

/**
 * @param {() => unknown} action
 * @param {...(Node | string)} children
 */
export function form(action, ...children) {
  const element = make("form", { className: "cs-row" }, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return element;
}

/**
 * Create a paragraph in a quieter colour.
 * @param {string} text
 */
export function aside(text) {
  return make("p", { className: "cs-note cs-lines" }, text);
}

/**
 * Put content behind a line that opens it.
 * @param {string} summary
 * @param {...Node} content
 */
export function folded(summary, ...content) {
  return make("details", { className: "cs-folded" }, make("summary", {}, summary), ...content);
}

/** Create a line for error messages. It takes no room while it is empty. */
export function errorLine() {
  return make("p", { className: "cs-error", role: "alert" });
}

/**
 * Ignore the second tap of a double tap, which would land on whatever button the first one put there.
 * @param {HTMLElement} root
 */
export function ignoreDoubleTaps(root) {
  let last = { timeStamp: -Infinity, x: 0, y: 0 };
  let isAFinger = false; // Older iPhones do not say so in the click itself.
  root.addEventListener("pointerdown", ({ pointerType }) => (isAFinger = pointerType === "touch"), { capture: true });
  root.addEventListener("keydown", () => (isAFinger = false), { capture: true });
  const guard = (/** @type {MouseEvent} */ tap) => {
    const isAgain = isAFinger ? Math.hypot(tap.x - last.x, tap.y - last.y) < SAME_PLACE_PX : tap.detail > 1;
    if (isAgain && tap.timeStamp - last.timeStamp < DOUBLE_TAP_MS) tap.stopPropagation();
    else last = tap;
  };
  root.addEventListener("click", guard, { capture: true });
}

/**
 * Replace an element's children. If one of them had the focus, move it to the first of the new controls.
 * @param {HTMLElement} holder
 * @param {...Node} children
 */
export function refill(holder, ...children) {
  const hadFocus = holder.contains(document.activeElement);
  holder.replaceChildren(...children);
  if (!hadFocus) return;
  holder.tabIndex = -1;
  const first = holder.querySelector(".cs-choices button:enabled") ?? holder.querySelector("button:enabled, input");
  /** @type {HTMLElement} */ (first ?? holder).focus({ preventScroll: true });
}
