"""The choice between an exact count and an estimate.

`Counter` counts exactly if its budget allows, and otherwise estimates. `sample_of_deals` draws deals for the players,
with a compiled kernel where the count is small enough for one.
"""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

import numpy as np

from cluesat.counting.deals import Deals, Fitting
from cluesat.counting.estimate import Estimate, check_envelopes_are_few
from cluesat.counting.exact import Layers, envelope_weights
from cluesat.deduction.layout import View
from cluesat.kernels import switch
from cluesat.model.limits import (
    ESTIMATE_STEPS,
    LAYER_STEPS,
    MAX_PLAYERS,
    POSITION_STEPS,
    ROUGH_STEPS,
    Budget,
    OverBudget,
)
from cluesat.model.stream import many_below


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


def sample_of_deals(view: View, limit: int, random: Random) -> Deals:
    """Return every deal once if there are at most `limit`, and otherwise draw that many."""
    if switch.are_on() and (deals := _sampled_by_kernel(view, limit, random)) is not None:
        return deals
    fitting = deals_to_draw(view)
    if isinstance(fitting, Layers):
        return fitting.of_ranks(_ranks(fitting.count, limit, random))
    return fitting.sample(limit, random)


def _ranks(count: int, limit: int, random: Random) -> Sequence[int]:
    return range(count) if count <= limit else many_below(count, limit, random)


def _sampled_by_kernel(view: View, limit: int, random: Random) -> Deals | None:
    """Do the same with the compiled count, or return None if that does not cover the position."""
    from cluesat.kernels.counts import MOST_NEEDS, PATHS, count_deals, deals_of_ranks

    layout = view.layout
    is_plain = not (layout.table.house_rules or layout.unsized) and len(layout.hands) <= MAX_PLAYERS
    are_clues = all(layout.in_one_column(need) and not need & layout.envelope for need in view.needs)
    if not (is_plain and are_clues and len(view.needs) <= MOST_NEEDS):
        return None
    book, paths = kernel_notebook(view), np.empty(1, PATHS)[0]
    if not (count := count_deals(book, paths)):
        return None
    ranks = np.array(_ranks(count, limit, random), np.int64)
    places = np.empty((layout.width, len(ranks)), np.int8)
    deals_of_ranks(book, paths, ranks, places)
    return places.T


def kernel_notebook(view: View) -> np.void:
    """Write a view's marks and clues as the kernels keep them."""
    from cluesat.kernels.compiling import card_sets
    from cluesat.kernels.rules import NOTEBOOK

    hands, holders = view.layout.hands, view.layout.holders
    book: np.void = np.zeros(1, NOTEBOOK)[0]
    book["hands"] = len(hands)
    book["sizes"][: len(holders)] = [holder.most for holder in holders]
    for field, cells in ("yes", view.yes), ("possible", view.yes | view.unknown):
        book[field][: len(holders)] = card_sets([(cells & holder.cells) >> holder.shift for holder in holders])
    for at, hand in enumerate(hands):
        if clues := [need >> hand.shift for need in view.needs if need & hand.cells]:
            book["clue_counts"][at] = len(clues)
            book["clues"][at, : len(clues)] = card_sets(clues)
    return book
