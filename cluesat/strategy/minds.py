"""This module works out what each opponent would know if a deal were the true one, for many deals at once.

A holder is a hand, a pile or one slot of the envelope. An opponent's doubts about a holder are the cards that it lacks,
but that the opponent has not yet ruled out for it. Once the deal is given, the doubts are the opponent's whole
notebook. They are kept as bit sets in numpy arrays, so a rule of inference is a few operations on all the deals.
"""

import copy
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.counting.deals import Deals, Indices
from cluesat.deduction.facts import Facts, event_facts, face_up_facts
from cluesat.deduction.layout import Layout
from cluesat.model.events import Departure, Event, Known, Shown, Suggestion

Masks = NDArray[Any]
"""An array of card sets, with a bit for each card. The last axis is the deal."""
Truths = NDArray[np.bool_]
Holders = slice | list[int]

SLOTS = slice(-3, None)
"""The holders that make up the envelope."""
HANDS = slice(None, -3)
"""The holders that are hands or piles."""
MAX_CLUES = 40
"""Only this many of the newest clues are kept, and as many wrong accusations."""


class _HeldClue(NamedTuple):
    """A clue that one of `holders` has one of `cards`. There are several holders if it is not known who showed."""

    holders: Holders
    cards: Any
    only_card: Masks
    """In each deal, the one card that satisfies the clue, or no card if several do."""


class WrongGuess(NamedTuple):
    """The cards of a wrong accusation."""

    cards: Any
    only_mistake: Masks
    """In each deal, the one card that is not in the envelope, or no card if several are not."""


def union(masks: Masks) -> Masks:
    """Return the union of the card sets of all the holders."""
    found: Masks = np.bitwise_or.reduce(masks, axis=-2)
    return found


def only_where(condition: Truths, cards: Any) -> Masks:
    """Return the cards where the condition holds, and none elsewhere. `np.where` would take four times as long."""
    found: Masks = cards & -condition.astype(cards.dtype)
    return found


def _if_single(cards: Masks) -> Masks:
    """Keep each set that has exactly one card, and empty the others."""
    return only_where(np.bitwise_count(cards) == 1, cards)


