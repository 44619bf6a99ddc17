// A player in JavaScript. It asks about cards that may be in the envelope, and accuses only on proof.
// Try it: cluesat bench --levels 'program(command="node examples/bot.js")' --against perfect --games 20

/** Return a function that picks from a list. It depends only on the seed, so that a game can be played again. */
function picker(seed) {
  let state = seed;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

/** Choose a card of each category, or as many cards as a house rule asks for. */
function question({ game, candidates }, pick) {
  if (!game.questions) return candidates.map(pick);
  const open = candidates.filter((cards) => cards.length > 1).flat();
  const chosen = new Set();
  for (const cards of [open, game.hand, candidates.flat()]) {
    while (chosen.size < game.questions) {
      const left = cards.filter((card) => !chosen.has(card));
      if (!left.length) break;
      chosen.add(pick(left));
    }
  }
  return [...chosen];
}

function reply(request) {
  const pick = picker(request.seed);
  switch (request.type) {
    case "ask":
      return { cards: question(request, pick), log: { questions: 1 } };
    case "accuse":
      return { cards: request.solution };
    case "show":
      return { choice: pick(request.choices) };
    case "move": {
      const openRooms = request.choices.filter((spot) => request.candidates[2].includes(spot));
      const rooms = request.choices.filter((spot) => !/\d/.test(spot));
      return { choice: pick([openRooms, rooms, request.choices].find((spots) => spots.length)) };
    }
    default:
      return {};
  }
}

import("node:readline").then(({ createInterface }) => {
  createInterface({ input: process.stdin }).on("line", (line) => console.log(JSON.stringify(reply(JSON.parse(line)))));
});
