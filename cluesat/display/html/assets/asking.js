// Requests from one view of a widget to its Python side, as promises.
function asker(model) {
  const waiting = new Map(), view = Math.random();
  let sent = 0;
  model.on("msg:custom", ({ id, answer, error }) => {
    const [resolve, reject] = waiting.get(id) ?? [];
    waiting.delete(id);
    if (resolve) error === undefined ? resolve(answer) : reject(new Error(error));
  });
  return (request) => new Promise((resolve, reject) => {
    const id = `${view}/${++sent}`;
    waiting.set(id, [resolve, reject]);
    model.send({ ...request, id });
  });
}

