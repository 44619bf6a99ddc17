"""A notebook as bitmasks, for players that must be quick."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cluesat.deduction.layout import Layout
from cluesat.model.arguments import Whole, whole
from cluesat.notation.names import names_of


class Course:
    """How a notebook filled."""

    __slots__ = ("_unknown_after", "last_event")

    def __init__(self, unknown_after: Sequence[int]) -> None:
        """The list may grow, but what it holds must not change."""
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
    no: int
    unknown: int
    needs: tuple[int, ...]
    """For each open clue and wrong accusation, the open cells of which a fitting deal holds at least one.

    A show by an unnamed player has one too, and only that kind can span several columns.
    """
    _course: Course = field(repr=False, compare=False)

    @property
    def unknown_after(self) -> tuple[int, ...]:
        """The cells that were open after each event, from the set-up on."""
        return self._course.unknown_after()

    def added_marks(self, event: Whole) -> bool:
        """Whether an event, by its number, led to any mark."""
        return self._course.added_marks(whole(event, "event", 1, self._course.last_event))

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

    def names(self, cells: Whole) -> list[tuple[str, str]]:
        """Each of these cells as (card, place)."""
        return self.layout.names(whole(cells, "cells") & self.layout.cells)
