"""The layered count: open cards are placed one at a time, and half-made deals with the same future are merged."""

import copy
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.counting.deals import Deals, Floats, Indices, as_array
from cluesat.counting.fitting import Fitting
from cluesat.counting.states import Move, Scheme
from cluesat.deduction.view import View
from cluesat.model.budget import Budget, OverBudget

MAX_STATES = 250_000
"""The most states in a layer. States of more than 63 bits are slower, and get a tenth of this."""

STEPS_A_LAYER = 100

Integers = NDArray[Any]
"""int64 while the values fit, and Python's own integers past that."""


class Layer(NamedTuple):
    """One card's choices. Row i of `child` is for `places[i]`, and column j for state j."""

    move: Move
    places: list[int]
    child: Indices
    """The state of the next layer that each choice leads to; one past the last if it leads nowhere."""


class Layers(Fitting):
    """All the deals that fit a view, as paths through layers of states. It raises OverBudget if those are too many."""

    def __init__(self, view: View, budget: Budget) -> None:
        self.layout = view.layout
        self.ticks = view.yes
        self.exact = True
        self.layers: list[Layer] = []
        budget.spend(0.02 * len(view.needs) ** 2)
        scheme = Scheme(view)
        narrow = scheme.bits < 64
        steps_a_choice = 0.06 if narrow else 0.5 + scheme.bits / 1000
        states = np.array([scheme.start], np.int64 if narrow else object)
        for move in scheme.moves:
            budget.spend(steps_a_choice * len(states) * len(move.fields) + STEPS_A_LAYER)
            states, child = _advance(states, move, scheme)
            if len(states) > (MAX_STATES if narrow else MAX_STATES // 10):
                raise OverBudget
            self.layers.append(Layer(move, [field.place for field in move.fields], child))
        self.ends = len(states)
        self._tilt: Floats | None = None
        self._chances: Floats | None = None
        self._reaches: list[Floats] = []
        self.ways: list[Floats] = []
        """For each layer, the ways to finish from each of its children."""
        self.weight = self._count_back()

    def _options(self, layer: Layer, ways: Floats) -> Floats:
        """For each choice and state, the ways to finish."""
        options = ways.take(layer.child)
        return options if self._tilt is None else options * self._tilt[layer.move.card, layer.places, None]

    def _count_back(self) -> float:
        """The number of deals. It keeps the `ways`."""
        kept = []
        ways = np.ones(self.ends + 1)
        ways[-1] = 0
        for layer in reversed(self.layers):
            kept.append(ways)
            options = self._options(layer, ways)
            ways = np.zeros(options.shape[1] + 1)
            np.add.reduce(options, out=ways[:-1])
        self.ways = kept[::-1]
        return float(ways[0])

    @property
    def reaches(self) -> list[Floats]:
        """For each layer, the ways to reach each of its states. Drawing deals has no need of them."""
        if not self._reaches:
            found: list[Floats] = [np.ones(1)]
            for layer, ways in zip(self.layers, self.ways, strict=True):
                arriving = np.bincount(layer.child.ravel(), np.concatenate([found[-1]] * len(layer.child)), len(ways))
                found.append(np.asarray(arriving, float)[:-1])
            self._reaches[:] = found[:-1]  # In place, since tilted twins share them.
        return self._reaches

    @property
    def chances(self) -> Floats:
        if self._chances is None:
            cells = np.zeros((self.layout.width, len(self.layout.shifts)))
            for layer, ways, reach in zip(self.layers, self.ways, self.reaches, strict=True):
                cells[layer.move.card, layer.places] = self._options(layer, ways) @ reach
            rows = cells.sum(axis=1, keepdims=True)
            cells /= np.where(rows, rows, 1)
            for card, place in self.layout.numbers(self.ticks):
                cells[card, place] = 1
            self._chances = cells
        return self._chances

    @cached_property
    def _whole_ways(self) -> list[Integers]:
        """The same ways as whole numbers, with the total first. Floats hold them exactly only up to 2^53."""
        found = [np.append(np.ones(self.ends, np.int64), 0)]
        for layer in reversed(self.layers):
            ways = found[-1]
            if int(ways.max()) * len(layer.places) >= 2**63:
                ways = ways.astype(object)
            found.append(np.append(ways[layer.child].sum(axis=0), 0))
        return found[::-1]

    @property
    def count(self) -> int:
        return int(self._whole_ways[0][0]) if self.exact and self.weight >= 2**53 else round(self.weight)

    def tilted(self, tilt: Floats) -> "Layers":
        twin = copy.copy(self)
        twin._tilt = tilt
        twin.exact = False
        twin.weight = twin._count_back()
        twin._chances = None
        return twin

    def _sampled(self, limit: int, random: Random) -> Deals:
        if self.exact and self.count <= limit:
            return self._walk(np.arange(self.count), None)
        return self._drawn(limit, random)

    def _drawn(self, count: int, random: Random) -> Deals:
        if self.exact:
            return self._walk(drawn_ranks(self.count, count, random), None)
        return self._walk(np.zeros(count), np.random.default_rng(random.getrandbits(64)))

    def _walk(self, ranks: Integers, generator: np.random.Generator | None) -> Deals:
        """The deals with these ranks. Tilted ways are not whole, so then each choice is drawn afresh."""
        deals = as_array([self.ticks], self.layout).repeat(len(ranks), axis=0)
        state = np.zeros(len(ranks), np.intp)
        each = np.arange(len(ranks))
        all_ways: list[Integers] = self._whole_ways[1:] if self.exact and self.weight >= 2**53 else self.ways
        if all_ways is self.ways:
            ranks = ranks.astype(float)
        for layer, ways in zip(self.layers, all_ways, strict=True):
            children = layer.child.take(state, axis=1)
            options = ways.take(children).astype(ranks.dtype, copy=False)
            if self._tilt is not None:
                options *= self._tilt[layer.move.card, layer.places, None]
            ends = options.cumsum(axis=0)
            if generator:
                ranks = generator.random(len(ranks)) * ends[-1]
            choice = np.add.reduce(ends[:-1] <= ranks)
            chosen = choice * len(ranks) + each
            ranks = ranks - (ends - options).take(chosen)
            deals[:, layer.move.card] = np.array(layer.places, np.int8).take(choice)
            state = children.take(chosen)
            if ranks.dtype == object and ways.dtype != object:
                ranks = ranks.astype(np.int64)
        return deals


def drawn_ranks(deals: int, count: int, random: Random) -> Integers:
    generator = np.random.default_rng(random.getrandbits(64))
    if deals < 2**63:
        return generator.integers(deals, size=count)
    return np.array([random.randrange(deals) for _ in range(count)], object)


def _advance(states: Integers, move: Move, scheme: Scheme) -> tuple[Integers, Indices]:
    """The sorted states after one card, and which of them each choice leads to."""
    columns = [
        (1 << field.offset, ~met, field.mask, field.needs) for field, met in zip(move.fields, move.meets, strict=True)
    ]
    step, unmet, field, needs = np.array(columns, states.dtype).T[:, :, None]
    after = states - step
    after &= unmet
    alive = after & (scheme.guards | move.expiring) == scheme.guards
    if move.limits != scheme.start & scheme.rooms:
        alive &= ((move.limits | scheme.guards) - (after & scheme.rooms)) & scheme.guards == scheme.guards
    if move.expiring + 1 < 1 << len(scheme.needs):
        alive &= (after & field != 0) | (after & needs == 0)  # A full hand can meet no more clues.
    live = alive.ravel().nonzero()[0]
    found = after.take(live)
    order = found.argsort(kind="stable")  # Each row is nearly sorted already, and this sort merges runs.
    found = found.take(order)
    fresh = np.empty(len(found), bool)
    fresh[:1] = True
    np.not_equal(found[1:], found[:-1], out=fresh[1:])
    distinct = found.compress(fresh)
    child = np.empty(after.shape, np.intp)
    child.fill(len(distinct))
    fresh[:1] = False
    child.put(live.take(order), fresh.cumsum())
    return distinct, child
