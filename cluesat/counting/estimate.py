"""An estimate of the deals that fit, for positions that are too large to count exactly.

It is sequential Monte Carlo. A run builds many deals side by side, as particles, card by card as `guide.py` steers it,
and resamples them when their weights grow uneven. `Estimate` pools several independent runs, whose spread gives its
margins.
"""

import copy
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from itertools import product
from math import expm1, log, prod, sqrt
from random import Random
from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import CardSets, Deals, Fitting, Floats, Indices, as_array, envelope_sets
from cluesat.counting.guide import DEAD, TINY, Guide, Placement
from cluesat.deduction.backbone import Backbone
from cluesat.deduction.grid import Grid
from cluesat.deduction.layout import View
from cluesat.errors import ClueError
from cluesat.model.cards import members, singles
from cluesat.model.limits import MAX_LISTED, Budget, OverBudget, TooHard

# The envelopes that a position allows


MOST_SWAPPED = 20_000


def open_envelopes(view: View) -> int:
    """Count the envelopes in which no card is crossed out."""
    return prod((slot.cells & ~view.no).bit_count() for slot in view.layout.slots)


def check_envelopes_are_few(view: View) -> None:
    """Refuse a position with more envelopes than can be listed. It takes four categories or more to have so many."""
    if (count := open_envelopes(view)) > MAX_LISTED:
        raise TooHard(f"{count:,} envelopes are still open, and odds and advice need {MAX_LISTED:,} or fewer")


def allowed_envelopes(view: View) -> CardSets:
    """Return, sorted, the envelopes that the envelope's own marks and clauses allow. The hands may rule out more."""
    check_envelopes_are_few(view)
    layout = view.layout
    categories = [list(singles((slot.cells & ~view.no) >> slot.shift)) for slot in layout.slots]
    envelopes = np.array(sorted(map(sum, product(*categories))), np.uint64)
    for need in set(view.needs):
        if not need & ~layout.envelope:
            envelopes = envelopes[(envelopes & np.uint64(need >> layout.envelope_shift)) != 0]
    return envelopes


def possible_envelopes(view: View, allowed: CardSets, deals: Deals, budget: Budget) -> CardSets:
    """Return the allowed envelopes that some fitting deal has, starting from a few such deals.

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
    """Return the envelopes that arise when a hand trades a card which none of its clues needs for the envelope's."""
    layout = view.layout
    bits = np.uint64(1) << np.arange(layout.width, dtype=np.uint64)
    held = [(deals == place) @ bits for place in range(len(layout.shifts))]
    needed = np.zeros(len(deals), np.uint64)
    for need in view.needs:
        if need & ~layout.envelope:
            meeting = np.zeros(len(deals), np.uint64)
            for cells in layout.by_column(need):
                place = (cells.bit_length() - 1) // layout.width
                meeting |= held[place] & np.uint64(cells >> layout.shifts[place])
            # A trade moves two cards, and both may count toward a clause that is also about the envelope.
            needed |= meeting if need & layout.envelope else np.where(np.bitwise_count(meeting) == 1, meeting, 0)
    may_hold = np.array([(view.unknown >> shift) & layout.cards for shift in layout.shifts], np.uint64)
    envelopes = held[-1]
    found = [envelopes]
    for slot in layout.slots:
        given = envelopes & np.uint64(slot.cells >> slot.shift)
        for card in members((slot.cells & view.unknown) >> slot.shift):
            can_trade = ((may_hold[deals[:, card]] & given) != 0) & ((needed & (given | bits[card])) == 0)
            found.append(((envelopes ^ given) | bits[card])[can_trade])
    return np.unique(np.concatenate(found))


# One run of sequential Monte Carlo


CLUES_AT_ONCE = 64


class Run(NamedTuple):
    total: float
    """An unbiased estimate of how many deals fit. It is 0 if every deal of the run came to a dead end."""
    deals: Deals
    shares: Floats
    """The part of all fitting deals that each of these stands for."""


class _Particles:
    """Partial deals with their weights. Each deal is a column of the arrays."""

    def __init__(self, view: View, guide: Guide, size: int, generator: np.random.Generator) -> None:
        self.guide = guide
        self.generator = generator
        self.places = as_array([view.yes], view.layout).T.repeat(size, axis=1)
        self.nodes = guide.start[:, None].repeat(size, axis=1)
        self.held = np.zeros(self.nodes.shape, np.uint64)
        self.shares = np.full(size, 1 / size)

    def deal(self, step: Placement) -> float:
        """Place one card in every deal, and return by how much their promise has grown."""
        guide = self.guide
        nodes = self.nodes[step.places]
        taking, skipping = guide.taking.take(nodes), guide.skipping.take(nodes)
        musts = {option: self._unmet(step.places[option], clues) for option, clues in step.last_chances}
        for option, must in musts.items():
            taking[option, must] /= TINY
            skipping[option, must] *= TINY
        for clause in step.last_wide:
            is_unmet = ((self.held & clause[:, None]) == 0).all(axis=0)
            would_miss = (clause[step.places] & np.uint64(1 << step.card)) == 0
            taking[np.ix_(would_miss, is_unmet)] = 0
        so_far = taking.cumsum(axis=0)
        total = so_far[-1]
        choice = (so_far[:-1] <= self.generator.random(len(total)) * total).sum(axis=0)

        each = np.arange(len(choice))
        after = guide.skip.take(nodes)
        for option, must in musts.items():
            after[option, must] = DEAD
        after[choice, each] = guide.take.take(nodes[choice, each])
        self.nodes[step.places] = after
        self.places[step.card] = step.places[choice]
        self.held[step.places[choice], each] |= np.uint64(1 << step.card)

        self.shares *= np.where((after == DEAD).any(axis=0), 0, total * skipping.prod(axis=0))
        growth = float(self.shares.sum())
        self.shares /= growth or 1
        return growth

    def _unmet(self, place: int, clues: CardSets) -> Indices:
        """Return the deals in which the place holds no card of one of the clues."""
        unmet = np.zeros(len(self.shares), bool)
        for start in range(0, len(clues), CLUES_AT_ONCE):
            some = clues[start : start + CLUES_AT_ONCE, None]
            unmet |= ((self.held[place] & some) == 0).any(axis=0)
        return np.flatnonzero(unmet)

    def resample(self) -> None:
        """Once a few deals have most of the weight, copy each in proportion to its own."""
        size = len(self.shares)
        if 1 / (self.shares @ self.shares) > size / 2:
            return
        so_far = self.shares.cumsum()
        points = (np.arange(size) + self.generator.random()) / size * so_far[-1]
        kept = np.searchsorted(so_far, points, side="right").clip(max=np.flatnonzero(self.shares)[-1])
        self.places = self.places.take(kept, axis=1)
        self.nodes = self.nodes.take(kept, axis=1)
        self.held = self.held.take(kept, axis=1)
        self.shares = np.full(size, 1 / size)


