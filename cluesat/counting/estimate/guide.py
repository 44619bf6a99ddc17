"""How promising each half-made deal is, by belief propagation between the places and the cards.

The guide only steers. However wrong it is, the estimate stays unbiased, and its margin grows.
"""

from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import CardSets, Floats, Indices
from cluesat.counting.estimate.ladders import NOWHERE, Ladder, envelope_ladder, hand_ladder
from cluesat.counting.states import card_order
from cluesat.deduction.view import View

DEAD, FULL = 0, 1
"""The node of a place that cannot be filled, and of one that has been. Every other node is a state of a ladder."""
FEWEST_ROUNDS, MOST_ROUNDS = 10, 200
SETTLED = 0.002
MOST_LIKING = 1e4
TINY = 1e-30


class Step(NamedTuple):
    """One card."""

    card: int
    places: Indices
    """Where it may go."""
    nodes: slice
    """The states of those places just before it."""
    last_chances: list[tuple[int, CardSets]]
    """The clues that their ladders left out, and that no later card can meet: an index into `places`, and its clues."""
    last_shows: list[CardSets]
    """The shows over several hands that no later card can meet. Each has, for every place, the cards that would."""


class Guide:
    """All the ladders as one array of nodes, card after card."""

    def __init__(self, view: View, envelopes: CardSets, steps: float) -> None:
        layout = view.layout
        clues = [layout.cards_in(need) for need in view.needs if not need & layout.envelope]
        order = card_order(layout.cards_in(view.unknown), clues)
        ladders = [*(hand_ladder(view, hand, order) for hand in layout.hands), envelope_ladder(view, envelopes, order)]
        self.start = np.full(len(ladders), FULL)
        """Each place's first node."""
        self.steps: list[Step] = []
        self._join(ladders, order, _shows_by_last_card(view, order))
        self._likings = [np.ones(len(step.places)) for step in self.steps]
        steps_a_round = 50 * len(self.steps) + 0.04 * self.nodes
        for _ in range(int(np.clip(steps / steps_a_round, FEWEST_ROUNDS, MOST_ROUNDS))):
            if self._propagate() < SETTLED:
                break
        self._steer()

    @property
    def nodes(self) -> int:
        return len(self.take)

    def _join(self, ladders: list[Ladder], order: list[int], shows: dict[int, list[CardSets]]) -> None:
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
            self.steps.append(Step(card, np.array(places), slice(first, count), last_chances, shows[card]))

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
        """From each node, the ways to fill its place, each weighted by the place's liking for the cards taken."""
        ways = np.zeros(self.nodes)
        ways[FULL] = 1
        for step, liking in zip(reversed(self.steps), reversed(self._likings), strict=True):
            nodes = step.nodes
            ways[nodes] = liking[self._option[nodes]] * ways[self.take[nodes]] + ways[self.skip[nodes]]
        return ways

    def _propagate(self) -> float:
        """A place likes a card less, the more the other places need it. This gives the largest relative change."""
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
    """The nodes of some states of the next rung, which starts at node `first` if there is one."""
    return np.where(states == NOWHERE, DEAD, FULL if first is None else first + states)


def _shows_by_last_card(view: View, order: list[int]) -> dict[int, list[CardSets]]:
    """File each need that spans several hands under the last of its cards to be placed."""
    layout = view.layout
    shows: dict[int, list[CardSets]] = {card: [] for card in order}
    for need in sorted(set(view.needs)):
        if not layout.in_one_column(need):
            cards = layout.cards_in(need)
            last = next(card for card in reversed(order) if cards & (1 << card))
            shows[last].append(np.array([(need >> shift) & layout.cards for shift in layout.shifts], np.uint64))
    return shows


def _last_chances(ladder: Ladder, card: int, later: int) -> CardSets:
    return np.array([clue for clue in ladder.left_out if clue & (1 << card) and not clue & later], np.uint64)
