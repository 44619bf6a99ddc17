"""A notebook as bitmasks, for players that must be quick."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cluesat.deduction.layout import Layout
from cluesat.model.arguments import whole
from cluesat.notation.names import names_of


@dataclass(frozen=True, slots=True)
class View:
    """What a notebook knew when the view was taken. It does not change when the notebook does.

    A set of cells is one integer, in which cell (card, place) is bit `place * cards + card`, each counted from 0.
    """

    layout: Layout = field(repr=False)
    yes: int
    no: int
    unknown: int
    needs: tuple[int, ...]
    """For each open clue and wrong accusation, the open cells of which a fitting deal holds at least one."""
    _course: Sequence[int] = field(repr=False, compare=False)

    @property
    def unknown_after(self) -> tuple[int, ...]:
        """The cells that were open after each event, from the set-up on."""
        return tuple(self._course)

    def added_marks(self, event: int) -> bool:
        """Whether an event, by its number, led to any mark."""
        event = whole(event, "event", 1, len(self._course) - 1)
        return self._course[event] != self._course[event - 1]

    def row(self, card: str) -> int:
        """The cells of one card."""
        try:
            return self.layout.rows[card]
        except (KeyError, TypeError):
            return self.layout.rows[names_of(self.layout.table).cards.find(card)]

    def column(self, place: str) -> int:
        """The cells of one place."""
        try:
            return self.layout.columns[place]
        except (KeyError, TypeError):
            return self.layout.columns[names_of(self.layout.table).places.find(place)]

    def names(self, cells: int) -> list[tuple[str, str]]:
        """Each of these cells as (card, place)."""
        return self.layout.names(whole(cells, "cells") & self.layout.cells)
