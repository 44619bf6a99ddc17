"""What each opponent would know if a deal were the true one, for many deals at once.

A holder is a hand, a pile or one slot of the envelope. As the deal is given, an opponent's notebook is just the
cards that they still wrongly allow each holder, and every rule of inference is a few operations on those sets.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.counting.deals import Deals
from cluesat.deduction.layout import Layout
from cluesat.model.events import Suggestion

Masks = NDArray[Any]
"""Sets of cards. The last axis is the deal."""

MOST_CLUES = 40


class Heard(NamedTuple):
    """A card shown out of sight: by whom, to which cards, and in each deal the card if it can be only one."""

    holder: int
    cards: Any
    single: Masks


def union(masks: Masks) -> Masks:
    """Over the holders."""
    found: Masks = np.bitwise_or.reduce(masks, axis=-2)
    return found


class Minds:
    """`doubts[mind, holder, deal]` is the cards that the holder lacks, but may hold for all that the opponent knows."""

    def __init__(self, layout: Layout, deals: Deals, seats: Sequence[int], generator: np.random.Generator) -> None:
        self.layout, self.seats, self._generator = layout, list(seats), generator
        kind: Any = np.uint32 if layout.width <= 32 else np.uint64
        self.kind = kind
        bits = kind(1) << np.arange(layout.width, dtype=kind)
        places = [(deals == place) @ bits for place in range(len(layout.shifts))]
        self.categories = np.array([[slot.cells >> slot.shift] for slot in layout.slots], kind)
        self.held: Masks = np.concatenate([places[:-1], places[-1] & self.categories])
        allowed = np.concatenate([np.full((len(places) - 1, 1), layout.cards, kind), self.categories])
        self.doubts: Masks = (allowed & ~self.held) & ~self.held[self.seats, None]
        self.doubts[range(len(seats)), self.seats] = 0
        self.clues: list[Heard] = []
        self._shown: dict[tuple[int, int], Masks] = {}

    def only(self, deals: Any) -> "Minds":
        """The same minds in some of the deals."""
        twin = object.__new__(Minds)
        twin.layout, twin.seats, twin.kind, twin.categories = self.layout, self.seats, self.kind, self.categories
        twin.held, twin.doubts = self.held[:, deals], np.ascontiguousarray(self.doubts[..., deals])
        twin.clues = [clue._replace(single=clue.single[deals]) for clue in self.clues]
        return twin

    def hear(self, event: Suggestion) -> None:
        """Everyone hears who passes and who shows. The asker sees the card, which is drawn if it is not known."""
        table = self.layout.table
        cards, asker = self.kind(table.deck.mask(event.cards)), table.index[event.by]
        for answer in event.answers:
            holder = table.index[answer.player]
            if not answer.shows:
                self.doubts[:, holder] &= ~cards
                continue
            self.clues = [*self.clues[1 - MOST_CLUES :], self.clue(holder, cards)]
            if asker in self.seats:
                before = self._shown.get((asker, holder), self.kind(0))
                card = self.kind(table.deck.mask([answer.card])) if answer.card else self._draw(holder, cards, before)
                self._shown[asker, holder] = before | card
                self.doubts[self.seats.index(asker)] &= ~card

    def clue(self, holder: int, cards: Any) -> Heard:
        matching = self.held[holder] & cards
        return Heard(holder, cards, matching * (np.bitwise_count(matching) == 1))

    def _draw(self, holder: int, cards: Any, before: Any) -> Masks:
        """One matching card in each deal. Players show the same card again if they can."""
        matching = self.held[holder] & cards
        matching = np.where(matching & before, matching & before, matching)
        skip = self._generator.random(len(matching)) * np.bitwise_count(matching)
        for passed in (1, 2):
            matching = np.where(skip >= passed, matching & (matching - 1), matching)
        lowest: Masks = matching & -matching
        return lowest

    def think(self, doubts: Masks, more: Sequence[Heard] = (), rounds: int = 2) -> Masks:
        """Run the rules in place, on `doubts` of any leading axes. They are CLAUSES' rules but the last two."""
        in_doubt = union(doubts.reshape(-1, doubts.shape[-1]))
        clues = [clue for clue in (*self.clues, *more) if (clue.single & in_doubt).any()]
        for _ in range(rounds):
            found = union(self.held * (doubts == 0))
            for holder, cards, single in clues:
                found |= single * (doubts[..., holder, :] & cards == 0)
            unplaced = (union(doubts) & ~found)[..., None, :]
            doubts &= unplaced
            doubts *= self.held & unplaced != 0
        return doubts


def solved(doubts: Masks) -> NDArray[np.bool_]:
    """Whether a mind has the envelope."""
    found: NDArray[np.bool_] = union(doubts[..., -3:, :]) == 0
    return found
