
// The explorer on an exported page, where every answer is already in the file.
const answers = JSON.parse(document.getElementById("answers").textContent);
const view = { turn: answers.position.events.length, level: "perfect" };
const OPEN = '<p class="cs-title">Not known</p><p>At this level and event, nothing settles this cell. Tick Odds for its chance.</p>';

const explorer = mountExplorer(document.getElementById("explorer"), {
  live: false,
  position: () => answers.position,
  turn: () => view.turn,
  level: () => view.level,
  move(change) {
    Object.assign(view, change);
    explorer.update();
  },
  async ask(command) {
    const [name, ...words] = command.split(" ");
    if (name === "odds") {
      const { html, chances } = answers.odds[words[0]];
      return { html, chances: chances.map((look) => answers.chances[look]) };
    }
    const [level, event, cell] = words;
    const since = answers.position.levels[level].since[cell] ?? Infinity;
    return since <= Number(event) ? answers.reasons[`${cell}/${since}`] : { html: OPEN, events: [], cells: [] };
  },
});
