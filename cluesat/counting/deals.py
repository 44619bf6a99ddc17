"""Arrays of deals, and what an exact count and an estimate both offer.

An array has a row for each deal and a column for each card. Each entry is the number of the card's place.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

import numpy as np
from numpy.typing import NDArray

from cluesat.deduction.facts import Condition
from cluesat.deduction.layout import Layout
from cluesat.errors import InputError
from cluesat.model.arguments import Whole, described, whole

Deals = NDArray[np.int8]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
CardSets = NDArray[np.uint64]
"""Sets of cards, with one bit for each card."""


def as_array(deals: Sequence[int], layout: Layout) -> Deals:
    """Turn deals that are bitmasks of cells into an array."""
    length = -(-layout.size // 8)
    raw = np.frombuffer(b"".join(deal.to_bytes(length, "little") for deal in deals), np.uint8)
    cells = np.unpackbits(raw.reshape(len(deals), length), axis=1, count=layout.size, bitorder="little")
    places: Deals = cells.reshape(len(deals), -1, layout.width).argmax(axis=1).astype(np.int8)
    return places


def envelope_cards(deals: Deals, layout: Layout) -> Indices:
    """Return the cards in each deal's envelope."""
    return np.nonzero(deals == len(layout.shifts) - 1)[1].reshape(-1, len(layout.slots))


def envelope_sets(deals: Deals, layout: Layout) -> CardSets:
    sets: CardSets = (np.uint64(1) << envelope_cards(deals, layout).astype(np.uint64)).sum(axis=1)
    return sets


def envelope_numbers(deals: Deals, layout: Layout) -> Indices:
    """Number the distinct envelopes from 0 up, and return the number of each deal's."""
    codes = envelope_cards(deals, layout) @ layout.width ** np.arange(len(layout.slots))[::-1]
    return np.unique(codes, return_inverse=True)[1]


def count_meeting(condition: Condition, deals: Deals, layout: Layout) -> int:
    """Count the deals that meet a condition."""
    by_card = np.ascontiguousarray(deals.T)

    def meet(part: Condition) -> NDArray[np.bool_]:
        join = np.logical_and if part.needs_all else np.logical_or
        met = np.full(len(deals), part.needs_all)
        for card, place in layout.numbers(part.holds):
            met = join(met, by_card[card] == place)
        for card, place in layout.numbers(part.lacks):
            met = join(met, by_card[card] != place)
        for inner in part.parts:
            met = join(met, meet(inner))
        return met

    return int(meet(condition).sum())


# What an exact count and an estimate both offer


MOST_DRAWN = 10_000_000


class Fitting(ABC):
    """The deals that fit a position."""

    layout: Layout
    exact: bool
    error = 0.0
    count_error = 0.0

    @property
    @abstractmethod
    def count(self) -> int: ...

    @property
    @abstractmethod
    def chances(self) -> Floats:
        """The chance of each cell, indexed by card and place."""

    def draw(self, count: Whole, random: Random) -> Deals:
        """Draw `count` independent deals, which are exactly uniform if the count is exact.

        The array has a row for each deal. A row gives, for each card in the deck's order, the index of its place.
        """
        return self._drawn(whole(count, "count", 0, MOST_DRAWN), _generator(random))

    def sample(self, limit: Whole, random: Random) -> Deals:
        """Return every deal once if there are at most `limit`, and otherwise draw that many."""
        return self._sampled(whole(limit, "limit", 0, MOST_DRAWN), _generator(random))

    @abstractmethod
    def tilted(self, tilt: Floats) -> "Fitting":
        """Return the same deals, each weighted by the product of `tilt[card, place]` over its open cards."""

    @abstractmethod
    def _drawn(self, count: int, random: Random) -> Deals: ...

    def _sampled(self, limit: int, random: Random) -> Deals:
        return self._drawn(limit, random)


def _generator(random: object) -> Random:
    if not isinstance(random, Random):
        raise InputError(f"deals are drawn with a random.Random, not {described(random)}")
    return random
