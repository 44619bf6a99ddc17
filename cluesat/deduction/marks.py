"""Marks and clues as users read them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal, NoReturn

from cluesat.deduction.engine import Engine
from cluesat.deduction.grid import Inference
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import SEEN, Level
from cluesat.model.bits import singles

Value = Literal["yes", "no", "unknown"]


@dataclass(frozen=True, slots=True)
class Mark:
    """One cell of a notebook. While `value` is "unknown", the fields after it are None or empty."""

    card: str
    place: str
    value: Value = "unknown"
    turn: int | None = None
    """The event after which the mark was made; the set-up is 0."""
    seen: bool | None = None
    """True if it was seen directly, False if it was deduced."""
    rule: str | None = None
    level: Level | None = None
    """The level of the hardest rule on the way to it."""
    premises: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The marked cells that the rule used, as (card, place)."""
    events: tuple[int, ...] = field(default=(), repr=False)
    """The events that the rule used: the one in which it was seen, or its clues."""

    def __bool__(self) -> NoReturn:
        raise TypeError('a mark is "yes", "no" or "unknown": compare its .value')


@dataclass(frozen=True, slots=True)
class Clue:
    """An open clue: since event `turn`, the place is known to hold one of these cards."""

    turn: int
    place: str
    cards: tuple[str, ...]


class MarkBook:
    """Every cell of one engine that has a tick or a cross."""

    def __init__(self) -> None:
        self._marks: dict[tuple[str, str], Mark] = {}
        self._made_at = dict.fromkeys(reversed(Level), 0)
        self._steps = 0

    def up_to_date(self, engine: Engine) -> dict[tuple[str, str], Mark]:
        steps = engine.grid.steps
        while self._steps < len(steps):
            self._add(steps[self._steps], bisect_right(engine.steps_after, self._steps), engine.layout)
            self._steps += 1
        return self._marks

    def _add(self, step: Inference, event: int, layout: Layout) -> None:
        made_at = self._made_at
        level = next(level for level, cells in made_at.items() if cells & step.because or level is step.rule.level)
        made_at[level] |= step.holds | step.lacks
        premises = tuple(layout.names(step.because))
        reason = event, step.rule is SEEN, step.rule.label, level, premises, step.events
        for cell in singles(step.holds | step.lacks):
            card, place = layout.names(cell)[0]
            value: Value = "yes" if cell & step.holds else "no"
            self._marks[card, place] = Mark(card, place, value, *reason)


def clues_of(engine: Engine) -> list[Clue]:
    """The clues that no tick explains, without their crossed-out cards."""
    layout, grid = engine.layout, engine.grid
    return [
        Clue(facts.event, layout.place_name(cells & grid.unknown or cells), layout.card_names(cells & grid.unknown))
        for facts in engine.facts
        for cells in facts.clues + facts.shows
        if cells in grid.clues
    ]
