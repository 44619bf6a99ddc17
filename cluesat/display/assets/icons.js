// These are the app's icons. Each is an SVG line drawing in the colour of the text, with one accent colour.
import { make } from "./dom.js";

const ICONS = {
  logo: `<rect x="4" y="12" width="34" height="24" rx="3"/><path d="m5 14 16 13 16-13"/>
    <circle class="cs-wash" cx="33" cy="31" r="8"/><path d="m39 37 6 6"/>`,
  table: `<rect x="9" y="6" width="28" height="37" rx="3"/><path d="M16 3v6M23 3v6M30 3v6M15 19h7M15 27h7M15 35h7"/>
    <path d="m27 17 4 4m0-4-4 4M27 33l4 4m0-4-4 4"/><path class="cs-ink" d="m26 27 3 3 12-13"/>`,
  practice: `<rect x="24" y="24" width="19" height="19" rx="4"/><path d="M29 29h.1M38 38h.1M33.500 33.500h.1" stroke-width="3"/>
    <path class="cs-wash" d="M5 43h16c0-8-4-11-5-19h-6c-1 8-5 11-5 19z"/><circle class="cs-wash" cx="13" cy="17" r="6"/>`,
  lab: `<path d="M18 5h12M20 5v14L8 39a3 3 0 0 0 3 4h26a3 3 0 0 0 3-4L28 19V5"/>
    <path class="cs-wash" d="M14 29h20l6 10a3 3 0 0 1-3 4H11a3 3 0 0 1-3-4z"/><path d="M21 36h.1M28 34h.1" stroke-width="3"/>`,
  undo: `<path d="m17 10-10 10 10 10"/><path d="M8 20h20a10 10 0 0 1 0 20h-8"/>`,
  turns: `<path d="M18 12h24M18 24h24M18 36h24"/><path d="M8 12h.1M8 24h.1M8 36h.1" stroke-width="6"/>`,
  odds: `<circle cx="13" cy="14" r="6"/><circle cx="35" cy="34" r="6"/><path d="M38 9 10 39"/>`,
  type: `<rect x="4" y="12" width="40" height="25" rx="4"/><path d="M12 21h.1M20 21h.1M28 21h.1M36 21h.1M15 30h18"/>`,
  hide: `<path d="M5 20q19 20 38 0M12 26l-4 7M24 30v8M36 26l4 7"/>`,
  more: `<path d="M10 24h.1M24 24h.1M38 24h.1" stroke-width="7"/>`,
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return make("span", { className: "cs-icon", ariaHidden: "true", innerHTML: `<svg viewBox="0 0 48 48">${ICONS[name]}</svg>` });
}
