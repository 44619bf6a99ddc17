"""How each game of an experiment ended, in six bytes a game."""

from array import array
from typing import NamedTuple

from cluesat.experiments.records import Record

_UNPLAYED, _FINISHED, _UNFINISHED = range(3)


class Outcome(NamedTuple):
    turns: int
    winner: int | None
    wrong: int
    """Bit `n` is set if seat `n` accused wrongly."""
    finished: bool

    def wrong_accusations(self, seat: int | None) -> int:
        """Those of one seat, or with None of all."""
        return self.wrong.bit_count() if seat is None else (self.wrong >> seat) & 1


def outcome_of(record: Record) -> Outcome:
    wrong = sum(1 << seat for seat in set(record.wrong))
    return Outcome(record.turns, record.winner, wrong, record.finished)


class Outcomes:
    """By the game's number. They may come in any order."""

    def __init__(self) -> None:
        self._states = array("B")
        self._turns = array("H")
        self._winners = array("B")
        self._wrong = array("H")

    @property
    def last(self) -> int:
        """No game after this one has been played."""
        return len(self._states) - 1

    def __contains__(self, game: int) -> bool:
        return game <= self.last and self._states[game] != _UNPLAYED

    def __getitem__(self, game: int) -> Outcome:
        finished = self._states[game] == _FINISHED
        return Outcome(self._turns[game], self._winners[game] or None, self._wrong[game], finished)

    def __setitem__(self, game: int, outcome: Outcome) -> None:
        if (missing := game - self.last) > 0:
            for column in (self._states, self._turns, self._winners, self._wrong):
                column.frombytes(bytes(missing * column.itemsize))
        self._states[game] = _FINISHED if outcome.finished else _UNFINISHED
        self._turns[game] = outcome.turns
        self._winners[game] = outcome.winner or 0
        self._wrong[game] = outcome.wrong
