// This module draws a question's possible answers as a grid of large buttons.
import { button, make } from "./dom.js";

/** @typedef {{label: string, pick: () => unknown, pressed?: boolean, quiet?: boolean, primary?: boolean}} Choice */

/** @type {Record<string, string>} */
const TOKENS = {
  Scarlett: "#d62839", Mustard: "#e0a800", White: "#e8e4da", Green: "#1f9d55",
  Peacock: "#2b7de9", Plum: "#9450c8", Orchid: "#e26fb5",
};

/**
 * Give an element the colour of a suspect's token, if `name` is a suspect.
 * @template {HTMLElement} Named
 * @param {Named} element
 * @param {string} name
 */
export function withToken(element, name) {
  if (Object.hasOwn(TOKENS, name)) {
    element.classList.add("cs-suspect");
    element.style.setProperty("--token", TOKENS[name]);
  }
  return element;
}

/**
 * @param {string} question
 * @param {Choice[]} choices
 */
export function choiceGrid(question, choices) {
  const buttons = choices.map(({ label, pick, pressed, quiet, primary }) => {
    const ariaPressed = pressed === undefined ? null : String(pressed);
    return withToken(button(label, pick, { ariaPressed, className: quiet ? "cs-quiet" : primary ? "cs-primary" : "" }), label);
  });
  return make("div", { className: "cs-choices", role: "group", ariaLabel: question }, ...buttons);
}

/** @type {(list: string[], item: string) => string[]} */
export const toggled = (list, item) => (list.includes(item) ? list.filter((other) => other !== item) : [...list, item]);
