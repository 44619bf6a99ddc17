// A session sends one page's commands to Python, one at a time. A command that changes a game is stored, and sent again
// until it is answered. Python keeps nothing but files, so the session also stores a table's state and sends it back.
import { keep, recall } from "./kept.js";

const RETRY_MS = 1000;
const LOST = "The connection to cluesat is lost. Your turn is kept, and will be sent when it is back.";

/** A carrier throws this when it will not send a command for now. The message tells the person what to do. */
export class Unsent extends Error {}

/**
 * Return the parts of an answer that can draw a whole page, or null if it has none.
 * @type {(answer: Answer) => Answer | null}
 */
const screenIn = ({ table, practice, home, puzzle, revision }) =>
  (table || practice || home || puzzle ? { table, practice, home, puzzle, revision } : null);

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
  const remembered = last?.key === key ? last.answer : null;
  /** @type {Order | null} */
  const unanswered = recall(`outbox ${key}`);
  let revision = remembered?.revision ?? "";
  /** @type {TableState | null} */
  let state = null;
  /** @type {Promise<unknown>} */
  let earlier = Promise.resolve();

  /**
   * Send an order, and try again until it is answered.
   * @param {Order} order
   */
  async function deliver(order) {
    for (let tries = 0; ; tries += 1) {
      try {
        const answer = await carrier(order);
        if (tries) announce("");
        return answer;
      } catch (failure) {
        announce(failure instanceof Unsent ? failure.message : LOST);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  /** Return this tab's own state, unless the stored one is of another revision, as after a reload or another tab's turn. */
  function latestState() {
    const stored = recall(`state ${key}`);
    return stored && stored.revision !== state?.revision ? stored : state;
  }

  /** @param {Answer} answer */
  function keepState(answer) {
    if (answer.entry) keep(`state table/${answer.entry.name}`, null); // A new game may have a deleted one's name.
    if (!answer.state) return;
    state = answer.state;
    keep(`state ${key}`, state);
  }

  /**
   * Send an order once all earlier ones are answered.
   * @param {Order} order
   * @param {boolean} acts Whether it changes the game.
   */
  function enqueue(order, acts) {
    const outbox = `outbox ${key}`;
    if (acts && !recall(outbox)) keep(outbox, { seen: revision, ...order });
    const answered = earlier.then(async () => {
      const sent = acts ? { seen: revision, ...order } : order;
      if (acts) keep(outbox, sent);
      const answer = await deliver({ data: latestState(), ...sent });
      keepState(answer);
      if (acts) keep(outbox, null);
      const screen = screenIn(answer);
      if (screen || answer.state) revision = answer.revision ?? "";
      if (screen && !signal.aborted) keep("last screen", { key, answer: screen });
      return answer;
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
    opened.then((answer) => signal.aborted || show(answer, unanswered?.command));
    const lookAgain = () => {
      const before = revision;
      if (!document.hidden) ask("open").then((answer) => answer.revision !== before && showIfHere(answer));
    };
    document.addEventListener("visibilitychange", lookAgain, { signal });
  }

  return { ask, follow, unanswered: unanswered?.command, key, game, signal };
}
