"""The guide that steers an estimate toward partial deals which can be finished in many ways.

Each place gets a ladder, which is a small automaton that takes or skips each open card, and accepts the ways to fill
that place alone. `Guide` runs belief propagation between the ladders and the cards, to judge how promising each choice
is. It only steers: however wrong it is, the estimate stays unbiased and its margin grows.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.counting.deals import CardSets, Floats, Indices
from cluesat.counting.exact import card_order
from cluesat.deduction.layout import Hand, View

# Ladders


MOST_CLUES = 56
"""A hand's state is one word: a bit for each clue not yet met, and above them the room that is left."""
MOST_STATES = 6_000
NOWHERE = -1

States = NDArray[Any]


class Rung(NamedTuple):
    """One card. For each state before it, the state after taking it and after skipping it, or NOWHERE."""

    card: int
    take: Indices
    skip: Indices


class Ladder(NamedTuple):
    place: int
    rungs: list[Rung]
    """The first has one state, and every state that the last leads to is a way to fill the place."""
    left_out: list[int]
    """The cards of each clue that would have made too many states."""


def envelope_ladder(view: View, envelopes: CardSets, order: list[int]) -> Ladder:
    """Build the envelope's ladder. A state is the cards taken so far, which begin some allowed envelope."""
    layout = view.layout
    open_cards = view.unknown >> layout.envelope_shift
    placed = 0
    states = np.zeros(1, np.uint64)
    rungs = []
    for card in order:
        if open_cards & (1 << card):
            placed |= 1 << card
            after = np.unique(envelopes & np.uint64(placed))
            take = _positions(states | np.uint64(1 << card), after)
            rungs.append(Rung(card, take, _positions(states, after)))
            states = after
    return Ladder(len(layout.shifts) - 1, rungs, [])


