"""The engine: a grid under one set of rules, which takes a game's events one at a time.

After each event the rules run until nothing more follows. The engine works on bitmasks, and `MarkBook` turns its steps
into the `Mark` values that users read.
"""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NoReturn

from cluesat.deduction.backbone import Backbone, ShadowBackbone
from cluesat.deduction.facts import Condition, Facts, position_facts
from cluesat.deduction.grid import Derivation, Grid, RuleFunction
from cluesat.deduction.layout import Layout, OpenCellHistory, View
from cluesat.deduction.levels import SEEN, Level
from cluesat.deduction.rule_sets import PERFECT, RuleSet, has_basic
from cluesat.model.cards import singles
from cluesat.model.limits import Budget, OverBudget, TooHard, allowance

Reader = Callable[["Engine"], list[RuleFunction]]
"""A function that binds a user's rules to an engine, which they then read as a notebook."""


class Engine:
    """A grid and its history, which is three lists with an entry for the set-up and for each event."""

    def __init__(self, layout: Layout, rules: RuleSet, reader: Reader | None = None) -> None:
        self.layout = layout
        self.rules = rules
        self.grid = Grid(layout)
        self.facts: list[Facts] = []
        self.steps_after: list[int] = []
        """How many of the grid's steps had been made after each event."""
        self.unknown_after: list[int] = []
        self.backbone = self._new_backbone() if rules.level is Level.PERFECT else None
        self._own_functions = reader(self) if reader else []
        self._reads_clues = rules.level in (Level.CLAUSES, Level.PERFECT) or bool(reader)
        searching = [self.backbone.rule] if self.backbone else []
        self._functions = (*rules.functions, *self._own_functions, *searching)

    def _new_backbone(self) -> Backbone:
        kind = Backbone if has_basic(self.rules) else ShadowBackbone
        return kind(self.layout, self.rules.sat)

    def add(self, facts: Facts, budget: Budget | None = None) -> None:
        """Take the next event, on a budget of its own by default. After an exception only `until` may be called."""
        grid = self.grid
        self.facts.append(facts)
        # A user's rule may find something even in an event that is no news.
        if grid.observe(facts, self._reads_clues) or not facts.event or self._own_functions:
            if self._reads_clues:  # The other rules take so little that they spend nothing.
                grid.budget = budget or allowance()
            if self.backbone:
                self.backbone.forget_coverage()
            try:
                grid.settle(self._functions)
            except OverBudget:
                raise self._refusal(facts.event) from None
        self.steps_after.append(len(grid.steps))
        self.unknown_after.append(grid.unknown)

    def deal_meeting(self, condition: Condition) -> int:
        """Return a fitting deal that meets a condition, or 0. Only an engine with a backbone can answer."""
        assert self.backbone
        self.grid.budget = allowance()
        try:
            return self.backbone.deal_meeting(self.grid, condition)
        except BaseException as error:
            self.backbone = self._new_backbone()  # Its solver may have been told only half of something.
            self._functions = (*self.rules.functions, self.backbone.rule)
            if isinstance(error, OverBudget):
                raise TooHard("the query is too tangled to answer. Ask about a part of it") from None
            raise

    def _refusal(self, event: int) -> TooHard:
        easier = "clauses or counting" if self.backbone else "counting"
        return TooHard(
            f"by event {event:,} the clues are too tangled to work out at level {self.rules.level}. "
            f"Choose level {easier}, or stop at an earlier event"
        )

    def until(self, event: int, reader: Reader | None = None) -> "Engine":
        """Return a new engine as this one stood after that event. It starts a solver of its own when it needs one."""
        twin = Engine(self.layout, self.rules, reader)
        twin.facts = self.facts[: event + 1]
        twin.steps_after = self.steps_after[: event + 1]
        twin.unknown_after = self.unknown_after[: event + 1]
        for step in self.grid.steps[: self.steps_after[event]]:
            twin.grid.mark(step)
        for facts in twin.facts:
            twin.grid.observe(facts, self._reads_clues)
        return twin

    def view(self, history: OpenCellHistory) -> View:
        grid = self.grid
        needs = tuple(grid.needs()) if self._reads_clues else ()
        return View(self.layout, grid.yes, grid.no, grid.unknown, needs, history)


def perfect_view(layout: Layout, yes: int, no: int, needs: tuple[int, ...]) -> View:
    """Return the view with every mark that these marks and needs imply. Raise Clash if no deal fits them."""
    engine = Engine(layout, PERFECT)
    engine.add(position_facts(layout, yes, no, needs))
    return engine.view(OpenCellHistory(engine.unknown_after))


# Marks and clues as users read them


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
    """The label of the rule that made it."""
    level: Level | None = None
    """The level of the hardest rule on the way to it."""
    premises: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """The marked cells that the rule used, as (card, place)."""
    events: tuple[int, ...] = field(default=(), repr=False)
    """The events that the rule used: the one in which it was seen, or its clues."""

    def __bool__(self) -> NoReturn:
        raise TypeError('a mark is "yes", "no" or "unknown": compare its .value')

    def to_dict(self) -> dict[str, Any]:
        """Return the mark's fields as plain values, which JSON can hold.

        >>> cluesat.load("examples/friday.clue")["Wrench", "Cat"].to_dict()["rule"]
        'seen'
        """
        lists = {"premises": [list(cell) for cell in self.premises], "events": list(self.events)}
        return asdict(self) | lists | {"level": self.level and str(self.level)}


@dataclass(frozen=True, slots=True)
class Clue:
    """An open clue: since event `turn`, the place is known to hold one of these cards."""

    turn: int
    place: str
    cards: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return the clue as plain values."""
        return {"turn": self.turn, "place": self.place, "cards": list(self.cards)}


class MarkBook:
    """The marks of one engine, built from its steps."""

    def __init__(self) -> None:
        self._marks: dict[tuple[str, str], Mark] = {}
        self._made_at = dict.fromkeys(reversed(Level), 0)
        self._steps = 0

    def up_to_date(self, engine: Engine) -> dict[tuple[str, str], Mark]:
        """Read the steps that the engine has made since the last call, and return all the marks by (card, place)."""
        steps = engine.grid.steps
        while self._steps < len(steps):
            self._add(steps[self._steps], bisect_right(engine.steps_after, self._steps), engine.layout)
            self._steps += 1
        return self._marks

    def _add(self, step: Derivation, event: int, layout: Layout) -> None:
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
    """List the clues that no tick explains, without their crossed-out cards."""
    layout, grid = engine.layout, engine.grid
    return [
        Clue(facts.event, layout.place_name(cells & grid.unknown or cells), layout.card_names(cells & grid.unknown))
        for facts in engine.facts
        for cells in facts.clues + facts.wide
        if cells in grid.clues
    ]
