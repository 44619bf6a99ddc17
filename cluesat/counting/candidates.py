"""The envelopes that a position allows."""

from contextlib import suppress
from itertools import product

import numpy as np

from cluesat.counting.deals import CardSets, Deals, envelope_sets
from cluesat.deduction.grid import Grid
from cluesat.deduction.sat.backbone import Backbone
from cluesat.deduction.view import View
from cluesat.model.bits import members, singles
from cluesat.model.budget import Budget, OverBudget

MOST_SWAPPED = 20_000


def allowed_envelopes(view: View) -> CardSets:
    """In rising order, those that the envelope's own marks, clues and wrong accusations allow. The hands may not."""
    layout = view.layout
    categories = [list(singles((slot.cells & ~view.no) >> slot.shift)) for slot in layout.slots]
    envelopes = np.array(sorted(map(sum, product(*categories))), np.uint64)
    for need in set(view.needs):
        if need & layout.envelope:
            envelopes = envelopes[(envelopes & np.uint64(need >> layout.envelope_shift)) != 0]
    return envelopes


def possible_envelopes(view: View, allowed: CardSets, deals: Deals, budget: Budget) -> CardSets:
    """Those of the allowed envelopes that some fitting deal has, starting from a few such deals.

    If the budget ends before each has been tried, the rest are kept, so that none that is possible is left out.
    """
    layout = view.layout
    some = deals[:: 1 + len(deals) // MOST_SWAPPED]
    doubtful = np.setdiff1d(allowed, np.union1d(envelope_sets(deals, layout), _one_swap_away(view, some)))
    grid = Grid.from_view(view)
    grid.budget = budget
    backbone = Backbone(layout)
    impossible = []
    with suppress(OverBudget):
        for cards in doubtful.tolist():
            if not backbone.find(grid, cards << layout.envelope_shift):
                impossible.append(cards)
    return np.setdiff1d(allowed, np.array(impossible, np.uint64))


def _one_swap_away(view: View, deals: Deals) -> CardSets:
    """The envelopes that a hand can make by trading a card which none of its clues needs for the envelope's own."""
    layout = view.layout
    bits = np.uint64(1) << np.arange(layout.width, dtype=np.uint64)
    held = [(deals == place) @ bits for place in range(len(layout.shifts))]
    needed = np.zeros(len(deals), np.uint64)
    for need in view.needs:
        if not need & layout.envelope:
            meeting = np.zeros(len(deals), np.uint64)
            for cells in layout.by_column(need):
                place = (cells.bit_length() - 1) // layout.width
                meeting |= held[place] & np.uint64(cells >> layout.shifts[place])
            needed |= np.where(np.bitwise_count(meeting) == 1, meeting, 0)
    may_hold = np.array([(view.unknown >> shift) & layout.cards for shift in layout.shifts], np.uint64)
    envelopes = held[-1]
    found = [envelopes]
    for slot in layout.slots:
        given = envelopes & np.uint64(slot.cells >> slot.shift)
        for card in members((slot.cells & view.unknown) >> slot.shift):
            can_trade = ((may_hold[deals[:, card]] & given) != 0) & ((needed & bits[card]) == 0)
            found.append(((envelopes ^ given) | bits[card])[can_trade])
    return np.unique(np.concatenate(found))
