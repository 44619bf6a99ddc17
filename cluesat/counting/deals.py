"""Many deals as one array: a row a deal, a column a card, and in it the number of the card's place."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cluesat.deduction.layout import Layout

Deals = NDArray[np.int8]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
CardSets = NDArray[np.uint64]
"""A bit a card."""


def as_array(deals: Sequence[int], layout: Layout) -> Deals:
    """From sets of cells."""
    length = -(-layout.size // 8)
    raw = np.frombuffer(b"".join(deal.to_bytes(length, "little") for deal in deals), np.uint8)
    cells = np.unpackbits(raw.reshape(len(deals), length), axis=1, count=layout.size, bitorder="little")
    places: Deals = cells.reshape(len(deals), -1, layout.width).argmax(axis=1).astype(np.int8)
    return places


def envelope_cards(deals: Deals, layout: Layout) -> Indices:
    """The three cards in each deal's envelope."""
    return np.nonzero(deals == len(layout.shifts) - 1)[1].reshape(-1, 3)


def envelope_sets(deals: Deals, layout: Layout) -> CardSets:
    sets: CardSets = (np.uint64(1) << envelope_cards(deals, layout).astype(np.uint64)).sum(axis=1)
    return sets


def envelope_numbers(deals: Deals, layout: Layout) -> Indices:
    """Each deal's envelope as a number from 0 up, with no gaps."""
    codes = envelope_cards(deals, layout) @ np.array([layout.width**2, layout.width, 1])
    return np.unique(codes, return_inverse=True)[1]
