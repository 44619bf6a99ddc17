"""How each game of an experiment ended, in six bytes a game."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.experiments.plan import Schedule
from cluesat.experiments.records import Played

# How each game of an experiment ended, in six bytes a game.


UNPLAYED, FINISHED, UNFINISHED = range(3)

_OUTCOME = [("state", "u1"), ("winner", "u1"), ("turns", "u2"), ("wrong", "u2")]
_TIMED = [*_OUTCOME, ("seconds", "f4")]
_PAGE = 2**16

Table = NDArray[Any]
"""An entry for each game, with the fields above. As in `Played`, a winner may be 0, and `wrong` is a set of seats."""


class Outcomes:
    """By the game's number. They may come in any order, and are kept in pages so that none is ever copied."""

    def __init__(self, with_seconds: bool = False) -> None:
        self._fields = np.dtype(_TIMED if with_seconds else _OUTCOME)
        self._pages: dict[int, Table] = {}
        self.last = 0
        """No game after this one has been played."""

    def add(self, played: Played) -> None:
        games = np.asarray(played.games)
        table = np.zeros(len(games), self._fields)
        table["state"] = np.where(played.finished, FINISHED, UNFINISHED)
        table["winner"] = played.winners
        table["turns"] = played.turns
        table["wrong"] = played.wrong
        if self._fields == _TIMED:
            table["seconds"] = played.seconds
        for page, chosen in _by_page(games):
            if page not in self._pages:
                self._pages[page] = np.zeros(_PAGE, self._fields)
            self._pages[page][games[chosen] % _PAGE] = table[chosen]
        self.last = int(games.max(initial=self.last))

    def __getitem__(self, games: NDArray[np.int64] | range) -> Table:
        numbers = np.arange(games.start, games.stop, games.step) if isinstance(games, range) else games
        table = np.zeros(numbers.shape, self._fields)
        for page, chosen in _by_page(numbers):
            if page in self._pages:
                table[chosen] = self._pages[page][numbers[chosen] % _PAGE]
        return table

    def gaps(self, games: range) -> Iterator[range]:
        """The runs of these games that have not been played."""
        begun = games[: max(0, self.last + 1 - games.start)]
        for some in in_pieces(begun):
            unplayed = self[some]["state"] == UNPLAYED
            edges = np.flatnonzero(np.diff(unplayed, prepend=False, append=False)).tolist()
            yield from (some[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        if games[len(begun) :]:
            yield games[len(begun) :]


def in_pieces(numbers: range, size: int = _PAGE // 4) -> Iterator[range]:
    """So that the arrays made for each stay small, however long the run."""
    return (numbers[start : start + size] for start in range(0, len(numbers), size))


def _by_page(games: NDArray[np.int64]) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    pages = games // _PAGE
    for page in range(pages.min(), pages.max() + 1) if games.size else ():
        if (chosen := pages == page).any():
            yield page, chosen


# The outcomes of an experiment deal by deal, since the deal is the unit of every interval.


GAMES_AT_ONCE = 2**14


class WholeDeals(NamedTuple):
    """Some deals that every row has played. The other arrays are by deal, row and rotation."""

    deals: NDArray[np.int64]
    games: NDArray[np.int64]
    outcomes: Table


def whole_deals(schedule: Schedule, outcomes: Outcomes, players: int) -> Iterator[WholeDeals]:
    """Those of one table size, a few at a time."""
    sitting = schedule.plan.sittings[players]
    begun = range(1, min(sitting.deals, outcomes.last) + 1)
    for deals in in_pieces(begun, max(1, GAMES_AT_ONCE // (len(schedule.rows) * sitting.games_a_deal))):
        found = of_deals(schedule, outcomes, players, np.arange(deals.start, deals.stop))
        is_whole = (found.outcomes["state"] != UNPLAYED).all(axis=(1, 2))
        if is_whole.any():
            yield WholeDeals(*(column[is_whole] for column in found))


def of_deals(schedule: Schedule, outcomes: Outcomes, players: int, deals: NDArray[np.int64]) -> WholeDeals:
    firsts = np.zeros((len(deals), len(schedule.rows)), np.int64)
    for at, row in enumerate(schedule.rows):
        for its_deals, its_games in schedule.first_games(players, row):
            inside = (its_deals.start <= deals) & (deals < its_deals.stop)
            firsts[inside, at] = its_games.start + (deals[inside] - its_deals.start) * its_games.step
    games = firsts[:, :, None] + np.arange(schedule.plan.sittings[players].games_a_deal)
    return WholeDeals(deals, games, outcomes[games])
