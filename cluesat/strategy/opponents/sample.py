"""The deals that a belief is worked out on."""

from random import Random
from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import Deals, Floats
from cluesat.counting.fitting import Fitting
from cluesat.strategy.opponents.minds import Truths

TILT = 0.15
"""Good players seldom name their own cards, so some deals are drawn with each such card made this much less likely."""
TILTED_SHARE = 0.6
MOST_COPIES = 8


class Sample(NamedTuple):
    deals: Deals
    shares: Floats
    """What each counts for if every fitting deal is equally likely. They add up to 1."""
    complete: bool
    """Whether it has every fitting deal."""


def sample_of(fitting: Fitting, is_named: Truths, size: int, random: Random) -> Sample:
    """`is_named` is by card and place: whether that opponent has named it."""
    if fitting.exact and fitting.count <= size:
        # The copies of a deal differ in the cards that were shown out of sight.
        copies = min(MOST_COPIES, max(1, size // 2 // fitting.count))
        deals = np.tile(fitting.sample(size, random), (copies, 1))
        return Sample(deals, np.full(len(deals), 1 / len(deals)), complete=True)

    tilt = np.where(is_named, TILT, 1)
    tilted = round(TILTED_SHARE * size)
    deals = np.concatenate([fitting.tilted(tilt).draw(tilted, random), fitting.draw(size - tilted, random)])
    own_cards_named = is_named[np.arange(deals.shape[1]), deals].sum(axis=1)
    return Sample(deals, _shares(TILT ** (own_cards_named - own_cards_named.min())), complete=False)


def _shares(favour: Floats) -> Floats:
    """They undo the tilt. That needs its mean over all deals, which is found from the shares, round by round."""
    shares = np.full(len(favour), 1 / len(favour))
    for _ in range(20):
        mean_favour = shares @ favour
        times_as_often = (1 - TILTED_SHARE) + TILTED_SHARE * favour / mean_favour
        shares = 1 / times_as_often
        shares /= shares.sum()
    return shares
