// What every widget needs from Jupyter.

// An element for one view. JupyterLab would take its arrow keys, and cancels what Enter does in a form or on a button.
function viewIn(el) {
  const root = el.appendChild(document.createElement("div"));
  root.dataset.lmSuppressShortcuts = "true";
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("button, input[type=text]")) return;
    event.preventDefault();
    event.target.matches("button") ? event.target.click() : event.target.form.requestSubmit();
  });
  return root;
}

// Commands from one view of a widget to its app, as promises of their answers.
function asker(model) {
  const waiting = new Map(), view = Math.random();
  let sent = 0;
  model.on("msg:custom", ({ id, answer, error }) => {
    const [resolve, reject] = waiting.get(id) ?? [];
    waiting.delete(id);
    if (resolve) error === undefined ? resolve(answer) : reject(new Error(error));
  });
  return (command) => new Promise((resolve, reject) => {
    const id = `${view}/${++sent}`;
    waiting.set(id, [resolve, reject]);
    model.send({ command, id });
  });
}

