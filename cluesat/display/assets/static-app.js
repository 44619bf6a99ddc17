// This is the entry point of the app on a static site. Commands go to Python in a web worker. A second worker takes the
// slow requests that change nothing, such as advice and the lab's games, so that taps do not wait for them.
import { announce, startApp } from "./app.js";
import { recall } from "./kept.js";
import { keepForOfflineUse } from "./offline.js";
import { Unsent } from "./session.js";

const NO_PYTHON = "The notebook could not start, and is trying again. The first visit needs a network.";
const NO_STORE = "This browser's store does not answer. Close the browser and open it again. What you entered is kept.";
const LAB_PAGES = ["explore", "watch", "puzzle", "compare"];
const RELOADED = "cluesat reloaded";

/**
 * Return a function that sends a request to a worker. The worker is started anew if it fails, or if a page of the lab
 * is left while it works.
 * @returns {Carrier}
 */
function python() {
  /** @type {Worker | null} */
  let worker = null;
  /** @type {Set<(failure: Error) => void>} */
  const waiting = new Set();

  /** @param {string} why */
  function stop(why) {
    worker?.terminate();
    worker = null;
    for (const reject of waiting) reject(new Unsent(why));
    waiting.clear();
  }

  return (order, signal) => new Promise((resolve, reject) => {
    const isLong = LAB_PAGES.includes(order.page);
    if (isLong && signal?.aborted) return;
    worker ??= Object.assign(new Worker("worker.js", { type: "module" }), { onerror: () => stop(NO_PYTHON) });
    const leave = () => waiting.delete(reject) && stop("");
    if (isLong && order.page !== "compare") signal?.addEventListener("abort", leave); // A comparison goes in short steps.
    waiting.add(reject);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data: { reply, failed } }) => {
      if (failed) stop(failed === "store" ? NO_STORE : NO_PYTHON);
      if (failed) return failed === "store" && reloadOnce();
      sessionStorage.removeItem(RELOADED);
      waiting.delete(reject);
      return resolve(JSON.parse(reply));
    };
    worker.postMessage(JSON.stringify(order), [port2]);
  });
}

/** Once iOS has ended its storage process, only a reload brings the store back. A waiting turn is then sent again. */
function reloadOnce() {
  if (sessionStorage.getItem(RELOADED)) return;
  sessionStorage.setItem(RELOADED, "yes");
  location.reload();
}

// A phone's home screen opens the site without a hash, so the app goes back to the page that was last open.
if (!location.hash && recall("address")) history.replaceState(null, "", recall("address"));

const [main, second] = [python(), python()];
let markStarted = () => {};
const started = new Promise((resolve) => (markStarted = () => resolve(null)));
announce("The notebook is starting…");
started.then(() => {
  announce("");
  second({ id: "start", page: "home", game: "", command: "open", aside: true }).catch(() => {});
  keepForOfflineUse();
});
startApp(async (order, signal) => {
  if (order.aside) await started;
  const answer = await (order.aside || LAB_PAGES.includes(order.page) ? second : main)(order, signal);
  markStarted();
  return answer;
});
