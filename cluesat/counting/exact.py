"""An exact count of the deals that fit, by dynamic programming over the open cards.

The cards are placed one at a time, and partial deals with the same future are merged into one state. That gives a
layered graph, like a decision diagram, whose paths are the deals. Counting paths backward and forward gives each cell's
chance, and walking a path by its rank draws a uniform deal.

A state is one integer. It has a field for the room left in each hand and envelope slot, and a bit for each clue not yet
met. Above each field stands a guard bit, which a subtraction clears if the field runs out.
"""

import copy
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from math import prod
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.counting.deals import Deals, Fitting, Floats, Indices, as_array
from cluesat.deduction.layout import View
from cluesat.model.cards import members
from cluesat.model.limits import STEPS_A_LAYER, Budget, OverBudget

# States and transitions


class Field(NamedTuple):
    """The part of a state that belongs to one holder with open cells."""

    place: int
    cards: int
    room: int
    slack: int
    """How much room may be left at the end, which is more than 0 only if the hand's size is not known."""
    offset: int
    needs: int
    """The bits of the clues that only this holder can meet."""
    guard: int
    mask: int


class Transition(NamedTuple):
    """What placing one card does to a state."""

    card: int
    fields: list[Field]
    """Where it may go."""
    meets: list[int]
    """For each of those, the clues that it would meet."""
    expiring: int
    """The clues for which this card is the last chance."""
    limits: int
    """In each field, the most room that the later cards could still fill."""
    later: int
    """The cards still to be placed after this one."""


