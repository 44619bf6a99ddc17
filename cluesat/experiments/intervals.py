"""95% confidence intervals from running sums.

The games of one deal are correlated, so each deal is one observation. The sums are integers, so the order in which the
games arrive cannot change a figure. `Sums.interval` suits a number of deals that was fixed in advance, and
`Sums.sequence` a run that stops on what it sees.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import sqrt
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Interval = tuple[float, float]

RISK = 0.05
"""The chance that an interval misses the truth."""
MIXTURE_DEALS = 10
"""The precision of a confidence sequence's mixture, in deals. The sequence is tightest at about ten times as many."""

Z = 1.959963984540054
_FEW_DEGREES = {1: 12.706205, 2: 4.302653, 3: 3.182446, 4: 2.776445}


def student(degrees: int) -> float:
    """Return the 97.5% point of Student's t to three decimals, from its expansion in powers of 1/degrees."""
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return _FEW_DEGREES.get(degrees) or sum(term / degrees**power for power, term in enumerate(terms))


def is_clear_of_zero(interval: Interval) -> bool:
    low, high = interval
    return not low <= 0 <= high


def wilson(share: float, trials: float, t: float = Z) -> Interval:
    """Return Wilson's interval for a share of independent trials. It is `t` standard errors wide on each side."""
    margin = t * sqrt(share * (1 - share) / trials + (t / trials / 2) ** 2)
    centre, scale = share + t * t / trials / 2, 1 + t * t / trials
    return max(0.0, min(share, (centre - margin) / scale)), min(1.0, max(share, (centre + margin) / scale))


@dataclass
class Sums:
    """The running sums of a quantity that is observed once a deal, as its total over that deal's `games`."""

    games: int = 1
    deals: int = 0
    total: int = 0
    squares: int = 0

    @classmethod
    def of(cls, values: Iterable[int], games: int = 1) -> "Sums":
        sums = cls(games)
        for value in values:
            sums.add(value)
        return sums

    def add_all(self, values: "NDArray[np.int64]") -> None:
        self.deals += len(values)
        self.total += int(values.sum())
        self.squares += int(values @ values)

    def add(self, value: int) -> None:
        self.deals += 1
        self.total += value
        self.squares += value * value

    @property
    def mean(self) -> float:
        """The mean for one game."""
        return self.total / (self.deals * self.games)

    @property
    def variance(self) -> float:
        """The variance of the mean."""
        spread = self.deals * self.squares - self.total**2
        return spread / (self.deals**2 * (self.deals - 1) * self.games**2)

    def interval(self, low: float, high: float) -> Interval:
        """Return Student's interval for the mean, clipped to `low` and `high`. One deal gives that whole range."""
        if self.deals < 2:
            return float(low), float(high)
        least = 1 / (self.deals * self.games) ** 2  # Deals that all agree count as if one had differed by 1.
        margin = student(self.deals - 1) * sqrt(max(least, self.variance))
        return max(float(low), self.mean - margin), min(float(high), self.mean + margin)

    def sequence(self, low: float, high: float, risk: float, surprise: float) -> Interval:
        """Return the current interval of a confidence sequence for the mean, clipped to `low` and `high`.

        The chance that the sequence ever misses the mean is `risk`, however often it is looked at. It is the normal
        mixture for an unknown variance, which inverts a sequential t-test.

        That test trusts the spread that it has seen, which is too small while a rare, large value has yet to turn up.
        So the spread is taken as if one more deal had been off by `surprise` in each of its games.
        """
        weight = self.deals + MIXTURE_DEALS
        threshold = (risk**2 * MIXTURE_DEALS / weight) ** (1 / self.deals)
        slack = weight * threshold - MIXTURE_DEALS
        if slack <= 0:
            return float(low), float(high)
        seen = (self.deals * self.squares - self.total**2) / (self.deals * self.games**2)
        variance = (seen + surprise**2) / self.deals
        margin = sqrt(variance * weight * (1 - threshold) / slack)
        return max(float(low), self.mean - margin), min(float(high), self.mean + margin)

    def share_interval(self) -> Interval:
        """Return a Wilson interval for a rate. A deal's games are correlated, so it uses the effective sample size."""
        if self.deals < 2:
            return 0.0, 1.0
        share = self.mean
        games = share * (1 - share) / self.variance if self.variance else self.deals * self.games
        return wilson(share, games, student(self.deals - 1))

    def share_of(self, whole: "Sums", products: int) -> tuple[float, Interval]:
        """Return this total as a share of `whole`, with an interval by the delta method.

        `products` is the sum, over the deals, of this quantity times the other.
        """
        share = self.total / max(1, whole.total)
        if self.deals < 2 or not whole.total:
            return share, (0.0, 1.0)
        spread = max(0.0, self.squares - 2 * share * products + share**2 * whole.squares)
        margin = student(self.deals - 1) * sqrt(spread * self.deals / (self.deals - 1)) / whole.total
        return share, (max(0.0, share - margin), min(1.0, share + margin))
