"""Several independent runs pooled into one estimate. Their spread gives its margins."""

import copy
from collections import defaultdict
from functools import cached_property
from hashlib import sha256
from math import expm1, log, sqrt
from random import Random

import numpy as np

from cluesat.counting.candidates import allowed_envelopes, possible_envelopes
from cluesat.counting.deals import CardSets, Deals, Floats, envelope_sets
from cluesat.counting.estimate.guide import Guide
from cluesat.counting.estimate.particles import Run, one_run, steps_a_deal
from cluesat.counting.fitting import Fitting
from cluesat.deduction.view import View
from cluesat.errors import ClueError
from cluesat.model.bits import members
from cluesat.model.budget import Budget

RUNS = 16
FEWEST_DEALS, MOST_DEALS = 64, 16_000
"""In one run."""
COUNT_ERRORS = 2.6
"""The margin of the count, in standard errors. Student's t would be 2.13, which leaves nothing for skewed runs."""
CHANCE_ERRORS = 3.4
"""The margin that holds for all chances at once, in the largest of their standard errors."""
SLIVER = 1e-6
"""Of every chance, this much is spread evenly, so that what is possible is never put at 0, nor what is open at 1."""


class Estimate(Fitting):
    """The runs are seeded by the position: it always gives the same estimate, and no two positions err alike."""

    def __init__(self, view: View, steps: float) -> None:
        self.layout = view.layout
        self.exact = False
        self._view = view
        self._steps = steps
        self._allowed = allowed_envelopes(view)
        guide = Guide(view, self._allowed, steps / 2)
        size = int(np.clip(steps / (RUNS * steps_a_deal(guide)), FEWEST_DEALS, MOST_DEALS))
        generator = np.random.default_rng(_seed_of(view))
        self._runs = runs = [one_run(view, guide, size, generator) for _ in range(RUNS)]
        self.steps_taken = 2 * steps + 2 * guide.nodes + 1000 * len(guide.steps)
        """Roughly, with the guide and the envelopes."""
        counts = np.array([run.total for run in runs])
        if not counts.any():
            raise ClueError("the clues of this game are too tangled to count or to sample. Its marks are still exact")
        self._count = float(counts.mean())
        self._weights = counts / self._count
        self._deals = np.concatenate([run.deals for run in runs])
        self._shares = np.concatenate(
            [run.shares * weight / RUNS for run, weight in zip(runs, self._weights, strict=True)]
        )

        self.count_error = self._count_margin(counts)
        alike = _alike_cards(view)
        chances, errors = self._pooled(np.array([alike @ self._cells(run) for run in runs]))
        self._chances = self._kept_open(chances)
        self.error = self._margin(errors)

    @property
    def chances(self) -> Floats:
        return self._chances

    @property
    def count(self) -> int:
        return max(1, round(self._count))

    def _count_margin(self, counts: Floats) -> float:
        """By Cox's interval for the mean of a log-normal law: where runs differ widely, most fall short."""
        logs = np.log(counts[counts > 0])
        spread = max(log(1 + float(self._weights.var(ddof=1))), float(logs.var()))
        standard_error = sqrt(spread / RUNS + spread**2 / (2 * (RUNS - 1)))
        rounding = 1e-9 + 0.5 / self._count
        return expm1(COUNT_ERRORS * standard_error) + rounding

    def _cells(self, run: Run) -> Floats:
        return np.array([np.bincount(places, run.shares, len(self.layout.shifts)) for places in run.deals.T])

    def _pooled(self, by_run: Floats) -> tuple[Floats, Floats]:
        """The mean of some shares, with each run weighted by its count, and their standard errors."""
        weights = self._weights.reshape(-1, *[1] * (by_run.ndim - 1))
        mean = (weights * by_run).mean(axis=0)
        return mean, (weights * (by_run - mean)).std(axis=0, ddof=1) / sqrt(RUNS)

    def _margin(self, errors: Floats) -> float:
        """If a few runs have nearly all the weight, then their agreeing with the mean says little."""
        runs_that_count = RUNS / float((self._weights**2).mean())
        widening = sqrt((RUNS - 1) / RUNS * runs_that_count / max(runs_that_count - 1, 1e-9))
        return 1.0 if runs_that_count < 1.01 else min(1.0, CHANCE_ERRORS * widening * float(errors.max()) + SLIVER)

    def _kept_open(self, chances: Floats) -> Floats:
        possible = np.zeros_like(chances)
        for card, place in self.layout.numbers(self._view.yes | self._view.unknown):
            possible[card, place] = 1
        mixed = (1 - SLIVER) * chances + SLIVER * possible / possible.sum(axis=1, keepdims=True)
        rows_of_one: Floats = mixed / mixed.sum(axis=1, keepdims=True)
        return rows_of_one

    @cached_property
    def envelopes(self) -> tuple[dict[int, float], float]:
        """The share of every possible envelope, given as a set of cards, and the margin of those shares."""
        possible = possible_envelopes(self._view, self._allowed, self._deals, Budget(self._steps))
        found = [np.searchsorted(possible, envelope_sets(run.deals, self.layout)) for run in self._runs]
        by_run = [np.bincount(at, run.shares, len(possible)) for at, run in zip(found, self._runs, strict=True)]
        seen, errors = self._pooled(np.array(by_run, float))
        # Among thousands, the one that was met most often was mostly lucky. So the shares lean toward those that the
        # single cards' chances imply, by as much of the gap between the two as noise can explain.
        implied = _implied(possible, self.chances[:, -1])
        gap = float(((seen - implied) ** 2).sum())
        leaning = float(np.clip((errors**2).sum() / (gap or 1), SLIVER, 1))
        shares = (1 - leaning) * seen + leaning * implied
        margin = max(self._margin(errors), float(np.abs(shares - seen).max()))
        return dict(zip(possible.tolist(), shares.tolist(), strict=True)), margin

    def tilted(self, tilt: Floats) -> "Estimate":
        logs = np.log(tilt)[np.arange(self.layout.width), self._deals].sum(axis=1)
        twin = copy.copy(self)
        twin._shares = self._shares * np.exp(logs - logs.max())
        return twin

    def _drawn(self, count: int, random: Random) -> Deals:
        generator = np.random.default_rng(random.getrandbits(64))
        return self._deals[generator.choice(len(self._deals), count, p=self._shares / self._shares.sum())]


