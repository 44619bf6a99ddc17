"""One run of sequential Monte Carlo: many deals are made side by side, and the hopeless give way to the promising."""

from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import CardSets, Deals, Floats, Indices, as_array
from cluesat.counting.estimate.guide import DEAD, TINY, Guide, Step
from cluesat.deduction.view import View

CLUES_AT_ONCE = 64


class Run(NamedTuple):
    total: float
    """An unbiased estimate of how many deals fit. It is 0 if every deal of the run came to a dead end."""
    deals: Deals
    shares: Floats
    """The part of all fitting deals that each of these stands for."""


class _Crowd:
    """Half-made deals, a column each."""

    def __init__(self, view: View, guide: Guide, size: int, generator: np.random.Generator) -> None:
        self.guide = guide
        self.generator = generator
        self.places = as_array([view.yes], view.layout).T.repeat(size, axis=1)
        self.nodes = guide.start[:, None].repeat(size, axis=1)
        self.held = np.zeros(self.nodes.shape, np.uint64)
        self.shares = np.full(size, 1 / size)

    def deal(self, step: Step) -> float:
        """Place one card in every deal, and return by how much their promise has grown."""
        guide = self.guide
        nodes = self.nodes[step.places]
        taking, skipping = guide.taking.take(nodes), guide.skipping.take(nodes)
        musts = {option: self._unmet(step.places[option], clues) for option, clues in step.last_chances}
        for option, must in musts.items():
            taking[option, must] /= TINY
            skipping[option, must] *= TINY
        for show in step.last_shows:
            is_unmet = ((self.held & show[:, None]) == 0).all(axis=0)
            would_miss = (show[step.places] & np.uint64(1 << step.card)) == 0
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
        """The deals in which the place holds no card of one of the clues."""
        unmet = np.zeros(len(self.shares), bool)
        for start in range(0, len(clues), CLUES_AT_ONCE):
            some = clues[start : start + CLUES_AT_ONCE, None]
            unmet |= ((self.held[place] & some) == 0).any(axis=0)
        return np.flatnonzero(unmet)

    def even_out(self) -> None:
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
    crowd = _Crowd(view, guide, size, generator)
    log_count = guide.promise
    for step in guide.steps:
        crowd.even_out()
        growth = crowd.deal(step)
        if not growth:
            return Run(0.0, crowd.places.T[:0], crowd.shares[:0])
        log_count += np.log(growth)
    alive = crowd.shares > 0
    return Run(float(np.exp(log_count)), crowd.places.T[alive], crowd.shares[alive])


def steps_a_deal(guide: Guide) -> float:
    """The work that one more deal adds to a run."""
    options = sum(len(step.places) for step in guide.steps)
    clues = sum(len(clues) for step in guide.steps for _, clues in step.last_chances)
    clues += sum(len(show) for step in guide.steps for show in step.last_shows)
    return 0.01 * options + 0.04 * len(guide.steps) + 0.002 * clues
