"""What an exact count and an estimate both offer."""

from abc import ABC, abstractmethod
from random import Random

from cluesat.counting.deals import Deals, Floats
from cluesat.deduction.layout import Layout
from cluesat.errors import InputError
from cluesat.model.arguments import Whole, described, whole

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
        """By card and place."""

    def draw(self, count: Whole, random: Random) -> Deals:
        """Independent deals, which are exactly uniform if the count is exact."""
        return self._drawn(whole(count, "count", 0, MOST_DRAWN), _generator(random))

    def sample(self, limit: Whole, random: Random) -> Deals:
        """Every deal once if there are at most `limit`, and otherwise that many drawn."""
        return self._sampled(whole(limit, "limit", 0, MOST_DRAWN), _generator(random))

    @abstractmethod
    def tilted(self, tilt: Floats) -> "Fitting":
        """The same deals to draw from, each weighted by the product of `tilt[card, place]` over its open cards."""

    @abstractmethod
    def _drawn(self, count: int, random: Random) -> Deals: ...

    def _sampled(self, limit: int, random: Random) -> Deals:
        return self._drawn(limit, random)


def _generator(random: object) -> Random:
    if not isinstance(random, Random):
        raise InputError(f"deals are drawn with a random.Random, not {described(random)}")
    return random
