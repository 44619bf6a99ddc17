"""Some games of a plan, as a worker sends them back: arrays, and the lines for a folder ready to write."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cluesat.experiments.records import Record, Study
from cluesat.experiments.schedule import Schedule


class RowKey(NamedTuple):
    label: str
    players: int


class Played:
    """The arrays have an entry for each game, in the same order."""

    def __init__(self) -> None:
        self.games = array("q")
        self.turns = array("H")
        self.winners = array("B")
        """0 for nobody."""
        self.wrong = array("H")
        """Bit `n` is set if seat `n` accused wrongly."""
        self.finished = array("B")
        self.seconds = array("f")
        self.games_by_row = Counter[RowKey]()
        self.microseconds_by_row = Counter[RowKey]()
        self.fired = defaultdict[RowKey, set[str]](set)
        self.studies: list[tuple[RowKey, int, Study]] = []
        """Each with its deal."""
        self.lines = b""

    def __len__(self) -> int:
        return len(self.games)

    def add(self, record: Record, players: int) -> None:
        row = RowKey(record.player, players)
        self.games.append(record.game)
        self.turns.append(record.turns)
        self.winners.append(record.winner or 0)
        self.wrong.append(sum(1 << seat for seat in set(record.wrong)))
        self.finished.append(record.finished)
        self.seconds.append(record.seconds)
        self.games_by_row[row] += 1
        self.microseconds_by_row[row] += round(record.seconds * 1e6)
        if record.fired:
            self.fired[row].update(record.fired)
        if record.study:
            self.studies.append((row, record.deal, record.study))


def played_of(records: Iterable[Record], schedule: Schedule) -> Played:
    played = Played()
    for record in records:
        played.add(record, schedule.block_of(record.game).players)
    return played
