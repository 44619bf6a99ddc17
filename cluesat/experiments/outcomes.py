"""How games ended, as numpy arrays of one structured type, `OUTCOME`.

A worker collects a batch's outcomes in a `Played`, and the run keeps them all in an `OutcomeStore`. The statistics read
them back through `whole_deals`, because the deal is the unit of every interval. Faults and logged numbers are
rare, so they are kept apart, in `SparseColumns`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cluesat.experiments.records import GameRecord, Study
from cluesat.experiments.schedule import Schedule

UNPLAYED, FINISHED, UNFINISHED = range(3)

_ENDING = [("state", "u1"), ("winner", "u1"), ("turns", "u2"), ("wrong", "u2")]
_TIMED = [*_ENDING, ("seconds", "f4")]
OUTCOME = np.dtype([*_TIMED, ("game", "i8")])
"""How one game ended. `winner` is 0 if nobody won, and bit `n` of `wrong` is set if seat `n` accused wrongly."""

OutcomeArray = NDArray[Any]
"""An array whose dtype is `OUTCOME`."""

GAMES_AT_ONCE = 2**14
_PAGE = 2**16
_SPARSE_PAGE = 2**10

Key = TypeVar("Key")


class RowKey(NamedTuple):
    """Identifies a row of the results by its player and its table size."""

    label: str
    players: int


class Played:
    """The games of one batch, as a worker sends them back."""

    def __init__(self) -> None:
        self._singles: list[tuple[int, int, int, int, float, int]] = []
        self._arrays: list[OutcomeArray] = []
        self.games_by_row = Counter[RowKey]()
        self.microseconds_by_row = Counter[RowKey]()
        self.fired = defaultdict[RowKey, set[str]](set)
        self.studies: list[tuple[RowKey, int, Study]] = []
        """The row, the deal and the study of each game, if the plan studies inference."""
        self.faults = defaultdict[int, dict[int, float]](dict)
        """The faults that there were, by seat and then by game."""
        self.logged = defaultdict[str, dict[int, float]](dict)
        """The numbers that were logged, by name and then by game."""
        self.lines = b""
        """The games' records, ready to append to a folder's `games.jsonl`."""

    def __len__(self) -> int:
        return self.games_by_row.total()

    @property
    def outcomes(self) -> OutcomeArray:
        return np.concatenate([*self._arrays, np.array(self._singles, OUTCOME)])

    def add(self, record: GameRecord, players: int) -> None:
        """Add one game that was played at a table of `players`."""
        row = RowKey(record.player, players)
        state = FINISHED if record.finished else UNFINISHED
        wrong = sum(1 << seat for seat in set(record.wrong))
        self._singles.append((state, record.winner or 0, record.turns, wrong, record.seconds, record.game))
        self._count(row, 1, record.seconds)
        if record.fired:
            self.fired[row].update(record.fired)
        if record.study:
            self.studies.append((row, record.deal, record.study))
        if record.faults:
            for seat, faults in enumerate(record.faults, 1):
                self.faults[seat][record.game] = faults
        if record.logged:
            for name, number in record.logged.items():
                self.logged[name][record.game] = number

    def add_array(self, row: RowKey, outcomes: OutcomeArray, seconds: float) -> None:
        """Add many games of one row, which took `seconds` in all."""
        self._arrays.append(outcomes)
        self._count(row, len(outcomes), seconds)

    def _count(self, row: RowKey, games: int, seconds: float) -> None:
        self.games_by_row[row] += games
        self.microseconds_by_row[row] += round(seconds * 1e6)


def played_of(records: Iterable[GameRecord], schedule: Schedule) -> Played:
    """Collect records from a folder into a batch."""
    played = Played()
    for record in records:
        played.add(record, schedule.block_of(record.game).players)
    return played


class SparseColumns(Generic[Key]):
    """Columns of numbers by game. A page of a column takes no memory until one of its games has a number."""

    def __init__(self) -> None:
        self._columns = defaultdict[Key, dict[int, NDArray[np.float64]]](dict)

    @property
    def names(self) -> set[Key]:
        return set(self._columns)

    def add(self, columns: Mapping[Key, Mapping[int, float]]) -> None:
        for name, by_game in columns.items():
            pages = self._columns[name]
            for game, number in by_game.items():
                page, place = divmod(game, _SPARSE_PAGE)
                if page not in pages:
                    pages[page] = np.zeros(_SPARSE_PAGE)
                pages[page][place] = number

    def of(self, name: Key, games: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return one column's numbers for these games, in the same shape. A game that has none gets 0."""
        numbers = np.zeros(games.shape)
        if kept := self._columns.get(name):
            pages, places = np.divmod(games, _SPARSE_PAGE)
            for page in kept.keys() & np.unique(pages).tolist():
                chosen = pages == page
                numbers[chosen] = kept[page][places[chosen]]
        return numbers