def _seed_of(view: View) -> int:
    sizes = [len(cards) for cards in view.layout.table.deck.categories]
    position = sizes, view.layout.table.bounds, view.yes, view.no, sorted(view.needs)
    return int.from_bytes(sha256(repr(position).encode()).digest(), "big")


def _alike_cards(view: View) -> Floats:
    """A matrix that averages over cards which nothing tells apart, since their true chances are equal."""
    layout = view.layout
    deck = layout.table.deck
    mentions: list[list[int]] = [[] for _ in deck.cards]
    for number, need in enumerate(view.needs):
        for card in members(layout.cards_in(need)):
            mentions[card].append(number)
    groups = defaultdict(list)
    for card, name in enumerate(deck.cards):
        crosses = (view.no >> card) & layout.spread
        groups[deck.category[name], crosses, tuple(mentions[card])].append(card)
    matrix = np.zeros((layout.width, layout.width))
    for cards in groups.values():
        matrix[np.ix_(cards, cards)] = 1 / len(cards)
    return matrix


def _implied(envelopes: CardSets, chances: Floats) -> Floats:
    """The most even shares of some envelopes that give each card its chance, by iterative proportional fitting."""
    cards = np.array([list(members(envelope)) for envelope in envelopes.tolist()])
    shares = np.ones(len(envelopes))
    for _ in range(20):
        for category in cards.T:
            shares *= chances[category] / np.bincount(category, shares)[category]
    whole: Floats = shares / shares.sum()
    return whole