def hand_ladder(view: View, hand: Hand, order: list[int]) -> Ladder:
    """Build a hand's ladder, with as many of its clues as the limit on states allows, shortest first."""
    open_cards = (view.unknown & hand.cells) >> hand.shift
    cards = [card for card in order if open_cards & (1 << card)]
    room = hand.most - (view.yes & hand.cells).bit_count()
    own = {need >> hand.shift for need in view.needs if not need & ~hand.cells}
    clues = sorted(own, key=lambda clue: (clue.bit_count(), clue))
    kept = min(len(clues), MOST_CLUES)
    while (rungs := _hand_rungs(cards, room, hand.most - hand.least, clues[:kept])) is None:
        kept = kept * 3 // 4
    return Ladder(hand.shift // view.layout.width, _trimmed(rungs), clues[kept:])


def _hand_rungs(cards: list[int], room: int, slack: int, clues: list[int]) -> list[Rung] | None:
    """Build the rungs, or return None if they have too many states. `slack` is the room that may be left over."""
    later = sum(1 << card for card in cards)
    states = np.array([(room << MOST_CLUES) | ((1 << len(clues)) - 1)], np.int64)
    rungs = []
    for card in cards:
        later ^= 1 << card
        met = sum(1 << number for number, clue in enumerate(clues) if clue & (1 << card))
        taken = (states - (1 << MOST_CLUES)) & ~met
        after = _hopeful(np.union1d(taken, states), [clue & later for clue in clues], later.bit_count() + slack)
        if len(after) > MOST_STATES:
            return None
        rungs.append(Rung(card, _positions(taken, after), _positions(states, after)))
        states = after
    return rungs


def _hopeful(states: States, clues: list[int], most_room: int) -> States:
    """Drop the states that plainly cannot be finished. `clues` has each clue's cards that are still to come."""
    room = states >> MOST_CLUES
    expired = sum(1 << number for number, cards in enumerate(clues) if not cards)
    hopeful = (room >= 0) & (room <= most_room) & ((states & expired) == 0)
    for apart in _families(clues):
        hopeful &= np.bitwise_count(states & apart) <= room
    kept: States = states[hopeful]
    return kept


def _families(clues: list[int]) -> list[int]:
    """Group the clues into sets that share no card, so that each member needs its own. Every clue is in one."""
    families = []
    covered = 0
    for first, cards in enumerate(clues):
        if cards and not covered & (1 << first):
            family = 1 << first
            used = cards
            for number, other in enumerate(clues):
                if other and not other & used:
                    family |= 1 << number
                    used |= other
            families.append(family)
            covered |= family
    return families


def _positions(states: States, among: States) -> Indices:
    at = np.searchsorted(among, states).clip(max=len(among) - 1)
    found: Indices = np.where(among[at] == states, at, NOWHERE)
    return found


def _trimmed(rungs: list[Rung]) -> list[Rung]:
    """Drop the states that lead nowhere."""
    trimmed: list[Rung] = []
    renumbered = None
    for card, take, skip in reversed(rungs):
        if renumbered is not None:
            take, skip = renumbered[take], renumbered[skip]
        alive = (take != NOWHERE) | (skip != NOWHERE)
        trimmed.append(Rung(card, take[alive], skip[alive]))
        renumbered = np.append(np.where(alive, alive.cumsum() - 1, NOWHERE), NOWHERE)
    return trimmed[::-1]


# The guide


DEAD, FULL = 0, 1
"""The node of a place that cannot be filled, and of one that has been. Every other node is a state of a ladder."""
FEWEST_ROUNDS, MOST_ROUNDS = 10, 200
SETTLED = 0.002
MOST_LIKING = 1e4
TINY = 1e-30


class Placement(NamedTuple):
    """The placing of one card."""

    card: int
    places: Indices
    """Where it may go."""
    nodes: slice
    """The states of those places just before it."""
    last_chances: list[tuple[int, CardSets]]
    """The clues that their ladders left out, and that no later card can meet: an index into `places`, and its clues."""
    last_wide: list[CardSets]
    """The clauses over several places that no later card can meet. Each has, for every place, the cards that would."""


class Guide:
    """All the ladders as one array of nodes, card after card."""

    def __init__(self, view: View, envelopes: CardSets, steps: float) -> None:
        layout = view.layout
        clues = [layout.cards_in(need) for need in view.needs if need & ~layout.envelope]
        order = card_order(layout.cards_in(view.unknown), clues)
        ladders = [*(hand_ladder(view, hand, order) for hand in layout.hands), envelope_ladder(view, envelopes, order)]
        self.start = np.full(len(ladders), FULL)
        """Each place's first node."""
        self.steps: list[Placement] = []
        self._join(ladders, order, _wide_by_last_card(view, order))
        self._likings = [np.ones(len(step.places)) for step in self.steps]
        steps_a_round = 50 * len(self.steps) + 0.04 * self.nodes
        for _ in range(int(np.clip(steps / steps_a_round, FEWEST_ROUNDS, MOST_ROUNDS))):
            if self._propagate() < SETTLED:
                break
        self._steer()

    @property
    def nodes(self) -> int:
        return len(self.take)

    def _join(self, ladders: list[Ladder], order: list[int], wide: dict[int, list[CardSets]]) -> None:
        rungs = {(rung.card, ladder.place): rung for ladder in ladders for rung in ladder.rungs}
        first_nodes = {}
        count = FULL + 1
        later = sum(1 << card for card in order)
        for card in order:
            later ^= 1 << card
            places = [ladder.place for ladder in ladders if (card, ladder.place) in rungs]
            first = count
            for place in places:
                first_nodes[card, place] = count
                count += len(rungs[card, place].take)
            due = [_last_chances(ladders[place], card, later) for place in places]
            last_chances = [(at, clues) for at, clues in enumerate(due) if len(clues)]
            self.steps.append(Placement(card, np.array(places), slice(first, count), last_chances, wide[card]))

        self.take, self.skip, self._option = np.zeros((3, count), np.intp)
        for step in self.steps:
            for option, place in enumerate(step.places.tolist()):
                first = first_nodes[step.card, place]
                self._option[first : first + len(rungs[step.card, place].take)] = option
        for ladder in ladders:
            following = None
            for card, take, skip in reversed(ladder.rungs):
                first = first_nodes[card, ladder.place]
                nodes = slice(first, first + len(take))
                self.take[nodes] = _nodes(take, following)
                self.skip[nodes] = _nodes(skip, following)
                self.start[ladder.place] = following = first

    def _ways_on(self) -> Floats:
        """Count the ways to fill its place from each node, each weighted by the place's liking for the cards taken."""
        ways = np.zeros(self.nodes)
        ways[FULL] = 1
        for step, liking in zip(reversed(self.steps), reversed(self._likings), strict=True):
            nodes = step.nodes
            ways[nodes] = liking[self._option[nodes]] * ways[self.take[nodes]] + ways[self.skip[nodes]]
        return ways

    def _propagate(self) -> float:
        """Run one round of belief propagation, and return the largest relative change.

        The more the other places need a card, the less a place likes it.
        """
        before = np.concatenate(self._likings)
        onward = self._ways_on()
        arriving = np.zeros(self.nodes)
        arriving[self.start] = 1
        for step, liking in zip(self.steps, self._likings, strict=True):
            take, skip, option = self.take[step.nodes], self.skip[step.nodes], self._option[step.nodes]
            here = arriving[step.nodes]
            np.add.at(arriving, take, here * liking[option])
            np.add.at(arriving, skip, here)
            need = np.bincount(option, here * onward[take]) / np.bincount(option, here * onward[skip])
            others = need @ (1 - np.eye(len(need)))
            liking[:] = np.sqrt(liking / others).clip(1 / MOST_LIKING, MOST_LIKING)  # Halfway, or it would swing.
        return float(np.abs(np.log(np.concatenate(self._likings) / before)).max())

    def _steer(self) -> None:
        ways = self._ways_on()
        self.promise = float(np.log(ways[self.start]).sum())
        """The log of the promise of a deal before its first card."""
        self.taking = np.zeros(self.nodes)
        """At each node, the promise after taking the card, as a share of that after skipping it."""
        self.skipping = np.zeros(self.nodes)
        """The promise after skipping the card, as a share of that before."""
        for step in self.steps:
            nodes = step.nodes
            skipped = np.maximum(ways[self.skip[nodes]], TINY * ways[nodes])
            self.taking[nodes] = ways[self.take[nodes]] / skipped
            self.skipping[nodes] = skipped / ways[nodes]


def _nodes(states: Indices, first: int | None) -> Indices:
    """Return the nodes of some states of the next rung, which starts at node `first` if there is one."""
    return np.where(states == NOWHERE, DEAD, FULL if first is None else first + states)


def _wide_by_last_card(view: View, order: list[int]) -> dict[int, list[CardSets]]:
    """File each need that spans several places under the last of its cards to be placed."""
    layout = view.layout
    wide: dict[int, list[CardSets]] = {card: [] for card in order}
    for need in sorted(set(view.needs)):
        if not layout.in_one_column(need):
            cards = layout.cards_in(need)
            last = next(card for card in reversed(order) if cards & (1 << card))
            wide[last].append(np.array([(need >> shift) & layout.cards for shift in layout.shifts], np.uint64))
    return wide


def _last_chances(ladder: Ladder, card: int, later: int) -> CardSets:
    return np.array([clue for clue in ladder.left_out if clue & (1 << card) and not clue & later], np.uint64)
