"""The state of a half-made deal as one integer, and what placing each card does to it.

A state has a field for the room left in each hand and envelope slot, and a bit for each clue not yet met.
Above each field stands a guard bit, which a subtraction clears if the field runs out.
"""

from collections.abc import Iterable
from typing import NamedTuple

from cluesat.deduction.view import View
from cluesat.model.bits import members


class Field(NamedTuple):
    """One holder that has open cells."""

    place: int
    cards: int
    room: int
    slack: int
    """How much room may be left at the end, which is more than 0 only if the hand's size is not known."""
    offset: int
    needs: int
    """The bits of the clues that only this holder can meet."""

    @property
    def guard(self) -> int:
        return 1 << self.offset + self.room.bit_length()

    @property
    def mask(self) -> int:
        return self.guard - (1 << self.offset)


class Move(NamedTuple):
    """Placing one card."""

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
    """The fields and the order of moves for one notebook's view."""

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
                self.fields.append(Field(shift // layout.width, cards, room, most - least, self.bits, own))
                self.start |= room << self.bits
                self.bits += room.bit_length() + 1
        self.guards = sum(field.guard for field in self.fields)
        self.rooms = sum(field.mask for field in self.fields)
        self.start |= self.guards
        self.need_cards = [layout.cards_in(need) for need in self.needs]
        self.moves = []
        later = layout.cards_in(view.unknown)
        for card in card_order(later, self.need_cards):
            later ^= 1 << card
            fields = [field for field in self.fields if field.cards >> card & 1]
            met = [meets.get(field.place * layout.width + card, 0) for field in fields]
            expiring = sum([1 << number for number, cards in enumerate(self.need_cards) if not cards & later])
            limits = sum([min(f.room, (f.cards & later).bit_count() + f.slack) << f.offset for f in self.fields])
            self.moves.append(Move(card, fields, met, expiring, limits, later))


def _essential(needs: Iterable[int]) -> list[int]:
    """Without any need that is met whenever a smaller one is."""
    kept: list[int] = []
    for need in sorted(set(needs), key=lambda need: (need.bit_count(), need)):
        if all(smaller & ~need for smaller in kept):
            kept.append(need)
    return kept


def card_order(cards: int, needs: list[int]) -> list[int]:
    """Clue by clue, always finishing the one with the fewest cards left, since each half-done clue doubles states."""
    order: list[int] = []
    while needs := [need & cards for need in needs if need & cards]:
        nearest = min(needs, key=int.bit_count)
        order += members(nearest)
        cards ^= nearest
    return [*order, *members(cards)]
