"""Past the budget of states: the layered count on a random part of each layer, several times over.

A state is kept with a chance that follows its likely share of the deals, and then stands for the inverse of
that chance. So every count is unbiased, and the spread between runs gives the error.
"""

from functools import partial

import numpy as np

from cluesat.counting.deals import Floats, Indices
from cluesat.counting.layers import Integers, Layers, TooManyStates
from cluesat.counting.states import Move, Scheme
from cluesat.deduction.view import View
from cluesat.errors import ClueError
from cluesat.model.bits import members

RUNS = 8
STUDENT_FOR_RUNS = 2.365  # The 97.5% point of t, with RUNS - 1 degrees of freedom.
KEPT_STATES = (2_000, 16_000)  # The wider is tried if half the runs of the narrower lose every deal.


def count_deals(view: View, runs: int = RUNS) -> list[Layers]:
    """One exact count, or else several estimates, of which the first has some deals."""
    scheme = Scheme(view)
    try:
        return [Layers(view, scheme)]
    except TooManyStates:
        pass
    for width in KEPT_STATES:
        found = [Layers(view, scheme, partial(_thin, scheme, width, np.random.default_rng(run))) for run in range(runs)]
        found.sort(key=lambda layers: not layers.weight)
        if found[runs // 2 if width == KEPT_STATES[0] else 0].weight:
            return found
    raise ClueError("the clues of this game are too tangled to count or to sample. Its marks are still exact")


def _thin(
    scheme: Scheme, width: int, generator: np.random.Generator, move: Move, states: Integers, reach: Floats
) -> tuple[Indices, Floats]:
    if len(states) <= width:
        return np.arange(len(states)), np.ones(len(states))
    worth = reach * _prospects(scheme, move, states)
    chance = worth / worth.sum() * width
    for _ in range(8):  # What is capped at 1 leaves room for more of the rest.
        chance = np.minimum(1, chance * width / np.minimum(1, chance).sum())
    kept = np.flatnonzero(generator.random(len(states)) < chance)
    return kept, 1 / chance[kept]


def _prospects(scheme: Scheme, move: Move, states: Integers) -> Floats:
    """Roughly how many ways there are to finish from each state, taking the holders to be independent."""
    prospects = np.ones(len(states))
    for field in scheme.fields:
        room = ((states & field.mask) >> field.offset).astype(np.intp)
        left = field.cards & move.later
        cards, everything = left.bit_count(), max(1, move.later.bit_count())
        factors = [max(cards - n, 0.5) / max(everything - n, 0.5) / (n + 1) for n in range(field.room)]
        prospects *= np.cumprod([1, *factors])[room]
        misses = 1 - np.clip(np.arange(field.room + 1) / max(1, cards), 0.01, 1)
        for need in members(field.needs & ~move.expiring):
            meets = 1 - misses ** max(1, (scheme.need_cards[need] & left).bit_count())
            prospects *= np.where(states & 1 << need != 0, meets[room], 1)
    return prospects
