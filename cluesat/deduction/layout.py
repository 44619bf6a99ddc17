"""Where each cell of a notebook lies in an integer.

Cell (card, place) is bit `place * width + card`, so any set of cells is one integer: a row, a column,
the ticks, the crosses, a clue, or a whole deal.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from cluesat.model.arguments import Whole, whole
from cluesat.model.cards import Table, members
from cluesat.notation.names import names_of


class Hand(NamedTuple):
    """The cells of a player, a pile or one slot of the envelope, and how many of them are held."""

    cells: int
    least: int
    most: int
    shift: int


class Layout:
    """The masks that describe one table."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.width = width = len(table.deck.cards)
        self.shifts = tuple(range(0, width * len(table.places), width))
        self.size = width * len(table.places)
        self.cards = (1 << width) - 1
        self.cells = (1 << self.size) - 1
        self.spread = sum(1 << shift for shift in self.shifts)
        """Multiplying a set of cards by this gives all the cells of their rows."""
        self.rows = {card: self.spread << number for card, number in table.deck.index.items()}
        self.columns = {place: self.cards << self.shifts[number] for place, number in table.index.items()}
        self.envelope_shift = last = self.shifts[-1]
        self.envelope = self.cards << last
        self.hands = tuple(
            Hand(self.cards << shift, least, most, shift)
            for (least, most), shift in zip(table.bounds, self.shifts, strict=False)
        )
        self.slots = tuple(Hand(table.deck.mask(cards) << last, 1, 1, last) for cards in table.deck.categories)
        self._categories = tuple(slot.cells >> last for slot in self.slots)
        self._names = lru_cache(maxsize=2048)(table.deck.names)  # Players ask for their candidates at every turn.
        self._cell_names = [(card, place) for place in table.places for card in table.deck.cards]
        self.holders = self.hands + self.slots
        self.holder_of = {cell + 1: holder for holder in self.holders for cell in members(holder.cells)}
        """The holder of each cell, keyed by the cell's bit length."""
        self.sized = tuple((hand, 0) for hand in self.hands)
        self.unsized = tuple(hand for hand in self.hands if hand.least < hand.most)
        self.spare = table.deck.dealt - sum(hand.least for hand in self.hands)
        """How many of the unsized hands have the larger size."""

    def __reduce__(self) -> tuple[Callable[[Table], "Layout"], tuple[Table]]:
        return layout_of, (self.table,)

    def at(self, place: str, cards: Iterable[str]) -> int:
        """Return the cells of some cards in one place."""
        return self.table.deck.mask(cards) << self.shifts[self.table.index[place]]

    def row(self, cell: int) -> int:
        """Return the whole row of one cell."""
        return self.spread << (cell.bit_length() - 1) % self.width

    def cards_in(self, cells: int) -> int:
        """Return the cards that some cells belong to."""
        cards = 0
        for shift in self.shifts:
            cards |= cells >> shift
        return cards & self.cards

    def left_out_of(self, cells: int) -> int:
        """Return each cell that is the only one of its row to be missing from these."""
        missing = ((self.spread << card) & ~cells for card in members(self.cards_in(cells)))
        return sum(cell for cell in missing if cell.bit_count() == 1)

    def card_names(self, cells: int) -> tuple[str, ...]:
        return self.table.deck.names(self.cards_in(cells))

    def by_category(self, cards: int) -> tuple[tuple[str, ...], ...]:
        """Return the names of some cards in a group for each category."""
        groups: tuple[tuple[str, ...], ...] = ()
        for category in self._categories:
            groups += (self._names(cards & category),)
        return groups

    def place_name(self, cells: int) -> str:
        """Return the name of the place of some cells, which lie in one column."""
        return self.table.places[(cells.bit_length() - 1) // self.width]

    def in_one_column(self, cells: int) -> bool:
        """Return whether all the cells belong to the same place."""
        last_shift = max(0, cells.bit_length() - 1) // self.width * self.width
        return cells == (cells >> last_shift) << last_shift

    def by_column(self, cells: int) -> list[int]:
        """Split some cells by their places."""
        return [column for shift in self.shifts if (column := cells & (self.cards << shift))]

    def numbers(self, cells: int) -> list[tuple[int, int]]:
        """List each cell as the numbers of its card and its place."""
        return [(cell % self.width, cell // self.width) for cell in members(cells)]

    def names(self, cells: int) -> list[tuple[str, str]]:
        """List each cell as (card, place)."""
        return [self._cell_names[cell] for cell in members(cells)]


@lru_cache(maxsize=64)
def layout_of(table: Table) -> Layout:
    return Layout(table)


# A notebook as bitmasks, for players that must be quick


class OpenCellHistory:
    """The cells of a notebook that were open after each event."""

    __slots__ = ("_unknown_after", "last_event")

    def __init__(self, unknown_after: Sequence[int]) -> None:
        """Keep the list without copying it. It may grow, but its entries must not change."""
        self._unknown_after = unknown_after
        self.last_event = len(unknown_after) - 1

    def unknown_after(self) -> tuple[int, ...]:
        return tuple(self._unknown_after[: self.last_event + 1])

    def added_marks(self, event: int) -> bool:
        return self._unknown_after[event] != self._unknown_after[event - 1]


@dataclass(frozen=True, slots=True)
class View:
    """What a notebook knew when the view was taken. It does not change when the notebook does.

    A set of cells is one integer, in which cell (card, place) is bit `place * cards + card`, each counted from 0.
    """

    layout: Layout = field(repr=False)
    yes: int
    """The ticks."""
    no: int
    """The crosses."""
    unknown: int
    """The open cells."""
    needs: tuple[int, ...]
    """For each open clue and wrong accusation, the open cells of which a fitting deal holds at least one.

    A show by an unnamed player has one too, and so has each clause of a recorded claim. Only these span columns.
    """
    _history: OpenCellHistory = field(repr=False, compare=False)

    @property
    def unknown_after(self) -> tuple[int, ...]:
        """The cells that were open after each event, from the set-up on."""
        return self._history.unknown_after()

    def added_marks(self, event: Whole) -> bool:
        """Return whether the event of this number led to any mark."""
        return self._history.added_marks(whole(event, "event", 1, self._history.last_event))

    def row(self, card: str) -> int:
        """Return the cells of one card."""
        try:
            return self.layout.rows[card]
        except (KeyError, TypeError):
            return self.layout.rows[names_of(self.layout.table).cards.find(card)]

    def column(self, place: str) -> int:
        """Return the cells of one place."""
        try:
            return self.layout.columns[place]
        except (KeyError, TypeError):
            return self.layout.columns[names_of(self.layout.table).places.find(place)]

    def names(self, cells: Whole) -> list[tuple[str, str]]:
        """List each of these cells as (card, place)."""
        return self.layout.names(whole(cells, "cells") & self.layout.cells)
