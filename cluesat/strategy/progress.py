"""Which suggestions are sure to add a mark, and which have failed to."""

import numpy as np
from numpy.typing import NDArray

from cluesat.counting.deals import Indices
from cluesat.deduction.grid import Grid
from cluesat.deduction.notebook import Notebook, engine_of
from cluesat.model.deck import Deck, Trio
from cluesat.model.events import Suggestion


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


def fruitless(notebook: Notebook) -> list[Trio]:
    """The owner's questions that taught nothing. Players repeat a card, so they would teach nothing again."""
    steps = engine_of(notebook).steps_by_turn
    return [
        event.cards
        for turn, event in enumerate(notebook.events, 1)
        if steps[turn] == steps[turn - 1] and isinstance(event, Suggestion) and event.by == notebook.me
    ]


def among(suggestions: Indices, trios: list[Trio], deck: Deck) -> NDArray[np.bool_]:
    """Which of the suggestions are one of these."""
    found = np.zeros(len(suggestions), bool)
    for trio in set(trios):
        found |= (suggestions == [deck.index[card] for card in trio]).all(axis=1)
    return found