class OutcomeStore:
    """The outcomes of a whole experiment by game number, in six bytes a game, or ten `with_seconds`.

    Games may arrive in any order. They are kept in pages, so that the store grows without copying.
    """

    def __init__(self, with_seconds: bool = False) -> None:
        self._kept = _TIMED if with_seconds else _ENDING
        self._pages: dict[int, NDArray[Any]] = {}
        self.faults = SparseColumns[int]()
        """A column for each seat, counted from 1."""
        self.logged = SparseColumns[str]()
        self.last = 0
        """No game after this one has been played."""

    def add(self, played: Played) -> None:
        self.faults.add(played.faults)
        self.logged.add(played.logged)
        outcomes = played.outcomes
        games = outcomes["game"]
        for page, chosen in _by_page(games):
            if page not in self._pages:
                self._pages[page] = np.zeros(_PAGE, self._kept)
            places = games[chosen] % _PAGE
            for field, _ in self._kept:
                self._pages[page][field][places] = outcomes[field][chosen]
        self.last = int(games.max(initial=self.last))

    def __getitem__(self, games: NDArray[np.int64] | range) -> OutcomeArray:
        """Return the outcomes of these games, in the same shape. A game that is missing has the state `UNPLAYED`."""
        numbers = np.arange(games.start, games.stop, games.step) if isinstance(games, range) else games
        outcomes = np.zeros(numbers.shape, OUTCOME)
        outcomes["game"] = numbers
        for page, chosen in _by_page(numbers):
            if page in self._pages:
                places = numbers[chosen] % _PAGE
                for field, _ in self._kept:
                    outcomes[field][chosen] = self._pages[page][field][places]
        return outcomes

    def faults_in(self, games: NDArray[np.int64], seats: NDArray[np.int64] | None = None) -> NDArray[np.int64]:
        """Count each game's faults, in all its seats or in the one that `seats` gives for it."""
        faults = np.zeros(games.shape, np.int64)
        for seat in self.faults.names:
            in_seat = self.faults.of(seat, games).astype(np.int64)
            faults += in_seat if seats is None else np.where(seats == seat, in_seat, 0)
        return faults

    def gaps(self, games: range) -> Iterator[range]:
        """Yield the runs of consecutive games, among `games`, that have not been played."""
        begun = games[: max(0, self.last + 1 - games.start)]
        for some in in_pieces(begun):
            unplayed = self[some]["state"] == UNPLAYED
            edges = np.flatnonzero(np.diff(unplayed, prepend=False, append=False)).tolist()
            yield from (some[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        if games[len(begun) :]:
            yield games[len(begun) :]


def in_pieces(numbers: range, size: int = GAMES_AT_ONCE) -> Iterator[range]:
    """Split a range into pieces, so that the array made for each stays small however long the run is."""
    return (numbers[start : start + size] for start in range(0, len(numbers), size))


def _by_page(games: NDArray[np.int64]) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    """Yield each page that holds any of these games, with a mask of the games that it holds."""
    pages = games // _PAGE
    for page in range(pages.min(), pages.max() + 1) if games.size else ():
        if (chosen := pages == page).any():
            yield page, chosen


def whole_deals(
    schedule: Schedule, outcomes: OutcomeStore, players: int, among: range | None = None
) -> Iterator[tuple[list[int], OutcomeArray]]:
    """Yield, a few at a time, the deals of one table size that every row has played, with their outcomes."""
    table_plan = schedule.plan.by_size[players]
    begun = range(1, min(table_plan.deals, outcomes.last) + 1)
    for deals in in_pieces(
        begun if among is None else among, max(1, GAMES_AT_ONCE // (len(schedule.rows) * table_plan.games_a_deal))
    ):
        numbers = np.arange(deals.start, deals.stop)
        found = of_deals(schedule, outcomes, players, numbers)
        is_whole = (found["state"] != UNPLAYED).all(axis=(1, 2))
        if is_whole.any():
            yield numbers[is_whole].tolist(), found[is_whole]


def of_deals(schedule: Schedule, outcomes: OutcomeStore, players: int, deals: NDArray[np.int64]) -> OutcomeArray:
    """Return the outcomes of some deals at one table size, indexed by deal, row and rotation."""
    firsts = np.zeros((len(deals), len(schedule.rows)), np.int64)
    for at, row in enumerate(schedule.rows):
        for its_deals, its_games in schedule.first_games(players, row):
            inside = (its_deals.start <= deals) & (deals < its_deals.stop)
            firsts[inside, at] = its_games.start + (deals[inside] - its_deals.start) * its_games.step
    games = firsts[:, :, None] + np.arange(schedule.plan.by_size[players].games_a_deal)
    return outcomes[games]
