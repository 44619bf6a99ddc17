"""Which suggestions are sure to add a mark, whatever the deal."""

import numpy as np

from cluesat.counting.deals import Indices
from cluesat.deduction.grid import Grid


def promise(grid: Grid, asker: str, suggestions: Indices) -> Indices:
    """A rank for each suggestion, to choose among those that a sample of deals leaves level.

    It is 0 if an answer could teach nothing: a player is known to hold one of the cards, or none could hold
    any. Otherwise it is higher for each card that may still be the envelope's, and then for any open card.
    """
    layout = grid.layout
    others = sum(layout.hands[layout.table.index[player]].cells for player in layout.table.after(asker))
    known = layout.cards_in(grid.yes & others)
    open_cards = layout.cards_in(grid.unknown & others)
    candidates = open_cards & grid.unknown >> layout.envelope_shift
    worth = np.array(
        [-99 if known >> c & 1 else (open_cards >> c & 1) + 3 * (candidates >> c & 1) for c in range(layout.width)]
    )
    ranks: Indices = np.maximum(worth[suggestions].sum(axis=1), 0)
    return ranks
