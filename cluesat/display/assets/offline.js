// This module has the service worker store the site, says whether it is ready for use with no network, and offers updates.
import { announce } from "./app.js";
import { aside, button } from "./dom.js";
import { homeFootnote } from "./home.js";

const RETRY_MS = 4000;
const LONGEST_RETRY_MS = 120_000;
const STORING = "The app is being stored, and does not yet work without a network.";
const RETRYING = "The app could not be stored whole, so it does not yet work without a network. It will try again.";
const READY = "The app is ready to work without a network.";
const NEVER = "This browser cannot store the app, so it needs a network. That takes an https address.";
const MAY_BE_CLEARED = "A browser may clear the games of a tab, and Safari does so after a week unused. "
  + "Add the app to your home screen before you play, or export the games that you want to keep.";

const state = aside(STORING);

/** @param {ServiceWorkerRegistration} registration */
function offerUpdate({ waiting }) {
  if (!waiting || !navigator.serviceWorker.controller) return;
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  announce("A new version is ready. ", button("Update", () => waiting.postMessage("take over")));
}

/**
 * Register the service worker, again and again until it has stored every file.
 * @param {number} pause
 */
async function register(pause) {
  const tryAgain = () => {
    if (document.documentElement.dataset.offline !== undefined) return;
    state.textContent = RETRYING;
    setTimeout(() => register(Math.min(2 * pause, LONGEST_RETRY_MS)), pause);
  };
  const registration = await navigator.serviceWorker.register("service-worker.js").catch(tryAgain);
  if (!registration) return;
  const watch = () => {
    const { installing } = registration;
    if (installing) installing.onstatechange = () => (installing.state === "redundant" ? tryAgain() : offerUpdate(registration));
  };
  registration.onupdatefound = watch;
  watch();
  offerUpdate(registration);
  // An app on a home screen is never reloaded, so it looks for a new build whenever it comes back into view.
  document.onvisibilitychange = () => document.hidden || registration.update().then(() => offerUpdate(registration), () => {});
}

export async function keepForOfflineUse() {
  homeFootnote.append(state);
  const isInstalled = matchMedia("(display-mode: standalone)").matches;
  Promise.resolve(navigator.storage?.persist?.()).then((isKept) => isKept || isInstalled || homeFootnote.append(aside(MAY_BE_CLEARED)));
  if (!navigator.serviceWorker) return void (state.textContent = NEVER);
  register(RETRY_MS);
  await navigator.serviceWorker.ready;
  state.textContent = READY;
  document.documentElement.dataset.offline = "";
  return undefined;
}
