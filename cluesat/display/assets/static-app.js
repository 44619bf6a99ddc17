// This is the entry point of the app on a static site. Commands go to Python in a web worker. A second worker takes the
// slow requests that change nothing, such as advice, so that taps do not wait for them.
import { announce, startApp } from "./app.js";
import { button } from "./dom.js";
import { recall } from "./kept.js";

const NO_PYTHON = "Python could not start. Reload the page. The first visit needs a network.";

/**
 * Start a worker, and return a function that sends it a request and resolves to its answer.
 * @returns {Carrier}
 */
function startPython() {
  const worker = new Worker("worker.js", { type: "module" });
  return (order) => new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => resolve(data ? JSON.parse(data) : { error: NO_PYTHON });
    worker.addEventListener("error", () => resolve({ error: NO_PYTHON }));
    worker.postMessage(JSON.stringify(order), [port2]);
  });
}

/** Register the service worker. A new version waits until the person accepts it, or until every tab has closed. */
async function enableOfflineUse() {
  navigator.storage?.persist?.();
  const registration = await navigator.serviceWorker.register("service-worker.js");
  const offerUpdate = () => {
    const update = navigator.serviceWorker.controller && registration.waiting;
    if (!update) return;
    navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
    announce("A new version is ready. ", button("Update", () => update.postMessage("take over")));
  };
  registration.addEventListener("updatefound", () => registration.installing?.addEventListener("statechange", offerUpdate));
  offerUpdate();
  await navigator.serviceWorker.ready;
  document.documentElement.dataset.offline = "";
}

// A phone's home screen opens the site without a hash, so the app goes back to the page that was last open.
if (!location.hash && recall("address")) history.replaceState(null, "", recall("address"));

const main = startPython();
const started = main({ id: "start", page: "home", game: "", command: "open" });
const second = started.then(startPython);
announce("Python is starting…");
started.then(({ error }) => announce(error ?? ""));
started.then(enableOfflineUse).catch(() => announce("This browser will not keep the site for use with no network."));
startApp(async (order) => (order.aside ? await second : main)(order));
