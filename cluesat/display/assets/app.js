// This module draws the app's title bar, and routes between its pages. The hash of the address names the page and the
// game, as in #/table/tonight.clue.
import { make } from "./dom.js";
import { icon } from "./icons.js";
import { mountHome } from "./home.js";
import { keep } from "./kept.js";
import { mountComparison, mountExplorerPage, mountLab, mountNewPractice, mountPracticePage } from "./lab.js";
import { mountPuzzle } from "./puzzle.js";
import { createSession } from "./session.js";
import { mountSetUp } from "./set-up.js";
import { mountTable } from "./table.js";

/** @type {Record<string, {page: string, title: string, mount: (root: HTMLElement, session: Session) => void}>} */
const ROUTES = {
  "": { page: "home", title: "cluesat", mount: mountHome },
  new: { page: "home", title: "A new game", mount: (root, session) => mountSetUp(root, session, "new") },
  again: { page: "table", title: "A new game", mount: (root, session) => mountSetUp(root, session, "again") },
  "set-up": { page: "table", title: "The set-up", mount: (root, session) => mountSetUp(root, session, "set-up") },
  table: { page: "table", title: "At the table", mount: mountTable },
  "new-practice": { page: "home", title: "Practice", mount: mountNewPractice },
  practice: { page: "practice", title: "Practice", mount: mountPracticePage },
  lab: { page: "home", title: "The lab", mount: mountLab },
  watch: { page: "watch", title: "A simulated game", mount: mountExplorerPage },
  explore: { page: "explore", title: "The explorer", mount: mountExplorerPage },
  compare: { page: "compare", title: "What the numbers say", mount: mountComparison },
  puzzle: { page: "puzzle", title: "A puzzle", mount: mountPuzzle },
};

const banner = make("p", { className: "cs-banner", role: "status" });

/**
 * Show a message in the title bar. An empty message clears it.
 * @param {...(Node | string)} message
 */
export function announce(...message) {
  banner.replaceChildren(...message.filter(Boolean));
}

/**
 * Decode part of an address, or return it as it is if it is malformed.
 * @param {string} text
 */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * Start the app, given the function that sends a request to Python.
 * @param {Carrier} carrier
 */
export function startApp(carrier) {
  const heading = make("h1", { tabIndex: -1 });
  const file = make("span", { className: "cs-file" });
  const main = make("main");
  const home = make("a", { href: "#/", ariaLabel: "Home", className: "cs-logo" }, icon("logo"));
  document.body.replaceChildren(make("header", {}, home, heading, file, banner), main);
  document.documentElement.dataset.started = "";
  let leaving = new AbortController();

  /** @type {Carrier} */
  async function carry(order, signal) {
    const answer = await carrier(order, signal);
    if (answer.revision !== undefined) document.documentElement.dataset.ready = "";
    return answer;
  }

  function route() {
    leaving.abort();
    leaving = new AbortController();
    const [, name = "", ...rest] = location.hash.split("/");
    const { page, title, mount } = ROUTES[Object.hasOwn(ROUTES, name) ? name : ""];
    const game = decoded(rest.join("/"));
    const root = make("div", { className: "cluesat cs-live" });
    keep("address", location.hash);
    document.title = name ? `${title} · cluesat` : title;
    heading.textContent = title;
    file.textContent = ["watch", "puzzle"].includes(page) ? `seed ${game.split(" ").at(-1)}` : "";
    main.replaceChildren(root);
    main.dataset.page = name;
    mount(root, createSession(carry, { page, game, signal: leaving.signal }, announce));
  }

  window.addEventListener("hashchange", () => {
    route();
    heading.focus();
  });
  route();
}
