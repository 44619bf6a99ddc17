// This is the entry point of the explorer in Jupyter. The event and the level on show are traits of the widget, so
// Python can read and set them.
import { askJupyter, createView } from "./jupyter.js";
import { mountExplorer } from "./explorer.js";

export default {
  /** @param {{model: WidgetModel, el: HTMLElement}} widget */
  render({ model, el }) {
    const { root, end } = createView(el, model);
    const explorer = mountExplorer(root, {
      live: true,
      position: () => model.get("_position"),
      turn: () => model.get("turn"),
      level: () => model.get("level"),
      compare: () => model.get("compare"),
      move(change) {
        for (const [name, value] of Object.entries(change)) model.set(name, value);
        model.save_changes();
      },
      ask: askJupyter(model),
    });
    model.on("change:_position", explorer.load);
    model.on("change:turn", explorer.update);
    model.on("change:level", explorer.update);
    model.on("change:compare", explorer.update);
    return end;
  },
};
