"""The ways to fill one place, taken alone: as each of its open cards comes up, it takes the card or skips it.

A ladder knows only the clues about its own place. That each card goes to just one place, and that some hand meets
each show by an unnamed player, is seen to as the deals are made.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.counting.deals import CardSets, Indices
from cluesat.deduction.layout import Hand
from cluesat.deduction.view import View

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
    """A state is the cards taken so far, which are the first of some allowed envelope."""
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
    """With as many of the hand's clues as fit, those of fewest cards first."""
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
    """None if there are too many states. `slack` is the room that may be left, in a hand of unknown size."""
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
    """Without the states that plainly cannot be finished. `clues` has the cards that each still has to come."""
    room = states >> MOST_CLUES
    expired = sum(1 << number for number, cards in enumerate(clues) if not cards)
    hopeful = (room >= 0) & (room <= most_room) & ((states & expired) == 0)
    for apart in _families(clues):
        hopeful &= np.bitwise_count(states & apart) <= room
    kept: States = states[hopeful]
    return kept


def _families(clues: list[int]) -> list[int]:
    """Sets of clues that share no card, so that each needs a card of its own. Every clue is in one."""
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
    """Without the states that lead nowhere."""
    trimmed: list[Rung] = []
    renumbered = None
    for card, take, skip in reversed(rungs):
        if renumbered is not None:
            take, skip = renumbered[take], renumbered[skip]
        alive = (take != NOWHERE) | (skip != NOWHERE)
        trimmed.append(Rung(card, take[alive], skip[alive]))
        renumbered = np.append(np.where(alive, alive.cumsum() - 1, NOWHERE), NOWHERE)
    return trimmed[::-1]
