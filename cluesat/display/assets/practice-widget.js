// This is the entry point of a practice game in Jupyter. It draws the game again whenever Python's reply changes.
import { askJupyter, createView } from "./jupyter.js";
import { make } from "./dom.js";
import { mountPractice } from "./practice.js";

export default {
  /** @param {{model: WidgetModel, el: HTMLElement}} widget */
  render({ model, el }) {
    const { root, end } = createView(el, model);
    const practice = mountPractice(root, askJupyter(model), () => model.get("pause"));
    root.append(make("p", { className: "cs-note cs-saved" }, model.get("_saved")));
    model.on("change:_latest", () => practice.show(model.get("_latest")));
    practice.show(model.get("_latest"));
    return () => {
      practice.stop();
      end();
    };
  },
};
