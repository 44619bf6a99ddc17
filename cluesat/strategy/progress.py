"""Which suggestions are sure to add a mark."""

from collections.abc import Collection

import numpy as np

from cluesat.counting.deals import Indices
from cluesat.deduction.view import View
from cluesat.model.play import answering_order

TEACHES_NOTHING = -99
OPEN_CARD, CANDIDATE = 1, 4


def promise(view: View, asker: str, suggestions: Indices, gone: Collection[str] = ()) -> Indices:
    """A rank for each suggestion, to choose among those that a sample of deals leaves level.

    It is 0 if an answer could teach nothing: a player is known to hold one of the cards, or none could hold
    any. Otherwise it is higher for each card that may still be the envelope's, and then for any open card.
    """
    table = view.layout.table
    others = sum(view.column(player) for player in answering_order(table, asker, gone))

    def worth(row: int) -> int:
        if row & others & view.yes:
            return TEACHES_NOTHING
        if not row & others & view.unknown:
            return 0
        return CANDIDATE if row & view.layout.envelope & view.unknown else OPEN_CARD

    worths = np.array([worth(row) for row in view.layout.rows.values()])
    ranks: Indices = np.maximum(worths[suggestions].sum(axis=1), 0)
    return ranks