class Scheme:
    """The fields of the state, and the order in which the cards are placed, for one view."""

    def __init__(self, view: View) -> None:
        layout = view.layout
        self.needs = _essential(view.needs)
        self.fields: list[Field] = []
        meets: dict[int, int] = {}
        for number, need in enumerate(self.needs):
            for cell in members(need):
                meets[cell] = meets.get(cell, 0) | 1 << number
        self.bits = len(self.needs)
        self.start = (1 << self.bits) - 1
        for cells, least, most, shift in layout.holders:
            if cells & view.unknown:
                own = sum(1 << number for number, need in enumerate(self.needs) if not need & ~cells)
                room = most - (cells & view.yes).bit_count()
                cards = (cells & view.unknown) >> shift
                guard = 1 << (self.bits + room.bit_length())
                mask = guard - (1 << self.bits)
                self.fields.append(Field(shift // layout.width, cards, room, most - least, self.bits, own, guard, mask))
                self.start |= room << self.bits
                self.bits += room.bit_length() + 1
        self.guards = sum(field.guard for field in self.fields)
        self.rooms = sum(field.mask for field in self.fields)
        self.start |= self.guards
        self.need_cards = [layout.cards_in(need) for need in self.needs]
        self.moves = self._moves(layout.cards_in(view.unknown), meets, layout.width)

    def _moves(self, open_cards: int, meets: dict[int, int], width: int) -> list[Transition]:
        """Build the transitions from the last card back, since each says what the later ones can still do."""
        moves = []
        later = 0
        expiring = (1 << len(self.needs)) - 1
        could_fill = [field.slack for field in self.fields]
        limits = sum(min(field.room, field.slack) << field.offset for field in self.fields)
        for card in reversed(card_order(open_cards, self.need_cards)):
            move = Transition(card, [], [], expiring, limits, later)
            moves.append(move)
            later |= 1 << card
            for number, field in enumerate(self.fields):
                if (field.cards >> card) & 1:
                    met = meets.get(field.place * width + card, 0)
                    move.fields.append(field)
                    move.meets.append(met)
                    expiring &= ~met
                    could_fill[number] += 1
                    if could_fill[number] <= field.room:
                        limits += 1 << field.offset
        return moves[::-1]


def _essential(needs: Iterable[int]) -> list[int]:
    """Drop every need that is subsumed by a smaller one."""
    kept: list[int] = []
    for need in sorted(set(needs), key=lambda need: (need.bit_count(), need)):
        if all(smaller & ~need for smaller in kept):
            kept.append(need)
    return kept


def card_order(cards: int, needs: list[int]) -> list[int]:
    """Order the cards clue by clue, always finishing the shortest, since each half-done clue doubles the states."""
    order: list[int] = []
    while needs := [need & cards for need in needs if need & cards]:
        nearest = min(needs, key=int.bit_count)
        order += members(nearest)
        cards ^= nearest
    return [*order, *members(cards)]


# The layers


MAX_STATES = 250_000
"""The most states in a layer. States of more than 63 bits are slower, and get a tenth of this."""


Integers = NDArray[Any]
"""int64 while the values fit, and Python's own integers past that."""


class Layer(NamedTuple):
    """One card's choices. Row i of `child` is for `places[i]`, and column j for state j."""

    move: Transition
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
        """Return the number of ways to finish, for each choice and state."""
        options = ways.take(layer.child)
        return options if self._tilt is None else options * self._tilt[layer.move.card, layer.places, None]

    def _count_back(self) -> float:
        """Fill in `ways` from the last layer back, and return the number of deals."""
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
            return self.of_ranks(range(self.count))
        return self._drawn(limit, random)

    def _drawn(self, count: int, random: Random) -> Deals:
        if self.exact:
            return self._walk(_drawn_ranks(self.count, count, random), None)
        return self._walk(np.zeros(count), np.random.default_rng(random.getrandbits(64)))

    def of_ranks(self, ranks: Sequence[int]) -> Deals:
        """Return the deals that have these numbers, from 0 up to the exact count."""
        return self._walk(np.array(ranks, np.int64 if self.count < 2**63 else object), None)

    def _walk(self, ranks: Integers, generator: np.random.Generator | None) -> Deals:
        """Return the deals with these ranks. Tilted counts are not whole, so then each choice is drawn afresh."""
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


def _drawn_ranks(deals: int, count: int, random: Random) -> Integers:
    generator = np.random.default_rng(random.getrandbits(64))
    if deals < 2**63:
        return generator.integers(deals, size=count)
    return np.array([random.randrange(deals) for _ in range(count)], object)


def _advance(states: Integers, move: Transition, scheme: Scheme) -> tuple[Integers, Indices]:
    """Place one card. Return the sorted states after it, and which of them each choice leads to."""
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


# The count of each envelope, by a backward pass with a column for each choice of envelope cards


MOST_NUMBERS_AT_ONCE = 2**23


def envelope_weights(counted: Layers, budget: Budget) -> dict[int, float]:
    """Return the share of the deals that has each possible envelope, keyed by its set of cards."""
    layout = counted.layout
    envelope = len(layout.shifts) - 1
    slots = [slot.cells >> slot.shift for slot in layout.slots]
    # Cards of one category with the same choices and clues are interchangeable, so one stands for all.
    alike: dict[tuple[object, ...], list[int]] = {}
    for layer in counted.layers:
        if envelope in layer.places:
            card = 1 << layer.move.card
            slot = next(slot for slot in slots if slot & card)
            alike.setdefault((slot, *layer.places, *layer.move.meets), []).append(card)
    stands_for = {cards[0]: cards for cards in alike.values()}
    by_slot = [found for slot in slots if (found := [card for card in stands_for if card & slot])]
    known = counted.ticks >> layout.envelope_shift
    passes = _within_memory(by_slot, max((layer.child.shape[1] for layer in counted.layers), default=1))
    weights = {}
    steps_a_pass = budget.left / len(passes)  # The passes are alike, so the first tells if all would be too much.
    for followed in passes:
        with budget.share(steps_a_pass) as part:
            counts = _count(counted, sum(map(sum, followed)), slots, part)
        for chosen, weight in counts.items():
            for cards in product(*(stands_for[card] for card in stands_for if card & chosen)):
                weights[known | sum(cards)] = weight
    total = sum(weights.values())
    return {cards: weight / total for cards, weight in weights.items()}


def _within_memory(by_slot: list[list[int]], states: int) -> list[list[list[int]]]:
    """Split the cards to follow into passes, halving them until each pass fits in memory."""
    longest = max(by_slot, key=len, default=[])
    if len(longest) < 2 or states * prod(len(cards) + 1 for cards in by_slot) <= MOST_NUMBERS_AT_ONCE:
        return [by_slot]
    others = [cards for cards in by_slot if cards is not longest]
    return [part for half in (longest[::2], longest[1::2]) for part in _within_memory([half, *others], states)]


def _count(counted: Layers, followed: int, slots: list[int], budget: Budget) -> dict[int, float]:
    """Count the deals whose open envelope cards are all among `followed`, keyed by those cards."""
    envelope = len(counted.layout.shifts) - 1
    columns = [0]
    ways = np.ones((counted.ends + 1, 1))
    ways[-1] = 0
    earlier = followed
    for move, places, child in reversed(counted.layers):
        card = 1 << move.card
        slot = next(slot for slot in slots if slot & card)
        earlier &= ~card
        # Once a category has no followed card left, a column without one of them can never be completed.
        kept = [n for n, chosen in enumerate(columns) if chosen & slot or earlier & slot or not followed & slot]
        joined = [n for n, chosen in enumerate(columns) if card & followed and not chosen & slot]
        budget.spend(0.001 * child.size * (len(kept) + len(joined)) + 0.2 * len(columns))
        after = ways
        ways = np.zeros((child.shape[1] + 1, len(kept) + len(joined)))
        same = after if len(kept) == len(columns) else after[:, kept]
        for place, children in zip(places, child, strict=True):
            if place != envelope:
                ways[:-1, : len(kept)] += same.take(children, axis=0)
            elif joined:
                ways[:-1, len(kept) :] = after[:, joined].take(children, axis=0)
        columns = [columns[n] for n in kept] + [columns[n] | card for n in joined]
    return {chosen: weight for chosen, weight in zip(columns, ways[0].tolist(), strict=True) if weight}
