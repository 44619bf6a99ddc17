"""The figures of the rows at one table size, and of the differences between them."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from cluesat.experiments.deals import whole_deals
from cluesat.experiments.intervals import Sums
from cluesat.experiments.outcomes import UNFINISHED, Outcomes, Table
from cluesat.experiments.results import Difference, Row
from cluesat.experiments.schedule import Schedule


class _Measures:
    """Turns and wins, each as a total for each deal."""

    def __init__(self, games_a_deal: int) -> None:
        self.turns = Sums(games_a_deal)
        self.wins = Sums(games_a_deal)


class RowSums:
    """Each row of an ablation is compared with its whole level, and the other rows with one another."""

    def __init__(self, schedule: Schedule, outcomes: Outcomes, players: int) -> None:
        self._plan = plan = schedule.plan
        self._sitting = sitting = plan.sittings[players]
        index = {label: at for at, label in enumerate(plan.levels)}
        others = [index[label] for label in plan.levels if label not in plan.whole_of]
        pairs = [*((index[whole], index[label]) for label, whole in plan.whole_of.items()), *combinations(others, 2)]
        self._rows = [_Measures(sitting.games_a_deal) for _ in plan.levels]
        self._pairs = {pair: _Measures(sitting.games_a_deal) for pair in pairs}
        self._lengths = np.zeros((len(plan.levels), sitting.turn_limit + 1), np.int64)
        self._seat_wins = np.zeros((len(plan.levels), players + 1), np.int64)
        self._wrong = np.zeros(len(plan.levels), np.int64)
        self._unfinished = np.zeros(len(plan.levels), np.int64)
        for some in whole_deals(schedule, outcomes, players):
            self._add(some.outcomes)

    def _add(self, outcomes: Table) -> None:
        winners = outcomes["winner"]
        wrong = outcomes["wrong"]
        if self._plan.against:  # Only the row's own seat counts.
            seats = np.arange(1, self._sitting.players + 1)
            winners = np.where(winners == seats, winners, 0)
            wrong = wrong & (1 << seats)
        self._wrong += np.bitwise_count(wrong).sum(axis=(0, 2), dtype=np.int64)
        self._unfinished += (outcomes["state"] == UNFINISHED).sum(axis=(0, 2))
        turns = outcomes["turns"].sum(axis=2, dtype=np.int64)
        wins = (winners > 0).sum(axis=2, dtype=np.int64)
        for at, row in enumerate(self._rows):
            row.turns.add_all(turns[:, at])
            row.wins.add_all(wins[:, at])
            self._lengths[at] += np.bincount(outcomes["turns"][:, at].ravel(), minlength=self._lengths.shape[1])
            self._seat_wins[at] += np.bincount(winners[:, at].ravel(), minlength=self._seat_wins.shape[1])
        for (baseline, player), pair in self._pairs.items():
            pair.turns.add_all(turns[:, player] - turns[:, baseline])
            pair.wins.add_all(wins[:, player] - wins[:, baseline])

    def rows(self) -> Iterator[Row]:
        racing = bool(self._plan.against)
        for at, row in enumerate(self._rows):
            yield Row(
                player=self._plan.levels[at],
                against=",".join(self._plan.rivals) or None,
                games=row.turns.deals * row.turns.games,
                mean_turns=row.turns.mean,
                turns_ci=row.turns.interval(1, self._sitting.turn_limit),
                win_rate=row.wins.mean if racing else None,
                win_ci=row.wins.share_interval() if racing else None,
                seat_wins=tuple(won / row.turns.deals for won in self._seat_wins[at, 1:].tolist()),
                wrong_accusations=int(self._wrong[at]),
                unfinished=int(self._unfinished[at]),
                players=self._sitting.players,
            )

    def differences(self) -> Iterator[Difference]:
        racing = bool(self._plan.against)
        limit = self._sitting.turn_limit
        for (baseline, player), pair in self._pairs.items():
            yield Difference(
                player=self._key(player),
                baseline=self._key(baseline),
                turns=pair.turns.mean,
                turns_ci=pair.turns.interval(-limit, limit),
                win_rate=pair.wins.mean if racing else None,
                win_ci=pair.wins.interval(-1, 1) if racing else None,
            )

    def lengths(self) -> dict[str, dict[int, int]]:
        by_row = enumerate(self._lengths.tolist())
        return {self._key(at): {turns: games for turns, games in enumerate(counts) if games} for at, counts in by_row}

    def _key(self, row: int) -> str:
        return self._plan.key(self._plan.levels[row], self._sitting.players)