def one_run(view: View, guide: Guide, size: int, generator: np.random.Generator) -> Run:
    """Build `size` deals card by card, and return those that did not come to a dead end."""
    particles = _Particles(view, guide, size, generator)
    log_count = guide.promise
    for step in guide.steps:
        particles.resample()
        growth = particles.deal(step)
        if not growth:
            return Run(0.0, particles.places.T[:0], particles.shares[:0])
        log_count += np.log(growth)
    alive = particles.shares > 0
    return Run(float(np.exp(log_count)), particles.places.T[alive], particles.shares[alive])


def steps_a_deal(guide: Guide) -> float:
    """Return the work that one more deal adds to a run."""
    options = sum(len(step.places) for step in guide.steps)
    clues = sum(len(clues) for step in guide.steps for _, clues in step.last_chances)
    clues += sum(len(clause) for step in guide.steps for clause in step.last_wide)
    return 0.01 * options + 0.04 * len(guide.steps) + 0.002 * clues


# Pooling the runs


RUNS = 16
FEWEST_DEALS, MOST_DEALS = 64, 16_000
"""The bounds on the number of particles in one run."""
COUNT_ERRORS = 2.6
"""The margin of the count, in standard errors. Student's t would be 2.13, which leaves nothing for skewed runs."""
CHANCE_ERRORS = 3.4
"""The margin that holds for all chances at once, in the largest of their standard errors."""
SLIVER = 1e-6
"""Of every chance, this much is spread evenly, so that what is possible is never put at 0, nor what is open at 1."""


class Estimate(Fitting):
    """Several runs, pooled. The position seeds them, so it always gives the same estimate, and no two err alike."""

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
        """A rough count of the work, including the guide and the envelopes."""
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
        """Return Cox's margin for a log-normal mean, since most runs fall short where they differ widely."""
        logs = np.log(counts[counts > 0])
        spread = max(log(1 + float(self._weights.var(ddof=1))), float(logs.var()))
        standard_error = sqrt(spread / RUNS + spread**2 / (2 * (RUNS - 1)))
        rounding = 1e-9 + 0.5 / self._count
        return expm1(COUNT_ERRORS * standard_error) + rounding

    def _cells(self, run: Run) -> Floats:
        return np.array([np.bincount(places, run.shares, len(self.layout.shifts)) for places in run.deals.T])

    def _pooled(self, by_run: Floats) -> tuple[Floats, Floats]:
        """Return the mean of some shares, with each run weighted by its count, and their standard errors."""
        weights = self._weights.reshape(-1, *[1] * (by_run.ndim - 1))
        mean = (weights * by_run).mean(axis=0)
        return mean, (weights * (by_run - mean)).std(axis=0, ddof=1) / sqrt(RUNS)

    def _margin(self, errors: Floats) -> float:
        """Return the margin of some chances. It is widened if a few runs have nearly all the weight."""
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
    """Return a matrix that averages over cards which nothing tells apart, since their true chances are equal."""
    layout = view.layout
    deck = layout.table.deck
    mentions: list[list[tuple[int, int]]] = [[] for _ in deck.cards]
    for number, need in enumerate(view.needs):
        for card in members(layout.cards_in(need)):
            mentions[card].append((number, (need >> card) & layout.spread))
    groups = defaultdict(list)
    for card, name in enumerate(deck.cards):
        crosses = (view.no >> card) & layout.spread
        groups[deck.category[name], crosses, tuple(mentions[card])].append(card)
    matrix = np.zeros((layout.width, layout.width))
    for cards in groups.values():
        matrix[np.ix_(cards, cards)] = 1 / len(cards)
    return matrix


def _implied(envelopes: CardSets, chances: Floats) -> Floats:
    """Return the most even shares that give each card its chance, by iterative proportional fitting."""
    cards = np.array([list(members(envelope)) for envelope in envelopes.tolist()])
    shares = np.ones(len(envelopes))
    for _ in range(20):
        for category in cards.T:
            shares *= chances[category] / np.bincount(category, shares)[category]
    whole: Floats = shares / shares.sum()
    return whole
