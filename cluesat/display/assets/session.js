// A session sends one page's commands to Python, one at a time. A command that changes a game is stored, and sent again
// until it is answered. Python keeps nothing but files, so the session also stores a table's state and sends it back.
import { helpAllowed } from "./help.js";
import { keep, keysLike, recall } from "./kept.js";

const RETRY_MS = 1000;
const LOST = "The connection to cluesat is lost. What you entered is kept, and will be sent when it is back.";
/** A stored screen is shown only by the build that drew it. */
const BUILD = document.documentElement.dataset.build;

/** A carrier throws this when it will not send a command for now. The message tells the person what to do. */
export class Unsent extends Error {}

/** @type {Map<string, Promise<Answer>>} The changes that are on their way, by id. A later page waits for them. */
const underWay = new Map();

/**
 * Return the parts of an answer that can draw a whole page, or null if it has none.
 * @type {(answer: Answer) => Answer | null}
 */
const screenIn = ({ table, practice, home, puzzle, revision }) =>
  (table || practice || home || puzzle ? { table, practice, home, puzzle, revision } : null);

/**
 * Move all that this browser stores about a game to its new name, or without one forget it.
 * @param {string} name
 * @param {string} [newName]
 */
export function moveKept(name, newName) {
  for (const start of ["draft table/", "state table/", "outbox table/", "outbox practice/"]) {
    if (newName) keep(start + newName, recall(start + name));
    if (newName !== name) keep(start + name, null);
  }
}

/**
 * @param {Carrier} carrier
 * @param {{page: string, game: string, signal: AbortSignal}} where
 * @param {(message: string) => void} announce Shows a message until further notice. An empty one clears it.
 * @returns {Session}
 */
export function createSession(carrier, { page, game, signal }, announce) {
  const key = `${page}/${game}`;
  const last = recall("last screen");
  /** @type {Answer | null} */
  const remembered = last?.key === key && last.build === BUILD && last.help === helpAllowed() ? last.answer : null;
  /** @type {Order | null} */
  const unanswered = recall(`outbox ${key}`);
  let revision = remembered?.revision ?? "";
  /** @type {TableState | null} */
  let state = null;
  /** @type {Promise<unknown>} */
  let earlier = sendLeftovers();

  /**
   * Send the changes that other pages left unanswered, so that each reaches its own game before that can be exported
   * or deleted. One that is refused stays stored, for its own page to say so.
   */
  async function sendLeftovers() {
    for (const outbox of keysLike("outbox ").filter((other) => other !== `outbox ${key}`)) {
      const order = recall(outbox);
      if (order) await sendChange({ data: recall(`state ${order.page}/${order.game}`), ...order }, order.page !== "home");
    }
  }

  /**
   * Send an order, and try again until it is answered.
   * @param {Order} order
   */
  async function deliver(order) {
    for (let tries = 0; ; tries += 1) {
      try {
        const answer = await carrier({ ...order, plain: helpAllowed() === "plain" }, signal);
        if (tries) announce("");
        return answer;
      } catch (failure) {
        announce(failure instanceof Unsent ? failure.message : LOST);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /**
   * Send a change from an outbox, and empty that once it is answered.
   * @param {Order} order
   * @param {boolean} [keepsRefused]
   */
  async function sendChange(order, keepsRefused = false) {
    const sending = underWay.get(order.id) ?? deliver({ ...order, acts: true });
    underWay.set(order.id, sending);
    const answer = await sending;
    underWay.delete(order.id);
    const its = `${order.page}/${order.game}`;
    if (answer.state) keep(`state ${its}`, answer.state);
    if (recall(`outbox ${its}`)?.id === order.id && !(keepsRefused && answer.error)) keep(`outbox ${its}`, null);
    return answer;
  }

  /** Return this tab's own state, unless the stored one is of another revision, as after a reload or another tab's turn. */
  function latestState() {
    const stored = recall(`state ${key}`);
    return stored && stored.revision !== state?.revision ? stored : state;
  }

  /**
   * Send an order once all earlier ones are answered.
   * @param {Order} order
   * @param {boolean} acts Whether it changes the game.
   */
  function enqueue(order, acts) {
    const outbox = `outbox ${order.page}/${order.game}`;
    if (acts && !recall(outbox)) keep(outbox, { seen: revision, ...order });
    const answered = earlier.then(async () => {
      const sent = acts ? { seen: revision, ...order } : order;
      if (acts) keep(outbox, sent);
      const answer = await (acts ? sendChange : deliver)({ data: latestState(), ...sent });
      const isOwn = order.page === page;
      if (answer.state && isOwn) keep(`state ${key}`, (state = answer.state));
      const screen = isOwn && screenIn(answer);
      if (screen || answer.state) revision = answer.revision ?? "";
      if (screen && !signal.aborted) keep("last screen", { key, build: BUILD, help: helpAllowed(), answer: screen });
      return { ...answer, overtaken: acts && Boolean(answer.error && sent.seen && answer.revision) && sent.seen !== answer.revision };
    });
    earlier = answered;
    return answered;
  }

  /** @type {Ask} */
  function ask(command, { acts = false, ...rest } = {}) {
    const order = { id: `${Date.now()}/${Math.random()}`, page, game, command, ...rest };
    return rest.aside ? deliver(order) : enqueue(order, acts);
  }

  /** @type {Session["follow"]} */
  function follow(show) {
    const showIfHere = (/** @type {Answer} */ answer) => signal.aborted || show(answer);
    if (remembered) show(remembered);
    const opened = unanswered ? enqueue(unanswered, true) : ask("open");
    opened.then(async (answer) => {
      const screen = unanswered && !screenIn(answer) ? await ask("open") : {};
      if (!signal.aborted) show({ ...screen, ...answer }, unanswered?.command);
    });
    const lookAgain = () => {
      const before = revision;
      if (!document.hidden) ask("open").then((answer) => (answer.home || answer.revision !== before) && showIfHere(answer));
    };
    document.addEventListener("visibilitychange", lookAgain, { signal });
  }

  return { ask, follow, unanswered: unanswered?.command, key, game, signal };
}
