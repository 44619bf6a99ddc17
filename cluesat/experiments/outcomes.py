"""How each game of an experiment ended, in six bytes a game."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cluesat.experiments.played import Played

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
