"""A program as a player. It reads one JSON object on each line, and writes one back.

Every request has the seat's whole view of the game, so a program need keep nothing. A reply is only ever data. If it is
late, unreadable or illegal, the process is killed, and the next request starts another. `docs/agents.md` has the
protocol.
"""

import json
import weakref
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import Any, TypeVar

from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError
from cluesat.game.state import State
from cluesat.model.arguments import described
from cluesat.model.cards import Cards
from cluesat.model.words import listed, quoted
from cluesat.notation.checks import check_one_of_each, check_question
from cluesat.notation.json_file import plain_values
from cluesat.notation.names import Lexicon, names_of
from cluesat.players.base import PlayerWithLevel, Seat
from cluesat.players.faults import Fault
from cluesat.players.processes import NoReply, Process, keep_idle, process_for

T = TypeVar("T")

USUAL_SECONDS = 30
"""How long a program may take over a reply, unless the run says otherwise."""
LONGEST_QUOTED = 1500
LINES_OF_TAIL = 10


class Program(PlayerWithLevel):
    """A player whose decisions are made by a command, which is given as its words and runs without a shell."""

    def __init__(self, command: Sequence[str], level: RuleSet | None = None) -> None:
        super().__init__(level)
        self.command = tuple(command)
        self._held: list[Process] = []
        """The process that plays this seat, from the first request on."""
        weakref.finalize(self, _release, self._held)

    def ask(self, seat: Seat) -> Cards:
        names = names_of(seat.notebook.table)
        return self._request(seat, "ask", {}, lambda reply: check_question(_list_in(reply), names))

    def accuse(self, seat: Seat) -> Cards | None:
        def read(reply: dict[str, Any]) -> Cards | None:
            is_none = reply.get("cards", ()) is None
            return None if is_none else check_one_of_each(_list_in(reply), names_of(seat.notebook.table))

        return self._request(seat, "accuse", {"ending": seat.ending}, read)

    def show(self, seat: Seat, asker: str, cards: Sequence[str]) -> str:
        details = {"asker": asker, "choices": list(cards), "asked": seat.asked}
        return self._request(seat, "show", details, lambda reply: _choice_in(reply, cards))

    def move(self, seat: Seat, choices: Sequence[str]) -> str:
        details = {"choices": list(choices), "tokens": dict(seat.tokens), "suspects": dict(seat.suspects)}
        return self._request(seat, "move", details, lambda reply: _choice_in(reply, choices))

    def end(self, seat: Seat, state: State) -> None:
        winner = None if state.winner is None else seat.notebook.players[state.winner - 1]
        self._request(seat, "end", {"winner": winner, "envelope": state.envelope}, lambda reply: None)
        self.release()

    def release(self) -> None:
        """Let another seat or game have the process."""
        _release(self._held)

    def _request(self, seat: Seat, kind: str, details: dict[str, Any], read: Callable[[dict[str, Any]], T]) -> T:
        """Send a request, and return what `read` makes of the reply. Raise Fault if anything goes wrong."""
        request = request_line(seat, kind, details)
        try:
            process = self._held.pop() if self._held else process_for(self.command)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise Fault(_report(f"cannot start {quoted(self.command[0])}: {cause}", request)) from None
        line = b""
        try:
            line = process.reply_to(request.encode(), seat.seconds or USUAL_SECONDS)
            reply = _object_in(line)
            choice = read(reply)
            _log(reply, seat)
        except BaseException as error:
            tail = process.kill()
            if isinstance(error, InputError):
                reply_quoted = _shortened(line.decode(errors="replace").strip())
                raise Fault(
                    _report(f"gave a bad reply: {error}\nThe reply was: {reply_quoted}", request, tail)
                ) from None
            if isinstance(error, NoReply):
                raise Fault(_report(str(error), request, tail)) from None
            raise
        self._held.append(process)
        return choice


def _release(held: list[Process]) -> None:
    if held:
        keep_idle(held.pop())


# Requests and replies


def request_line(seat: Seat, kind: str, details: dict[str, Any]) -> str:
    """Write a request.

    Its seed is a digest of the rest of it, and never comes from the seat's generator. That is seeded as the deal is, so
    a program could otherwise try seeds until it found the deal.
    """
    notebook = seat.notebook
    request = {"type": kind, **details, "room": seat.room, "solution": notebook.solution}
    request |= {"candidates": notebook.candidates}
    game = json.dumps(notebook.to_dict())
    digest = sha256(json.dumps([seat.own_seed, request, game]).encode()).digest()
    request["seed"] = int.from_bytes(digest[:4]) >> 1
    return f'{json.dumps(request)[:-1]}, "game": {game}}}'


def _object_in(line: bytes) -> dict[str, Any]:
    reply = plain_values(line.decode("utf-8-sig", errors="replace"), "in its output")
    if not isinstance(reply, dict):
        raise InputError(f"a reply is a JSON object, not {described(reply)}")
    return reply


def _list_in(reply: dict[str, Any]) -> list[object]:
    if not isinstance(cards := reply.get("cards"), list):
        raise InputError('it needs "cards", as a list of names')
    return cards


def _choice_in(reply: dict[str, Any], choices: Sequence[str]) -> str:
    choice = reply.get("choice")
    found = Lexicon("choice", choices).whole(choice) if isinstance(choice, str) else None
    if found is None:
        raise InputError(f'"choice" must be {listed(choices, "or")}, not {described(choice)}')
    return found


def _log(reply: dict[str, Any], seat: Seat) -> None:
    numbers = reply.get("log") or {}
    if not isinstance(numbers, dict):
        raise InputError(f'"log" is an object of numbers, not {described(numbers)}')
    seat.log(**numbers)


def _shortened(line: str) -> str:
    return line if len(line) <= LONGEST_QUOTED else f"{line[:LONGEST_QUOTED]}... ({len(line):,} characters)"


def _report(what: str, request: str, error_output: str = "") -> str:
    """Describe a fault, with the request and the last lines of the program's error output."""
    lines = [what, f"The request was: {_shortened(request)}"]
    if tail := error_output.strip().splitlines()[-LINES_OF_TAIL:]:
        lines += ["Its error output ended with:", *(f"  {line}" for line in tail)]
    return "\n".join(lines)
