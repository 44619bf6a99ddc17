// One page's talk with Python. A command that changes a game is kept until it is answered, and sent until it is.
import { keep, recall } from "./kept.js";

const RETRY_MS = 1000;
const LOST = "The connection to cluesat is lost. Your turn is kept, and will be sent when it is back.";

/** A carrier throws this when it will not send a command for now. The message tells the person what to do. */
export class Unsent extends Error {}

/** @type {(answer: Answer) => Answer | null} */
const screenIn = ({ table, practice, home, puzzle, revision }) =>
  (table || practice || home || puzzle ? { table, practice, home, puzzle, revision } : null);

/**
 * @param {Carrier} carrier
 * @param {{page: string, game: string, signal: AbortSignal}} where
 * @param {(message: string) => void} announce Shows a lasting message, or with none takes it down.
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
  /** @type {Promise<unknown>} */
  let earlier = Promise.resolve();

  /** @param {Order} order */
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

  /**
   * @param {Order} order
   * @param {boolean} acts
   */
  function inTurn(order, acts) {
    const outbox = `outbox ${key}`;
    if (acts && !recall(outbox)) keep(outbox, { seen: revision, ...order });
    const answered = earlier.then(async () => {
      const sent = acts ? { seen: revision, ...order } : order;
      if (acts) keep(outbox, sent);
      const answer = await deliver(sent);
      if (acts) keep(outbox, null);
      const screen = screenIn(answer);
      if (screen) revision = answer.revision ?? "";
      if (screen && !signal.aborted) keep("last screen", { key, answer: screen });
      return answer;
    });
    earlier = answered;
    return answered;
  }

  /** @type {Ask} */
  function ask(command, { acts = false, ...rest } = {}) {
    const order = { id: `${Date.now()}/${Math.random()}`, page, game, command, ...rest };
    return rest.aside ? deliver(order) : inTurn(order, acts);
  }

  /** @type {Session["follow"]} */
  function follow(show) {
    const showIfHere = (/** @type {Answer} */ answer) => signal.aborted || show(answer);
    if (remembered) show(remembered);
    const opened = unanswered ? inTurn(unanswered, true) : ask("open");
    opened.then((answer) => signal.aborted || show(answer, unanswered?.command));
    const lookAgain = () => {
      const before = revision;
      if (!document.hidden) ask("open").then((answer) => answer.revision !== before && showIfHere(answer));
    };
    document.addEventListener("visibilitychange", lookAgain, { signal });
  }

  return { ask, follow, unanswered: unanswered?.command, key, game, signal };
}
