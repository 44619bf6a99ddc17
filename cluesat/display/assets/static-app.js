// On a built site, commands go to Python in a worker. A second one takes what is asked aside, such as the advice.
import { announce, startApp } from "./app.js";
import { button } from "./dom.js";
import { recall } from "./kept.js";

const NO_PYTHON = "Python could not start. Reload the page. The first visit needs a network.";

/** @returns {Carrier} */
function pythonInAWorker() {
  const worker = new Worker("worker.js", { type: "module" });
  return (order) => new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data ? JSON.parse(data) : { error: NO_PYTHON });
    worker.addEventListener("error", () => resolve({ error: NO_PYTHON }));
    worker.postMessage(JSON.stringify(order), [port2]);
  });
}

/** An update waits until it is asked for, or until every tab has closed. */
async function keepOffline() {
  navigator.storage?.persist?.();
  const keeper = await navigator.serviceWorker.register("service-worker.js");
  const offerUpdate = () => {
    const update = navigator.serviceWorker.controller && keeper.waiting;
    if (!update) return;
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    announce("A new version is ready. ", button("Update", () => update.postMessage("take over")));
  };
  keeper.addEventListener("updatefound", () => keeper.installing?.addEventListener("statechange", offerUpdate));
  offerUpdate();
  await navigator.serviceWorker.ready;
  document.documentElement.dataset.offline = "";
}

// A home screen opens the site with no address within it.
if (!location.hash && recall("address")) history.replaceState(null, "", recall("address"));

const main = pythonInAWorker();
const started = main({ id: "start", page: "home", game: "", command: "open" });
const second = started.then(pythonInAWorker);
announce("Python is starting…");
started.then(({ error }) => announce(error ?? ""));
started.then(keepOffline).catch(() => announce("This browser will not keep the site for use with no network."));
startApp(async (order) => (order.aside ? await second : main)(order));