class Minds:
    """The opponents' notebooks in each of many deals. A mind is one opponent, numbered by their place in `seats`.

    `held[holder, deal]` is the cards that a holder has. `doubts[mind, holder, deal]` is the cards that it lacks, but
    that the opponent thinks it may have.
    """

    def __init__(self, layout: Layout, deals: Deals, seats: Sequence[int], generator: np.random.Generator) -> None:
        self.layout = layout
        self.seats = list(seats)
        self.mask: Any = np.uint32 if layout.width <= 32 else np.uint64
        """The numpy type of a card set. Call it to convert a Python integer."""
        self._generator = generator

        bits = np.array([1 << card for card in range(layout.width)], self.mask)
        *hands, envelope = [(deals == place) @ bits for place in range(len(layout.shifts))]
        self.categories = np.array([[slot.cells >> slot.shift] for slot in layout.slots], self.mask)
        self.held: Masks = np.concatenate([hands, envelope & self.categories])

        any_card = np.full((len(hands), 1), layout.cards, self.mask)
        lacked = np.concatenate([any_card, self.categories]) & ~self.held
        self.doubts: Masks = lacked & ~self.held[self.seats, None]
        self.doubts[range(len(seats)), self.seats] = 0
        self.seen: Masks = np.zeros((len(seats), len(deals)), self.mask)
        """The cards that each opponent has been shown, in each deal."""
        self._clues: list[_HeldClue] = []
        self._wrong_guesses: list[WrongGuess] = []
        self._gone: frozenset[str] = frozenset()
        self._learn(face_up_facts(layout))

    def only(self, deals: Indices) -> "Minds":
        """Return the same minds in some of the deals."""
        twin = copy.copy(self)
        twin.held = self.held.take(deals, axis=-1)
        twin.doubts = self.doubts.take(deals, axis=-1)
        twin.seen = self.seen.take(deals, axis=-1)
        twin._clues = [clue._replace(only_card=clue.only_card[deals]) for clue in self._clues]
        twin._wrong_guesses = [one._replace(only_mistake=one.only_mistake[deals]) for one in self._wrong_guesses]
        return twin

    def hear(self, event: Event) -> None:
        """Take in an event. Everyone learns what an onlooker does, and a card is seen by whoever it is shown to.

        A recorded claim counts as public, but a mind is too simple for those of its clauses that span places.
        """
        table = self.layout.table
        public = event_facts(event.seen_by(None), 0, self.layout, self._gone)
        self._learn(public._replace(wide=()) if isinstance(event, Known) else public)
        if isinstance(event, Shown) and (event.card or event.to):
            cells = self.layout.at(event.by, [event.card] if event.card else table.deck.cards)
            for mind, seat in enumerate(self.seats):
                if event.to in (None, table.players[seat]) and table.players[seat] != event.by:
                    self._see(mind, cells, self.mask(0))
        if isinstance(event, Departure):
            self._gone |= {event.player}
        if isinstance(event, Suggestion) and (asker := table.index[event.by]) in self.seats:
            known_cards = table.deck.mask(answer.card for answer in event.answers if answer.card)
            for cells in public.clues + public.wide:
                self._see(self.seats.index(asker), cells, self.mask(known_cards))

    def _learn(self, facts: Facts) -> None:
        """Give every opponent some facts that are public."""
        layout = self.layout
        if facts.holds:
            self.doubts &= ~self.mask(layout.cards_in(facts.holds))
        for place, shift in enumerate(layout.shifts):
            if lacked := (facts.lacks >> shift) & layout.cards:
                self.doubts[:, self._holders_of(place)] &= ~self.mask(lacked)
        for cells in facts.clues + facts.wide:
            clue = self._clue(self._holders_with(cells), self.mask(layout.cards_in(cells)))
            self._clues = [*self._clues, clue][-MAX_CLUES:]
        for cells in facts.wrong:
            accused = self.mask(layout.cards_in(cells))
            guess = WrongGuess(accused, _if_single(accused & ~union(self.held[SLOTS])))
            self._wrong_guesses = [*self._wrong_guesses, guess][-MAX_CLUES:]

    def _clue(self, holders: Holders, cards: Any) -> _HeldClue:
        return _HeldClue(holders, cards, _if_single(union(self.held[holders]) & cards))

    def _holders_with(self, cells: int) -> Holders:
        """Return the holders that some cells of the grid belong to."""
        places = [(column.bit_length() - 1) // self.layout.width for column in self.layout.by_column(cells)]
        return self._holders_of(places[0]) if len(places) == 1 else places

    def _holders_of(self, place: int) -> slice:
        is_envelope = place == len(self.layout.shifts) - 1
        return SLOTS if is_envelope else slice(place, place + 1)

    def _see(self, mind: int, cells: int, known_cards: Any) -> None:
        """Show an opponent a card from `cells`.

        If the card is not among `known_cards`, one is drawn in each deal, preferring a card that they have seen before.
        """
        showable = self.layout.cards_in(cells)
        matching = union(self.held[self._holders_with(cells)]) & self.mask(showable)
        for preferred in (known_cards, self.seen[mind]):
            matching &= preferred | only_where((matching & preferred) == 0, matching)
        to_skip = self._generator.random(len(matching)) * np.bitwise_count(matching)
        for skipped in range(1, showable.bit_count()):
            matching &= ~only_where(to_skip >= skipped, matching & -matching)
        card = matching & -matching
        self.seen[mind] |= card
        self.doubts[mind] &= ~card

    def doubts_after(self, questions: Indices, gone: Collection[str] = ()) -> Masks:
        """Return the opponents' doubts after each question that this seat might ask, given as a row of card numbers."""
        doubts = np.repeat(self.doubts[None], len(questions), axis=0)
        named = np.bitwise_or.reduce(self.mask(1) << questions.astype(self.mask), axis=1)
        asked = named[:, None, None]
        clues = []
        answering = (seat for seat in self.seats if self.layout.table.players[seat] not in gone)
        for seat in answering:
            clues.append(self._clue(self._holders_of(seat), asked))
            passed = only_where((self.held[seat] & asked) == 0, asked)
            doubts[:, :, seat] &= ~passed
            if self.layout.table.answering == "first":
                asked = passed
        return self.propagate(doubts, clues)

    def propagate(self, doubts: Masks, more_clues: Sequence[_HeldClue] = (), rounds: int = 2) -> Masks:
        """Apply the rules of CLAUSES, except `clues-fill-hand`, to `doubts` in place. It may have any leading axes."""
        in_doubt = union(doubts.reshape(-1, doubts.shape[-1]))
        clues = [clue for clue in (*self._clues, *more_clues) if (clue.only_card & in_doubt).any()]
        for _ in range(rounds):
            unplaced = union(doubts) & ~self._newly_placed(doubts, clues)
            doubts &= unplaced[..., None, :]
            has_room = (self.held & unplaced[..., None, :]) != 0
            doubts &= only_where(has_room, doubts)
            for accused, only_mistake in self._wrong_guesses:
                others_known = (accused & ~only_mistake & unplaced) == 0
                doubts[..., SLOTS, :] &= ~only_where(others_known, only_mistake)[..., None, :]
        return doubts

    def has_solved(self, mind: int) -> Truths:
        """Tell, for each deal, whether an opponent can deduce the envelope."""
        return solved(self.propagate(self.doubts[mind]))

    def _newly_placed(self, doubts: Masks, clues: Sequence[_HeldClue]) -> Masks:
        """Return the cards that can be placed, because their holder has no doubts left or a clue has no other card."""
        placed = union(only_where(doubts == 0, self.held))
        for holders, cards, only_card in clues:
            others_ruled_out = (union(doubts[..., holders, :]) & cards) == 0
            placed |= only_where(others_ruled_out, only_card)
        return placed


def solved(doubts: Masks) -> Truths:
    """Tell whether each mind knows the envelope."""
    found: Truths = union(doubts[..., SLOTS, :]) == 0
    return found
