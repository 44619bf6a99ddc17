// On an exported page, every answer is already in the file.
import { mountOwnExplorer } from "./explorer.js";

/** @type {{position: Position, reasons: Record<string, Reason>, odds: {html: string, chances: number[]}[], chances: string[]}} */
const inFile = JSON.parse(document.getElementById("answers")?.textContent ?? "");
const OPEN_CELL = "<p>At this level and event, nothing settles this cell. Tick Odds for its chance.</p>";

/** @type {Ask} */
async function lookUp(command) {
  const [name, ...words] = command.split(" ");
  if (name === "odds") {
    const { html, chances } = inFile.odds[Number(words[0])];
    return { eventOdds: { html, chances: chances.map((look) => inFile.chances[look]) } };
  }
  const [level, event, cell] = words;
  const since = inFile.position.levels[level].since[Number(cell)] ?? Infinity;
  return { reason: since <= Number(event) ? inFile.reasons[`${cell}/${since}`] : { html: OPEN_CELL, events: [], cells: [] } };
}

const holder = /** @type {HTMLElement} */ (document.getElementById("explorer"));
mountOwnExplorer(holder, { position: inFile.position, turn: inFile.position.events.length, live: false, ask: lookUp });
