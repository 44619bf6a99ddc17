"""An experiment's games as a tidy table: a flat record for each, made only when it is read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import overload

import numpy as np

from cluesat.experiments.columns import Cells, Columns
from cluesat.experiments.deals import WholeDeals, of_deals, whole_deals
from cluesat.experiments.outcomes import Outcomes
from cluesat.experiments.schedule import Schedule
from cluesat.model.words import counted


class Games(Sequence[Cells]):
    """By table size, deal, row and seat. `pandas.DataFrame` takes it as it is."""

    def __init__(self, schedule: Schedule, outcomes: Outcomes, deals: Mapping[int, Sequence[int]]) -> None:
        """`deals` has, for each table size, those that every row has played."""
        self._schedule = schedule
        self._outcomes = outcomes
        self._deals = deals
        self._columns = Columns(schedule.plan, with_seconds=False)

    def _games_a_deal(self, players: int) -> int:
        return len(self._schedule.rows) * self._schedule.plan.sittings[players].games_a_deal

    def __len__(self) -> int:
        return sum(len(deals) * self._games_a_deal(players) for players, deals in self._deals.items())

    @overload
    def __getitem__(self, index: int) -> Cells: ...

    @overload
    def __getitem__(self, index: slice) -> list[Cells]: ...

    def __getitem__(self, index: int | slice) -> Cells | list[Cells]:
        chosen = range(len(self))[index]
        if isinstance(chosen, range):
            return [self[at] for at in chosen]
        for players, deals in self._deals.items():
            deals_before, within = divmod(chosen, self._games_a_deal(players))
            if deals_before < len(deals):
                found = of_deals(self._schedule, self._outcomes, players, np.array([deals[deals_before]]))
                return next(self._records(found, slice(within, within + 1)))
            chosen -= len(deals) * self._games_a_deal(players)
        raise IndexError(index)

    def __iter__(self) -> Iterator[Cells]:
        for players in self._deals:
            for some in whole_deals(self._schedule, self._outcomes, players):
                yield from self._records(some, slice(None))

    def _records(self, some: WholeDeals, part: slice) -> Iterator[Cells]:
        games = some.games.ravel()[part].tolist()
        rows = self._columns.rows(games, map(self._schedule.fixture, games), some.outcomes.ravel()[part])
        return (dict(zip(self._columns.names, row, strict=True)) for row in rows)

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'game')}: give them to pandas.DataFrame>"
