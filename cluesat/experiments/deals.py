"""The outcomes of an experiment deal by deal, since the deal is the unit of every interval."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.experiments.outcomes import UNPLAYED, Outcomes, Table, in_pieces
from cluesat.experiments.schedule import Schedule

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
