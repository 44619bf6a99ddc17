
// The explorer in Jupyter, where Python answers each question as it comes.
export default {
  render({ model, el }) {
    const explorer = mountExplorer(viewIn(el), {
      live: true,
      position: () => model.get("_position"),
      turn: () => model.get("turn"),
      level: () => model.get("level"),
      move(change) {
        for (const [name, value] of Object.entries(change)) model.set(name, value);
        model.save_changes();
      },
      ask: asker(model),
    });
    model.on("change:_position", explorer.load);
    model.on("change:turn", explorer.update);
    model.on("change:level", explorer.update);
  },
};
