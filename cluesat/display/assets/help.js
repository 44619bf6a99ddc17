// The owner chooses how much help their table allows. The choice belongs to this browser, and holds for every game.
import { choiceGrid } from "./choices.js";
import { aside, make } from "./dom.js";
import { keep, recall } from "./kept.js";

/** @type {Record<string, [label: string, meaning: string]>} */
const KINDS = {
  plain: ["A plain sheet", "It marks only what you saw: your cards, cards shown to you, and who passed."],
  deductions: ["Deductions", "It marks all that follows from the turns, and gives no odds or advice."],
  advice: ["Deductions and advice", "It also gives the odds, and tells you what to ask."],
};

/** @returns {"plain" | "deductions" | "advice"} */
export const helpAllowed = () => recall("help") ?? "advice";

/** @param {() => void} onChange */
export function helpChooser(onChange) {
  const choices = Object.entries(KINDS).map(([kind, [label]]) => {
    const pick = () => {
      keep("help", kind);
      onChange();
    };
    return { label, pick, pressed: kind === helpAllowed() };
  });
  return make("div", {}, choiceGrid("How much help", choices), aside(KINDS[helpAllowed()][1]));
}
