"""A game server that owns its deal. Whoever connects plays as "You", and bots fill the other seats.

Run: python examples/server.py [PORT]

It listens on 127.0.0.1 and speaks lines of JSON, so `nc 127.0.0.1 PORT` is enough to play. When it sends "may", reply
with an action of one of those kinds, such as {"kind": "ask", "cards": ["Plum", "Rope", "Hall"]} or {"kind": "end"}.
"""

import asyncio
import json
import secrets
import sys
from contextlib import suppress

import cluesat
from cluesat import Action, State

YOU = "You"
BOTS = {"Ann": "clauses", "Bob": "smart-exact", "Cat": "expert"}


def bots_action(state: State, name: str, bot: cluesat.Player) -> Action:
    """Ask a bot what to do. It is given its own notebook, and never the state."""
    seat = cluesat.Seat.of(state.notebook(name), seed=secrets.randbits(64))
    if asked := state.turn.asked:
        return Action("show", card=bot.show(seat, asked.by, asked.caught))
    seat.ending = "end" in state.turn.kinds
    if cards := bot.accuse(seat):
        return Action("accuse", cards)
    return Action("end") if seat.ending else Action("ask", bot.ask(seat))


class Guest:
    """The person at the other end of a connection."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def send(self, **message: object) -> None:
        self._writer.write(json.dumps(message).encode() + b"\n")
        await self._writer.drain()

    async def act(self, state: State) -> cluesat.Event | None:
        """Take the guest's action, asking again until it is a legal one."""
        while True:
            shows = [action.card for action in state.legal_actions() if action.card]
            await self.send(may=state.turn.kinds, showable=shows, solution=state.notebook(YOU).solution)
            line = await self._reader.readuntil()
            try:
                return state.apply(Action(**json.loads(line)))
            except cluesat.InputError as error:
                await self.send(error=str(error))
            except (ValueError, TypeError, RecursionError):
                await self.send(error='an action is one JSON object, with a "kind" and any "cards" or "card"')


async def play(guest: Guest) -> None:
    names = [YOU, *BOTS]
    state = State.new(names, seed=secrets.randbits(64))  # For a deal of your own, give hands=.
    bots = {name: cluesat.player(spec) for name, spec in BOTS.items()}
    await guest.send(players=names, hand=state.notebook(YOU).hand)
    while state.to_move:
        name = names[state.to_move - 1]
        if name == YOU:
            event = await guest.act(state)
        else:
            event = state.apply(await asyncio.to_thread(bots_action, state, name, bots[name]))
        if event is not None:
            await guest.send(event=event.seen_by(YOU).to_dict())
    await guest.send(winner=state.winner and names[state.winner - 1], envelope=state.envelope)


async def welcome(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(ConnectionError, asyncio.IncompleteReadError, asyncio.LimitOverrunError):
        await play(Guest(reader, writer))
    writer.close()


async def serve(port: int) -> None:
    async with await asyncio.start_server(welcome, "127.0.0.1", port) as server:
        print(f"Listening on 127.0.0.1 port {server.sockets[0].getsockname()[1]}", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(int(sys.argv[1]) if sys.argv[1:] else 8518))
