"""Marks and clues as users read them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Literal, NoReturn

from cluesat.deduction.engine import Engine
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


def marks_of(engine: Engine) -> dict[tuple[str, str], Mark]:
    """Every cell that has a tick or a cross."""
    layout = engine.layout
    marks = {}
    made_at = dict.fromkeys(reversed(Level), 0)
    for number, step in enumerate(engine.grid.steps):
        level = next(level for level, cells in made_at.items() if cells & step.because or level is step.rule.level)
        made_at[level] |= step.holds | step.lacks
        event = bisect_right(engine.steps_after, number)
        premises = tuple(layout.names(step.because))
        reason = event, step.rule is SEEN, step.rule.label, level, premises, step.events
        for cell in singles(step.holds | step.lacks):
            card, place = layout.names(cell)[0]
            value: Value = "yes" if cell & step.holds else "no"
            marks[card, place] = Mark(card, place, value, *reason)
    return marks


def clues_of(engine: Engine) -> list[Clue]:
    """The clues that no tick explains, without their crossed-out cards."""
    layout, grid = engine.layout, engine.grid
    return [
        Clue(facts.event, layout.place_name(cells), layout.card_names(cells & grid.unknown))
        for facts in engine.facts
        for cells in facts.clues
        if cells in grid.clues
    ]
