"""Find how two notebooks of one table differ, in their marks and in their odds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from cluesat.counting.odds import Odds
from cluesat.deduction.engine import Value
from cluesat.deduction.notebook import Notebook
from cluesat.errors import InputError
from cluesat.model.words import counted, visible

LEAST_CHANGE = 1e-9
"""Exact odds that differ by less than this are the same."""
_MARKS = {"yes": "a tick", "no": "a cross", "unknown": "open"}


class MarkChange(NamedTuple):
    """A cell whose mark differs between two notebooks. Each value is "yes", "no" or "unknown"."""

    card: str
    place: str
    before: Value
    after: Value


class ChanceChange(NamedTuple):
    """A cell whose chance differs between two notebooks."""

    card: str
    place: str
    before: float
    after: float


@dataclass(frozen=True, repr=False)
class Comparison:
    """The difference between two notebooks, as `Notebook.compare` gives it. Jupyter draws them side by side.

    Attributes:
        before: A copy of the notebook that `compare` was called on.
        after: A copy of the other notebook.
    """

    before: Notebook
    after: Notebook

    def __post_init__(self) -> None:
        if {*self.before.deck.cards} != {*self.after.deck.cards} or {*self.before.places} != {*self.after.places}:
            raise InputError("only notebooks with the same cards and the same players and piles can be compared")

    def _cells(self) -> list[tuple[str, str]]:
        return [(card, place) for card in self.before.deck.cards for place in self.before.places]

    @cached_property
    def marks(self) -> list[MarkChange]:
        """The cells whose marks differ, row by row."""
        changes = (MarkChange(*cell, self.before[cell].value, self.after[cell].value) for cell in self._cells())
        return [change for change in changes if change.before != change.after]

    @cached_property
    def _odds(self) -> tuple[Odds, Odds]:
        return Odds(self.before), Odds(self.after)

    @cached_property
    def chances(self) -> list[ChanceChange]:
        """The cells whose odds differ, with the largest change first.

        Odds depend on the events and not on the level, so two levels of one position have none. Where the odds are
        estimated, a change within their margins is left out.
        """
        if self.before.game == self.after.game:
            return []
        before, after = self._odds
        least = max(LEAST_CHANGE, before.error + after.error)
        changes = (ChanceChange(*cell, before[cell], after[cell]) for cell in self._cells())
        differing = [change for change in changes if abs(change.after - change.before) > least]
        return sorted(differing, key=lambda change: -round(abs(change.after - change.before), 9))

    @property
    def exact(self) -> bool:
        """Whether the `chances` were counted, and not estimated."""
        return self.before.game == self.after.game or all(odds.exact for odds in self._odds)

    def to_dict(self) -> dict[str, Any]:
        """Return `marks`, `chances` and `exact` as plain values."""
        changes = {"marks": [one._asdict() for one in self.marks], "chances": [one._asdict() for one in self.chances]}
        return changes | {"exact": self.exact}

    def __str__(self) -> str:
        lines = [
            f"{card}, {place}: {_MARKS[before]}, then {_MARKS[after]}" for card, place, before, after in self.marks
        ]
        odds = [f"The odds differ in {counted(len(self.chances), 'cell')}."] if self.chances else []
        return "\n".join([*map(visible, lines or ["The marks are the same."]), *odds])

    def __repr__(self) -> str:
        return f"<Comparison with {counted(len(self.marks), 'different mark')}>"

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)
