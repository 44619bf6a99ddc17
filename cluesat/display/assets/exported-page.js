// This is the entry point of an explorer that was exported as one HTML file. There is no Python to ask, so each command
// is answered from the JSON that the file holds.
import { mountStandaloneExplorer } from "./explorer.js";

/** @type {{position: Position, reasons: Record<string, Reason>, odds: {html: string, chances: number[]}[], chances: string[]}} */
const embedded = JSON.parse(document.getElementById("answers")?.textContent ?? "");
const OPEN_CELL = "<p>At this level and event, nothing settles this cell. Tick Odds for its chance.</p>";

/** @type {Ask} */
async function lookUp(command) {
  const [name, ...words] = command.split(" ");
  if (name === "odds") {
    const { html, chances } = embedded.odds[Number(words[0])];
    return { eventOdds: { html, chances: chances.map((look) => embedded.chances[look]) } };
  }
  const [level, event, cell] = words;
  const since = embedded.position.levels[level].since[Number(cell)] ?? Infinity;
  return { reason: since <= Number(event) ? embedded.reasons[`${cell}/${since}`] : { html: OPEN_CELL, events: [], cells: [] } };
}

const holder = /** @type {HTMLElement} */ (document.getElementById("explorer"));
mountStandaloneExplorer(holder, { position: embedded.position, turn: embedded.position.events.length, live: false, ask: lookUp });
