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
    guard: int
    mask: int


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

    def _moves(self, open_cards: int, meets: dict[int, int], width: int) -> list[Move]:
        """Made from the last card back, since each says what the later ones can still do."""
        moves = []
        later = 0
        expiring = (1 << len(self.needs)) - 1
        could_fill = [field.slack for field in self.fields]
        limits = sum(min(field.room, field.slack) << field.offset for field in self.fields)
        for card in reversed(card_order(open_cards, self.need_cards)):
            move = Move(card, [], [], expiring, limits, later)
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
