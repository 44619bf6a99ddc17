"""The choice between an exact count and an estimate.

`Counter` counts exactly if its budget allows, and otherwise estimates. `sample_of_deals` draws deals for the players,
with a compiled kernel where the count is small enough for one.
"""

from contextlib import suppress
from random import Random

import numpy as np

from cluesat.counting.deals import Deals, Fitting, as_array
from cluesat.counting.estimate import Estimate, check_envelopes_are_few
from cluesat.counting.exact import Layers, Scheme, drawn_ranks, envelope_weights
from cluesat.deduction.layout import View
from cluesat.kernels import switch
from cluesat.model.limits import ESTIMATE_STEPS, LAYER_STEPS, POSITION_STEPS, ROUGH_STEPS, Budget, OverBudget


class Counter:
    """A counter of deals, with a budget of work that several positions may share."""

    def __init__(self, budget: Budget | None = None, rough: bool = False) -> None:
        self.budget = budget or Budget(POSITION_STEPS)
        self._estimate_steps = ROUGH_STEPS if rough else ESTIMATE_STEPS

    def deals(self, view: View) -> Fitting:
        """Count or estimate the deals that fit the view of a perfect notebook."""
        with suppress(OverBudget), self.budget.share(LAYER_STEPS) as budget:
            return Layers(view, budget)
        return self._estimate(view)

    def envelopes(self, view: View, fitting: Fitting) -> tuple[dict[int, float], float]:
        """Return the share of each envelope, and their margin. They may be estimates even if the cells are exact."""
        check_envelopes_are_few(view)
        if isinstance(fitting, Layers):
            with suppress(OverBudget):
                return envelope_weights(fitting, self.budget), 0.0
        estimate = fitting if isinstance(fitting, Estimate) else self._estimate(view)
        return estimate.envelopes

    def _estimate(self, view: View) -> Estimate:
        estimate = Estimate(view, self._estimate_steps)
        self.budget.left -= estimate.steps_taken
        return estimate


def deals_to_draw(view: View) -> Fitting:
    return Counter(rough=True).deals(view)


# Samples for the players


MOST_STATES = 200_000
MOST_NEEDS = 60
"""The kernel keeps within both limits. There the Python counter has ample budget, so it too would count exactly."""


def sample_of_deals(view: View, limit: int, random: Random) -> Deals:
    """Return every deal once if there are at most `limit`, and otherwise draw that many."""
    is_compiled = switch.are_on() and view.unknown and not view.layout.table.house_rules
    deals = _by_kernel(view, limit, random) if is_compiled else None
    return deals_to_draw(view).sample(limit, random) if deals is None else deals


def _by_kernel(view: View, limit: int, random: Random) -> Deals | None:
    """Do the same with the compiled kernel, or return None if the position is too large for it."""
    from cluesat.kernels.layers import count_paths, walk

    scheme = Scheme(view) if len(view.needs) <= MOST_NEEDS else None
    if scheme is None or scheme.bits >= 64:
        return None
    move_rows = []
    choice_rows = []
    for move in scheme.moves:
        for field, meets in zip(move.fields, move.meets, strict=True):
            choice_rows.append((field.place, 1 << field.offset, meets, field.mask, field.needs))
        move_rows.append((move.card, move.expiring, move.limits, len(choice_rows)))
    moves = np.array(move_rows, np.int64)
    choices = np.array(choice_rows, np.int64)
    paths = count_paths(moves, choices, scheme.start, scheme.guards, scheme.rooms, MOST_STATES)
    if not len(paths.ways) or paths.ways[1] >= 2**53:
        return None
    count = round(paths.ways[1])
    ranks = np.arange(count) if count <= limit else drawn_ranks(count, limit, random)
    deals = as_array([view.yes], view.layout).repeat(len(ranks), axis=0)
    walk(moves, choices, paths, ranks, deals)
    return deals
