// This module turns taps and keys on the board, which Python draws, into moves. A square is smaller than a finger, so a
// tap that lands near a reachable square counts as a tap on it.
import { make } from "./dom.js";

const NEAR_PX = 26;

/** @param {(command: string) => void} act */
export function createBoard(act) {
  const element = make("div", { className: "cs-table" });

  /** @param {MouseEvent} tap */
  function squareNear(tap) {
    const distances = [...element.querySelectorAll("[data-spot]:not([data-room])")].map((square) => {
      const { x, y, width, height } = square.getBoundingClientRect();
      return { square, away: Math.hypot(x + width / 2 - tap.clientX, y + height / 2 - tap.clientY) };
    });
    const [nearest] = distances.sort((one, another) => one.away - another.away);
    return nearest?.away < NEAR_PX ? nearest.square : null;
  }

  element.onclick = (tap) => {
    if (!element.querySelector("[data-spot]")) return;
    const target = /** @type {Element} */ (tap.target);
    const spot = (target.closest("[data-spot]") ?? squareNear(tap))?.getAttribute("data-spot");
    const room = target.closest("[data-room]")?.getAttribute("data-room");
    if (spot) act(`go ${spot}`);
    else if (room) act(`toward ${room}`);
  };
  element.onkeydown = (event) => {
    const spot = /** @type {Element} */ (event.target).getAttribute("data-spot");
    if (!spot || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    act(`go ${spot}`);
  };
  return element;
}
