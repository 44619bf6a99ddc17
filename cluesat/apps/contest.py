"""Compare players in the lab, a few deals at a time, while a person watches.

It plays the deals that `bench` plays with the same seed, in this process, so it also runs in a browser. The page asks
for more until the person stops it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from cluesat.apps.protocol import Commands, Reply, command
from cluesat.experiments.intervals import RISK, Interval, Sums
from cluesat.model.play import turn_limit
from cluesat.notation.set_up import numbered_table
from cluesat.players.simulate import simulate

MOST_DEALS = 2000
SECONDS_A_REPLY = 0.3


class Figure(NamedTuple):
    mean: float
    interval: Interval


class PlayerRow(NamedTuple):
    """One player's mean turns, or their share of wins."""

    player: str
    figure: Figure
    gain: Figure | None
    """The difference from the row above, on the same deals. Its interval holds whenever the run is stopped."""


@dataclass(frozen=True)
class ContestSoFar:
    """These are the figures of the deals that have been played."""

    rows: tuple[PlayerRow, ...]
    deals: int
    seats: int
    against: str | None
    is_done: bool


class Contest:
    """Measures the turns that a table of each player takes or, with a rival, each player's wins from every seat."""

    def __init__(self, players: Sequence[str], seats: int, rival: str | None, seed: int) -> None:
        table = numbered_table(seats, "classic")
        self._most = 1 if rival else turn_limit(table, board=False)
        self._players, self._seats, self._rival, self._seed = players, seats, rival, seed
        games = seats if rival else 1
        self._sums = [Sums(games) for _ in players]
        self._gains = [Sums(games) for _ in players[1:]]
        self._commands = Commands(self)

    def opening(self) -> Reply:
        return self._more("")

    def take(self, line: str) -> Reply:
        return self._commands.take(line)

    @command("more", hidden=True)
    def _more(self, text: str) -> Reply:
        end = monotonic() + SECONDS_A_REPLY
        while self._sums[0].deals < MOST_DEALS and monotonic() < end:
            self.play_a_deal()
        return Reply((self.standings(),))

    def play_a_deal(self) -> None:
        values = [self._value(player, self._sums[0].deals + 1) for player in self._players]
        for sums, value in zip(self._sums, values, strict=True):
            sums.add(value)
        for gains, above, value in zip(self._gains, values, values[1:], strict=False):
            gains.add(value - above)

    def _value(self, player: str, deal: int) -> int:
        if self._rival is None:
            return simulate(self._seed, player, players=self._seats, deal=deal).turns
        seats = range(1, self._seats + 1)
        tables = ([player if other == seat else self._rival for other in seats] for seat in seats)
        return sum(simulate(self._seed, table, deal=deal).winner == seat for seat, table in enumerate(tables, 1))

    def standings(self) -> ContestSoFar:
        most, deals = self._most, self._sums[0].deals
        figures = [
            Figure(one.mean, one.share_interval() if self._rival else one.interval(1, most)) for one in self._sums
        ]
        surprise = 1 if self._rival else max(one.mean for one in self._sums)
        gains = [Figure(one.mean, one.sequence(-most, most, RISK, surprise)) for one in self._gains]
        rows = tuple(map(PlayerRow, self._players, figures, [None, *gains]))
        return ContestSoFar(rows, deals, self._seats, self._rival, deals >= MOST_DEALS)
