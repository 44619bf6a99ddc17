"""A grid under one set of rules, fed an event at a time."""

from collections.abc import Callable

from cluesat.deduction.conditions import Condition
from cluesat.deduction.effort import TooHard, allowance
from cluesat.deduction.facts import Facts, position_facts
from cluesat.deduction.grid import Grid, RuleFunction
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import Level
from cluesat.deduction.rule_sets import PERFECT, RuleSet, has_basic
from cluesat.deduction.sat.backbone import Backbone
from cluesat.deduction.sat.shadow import ShadowBackbone
from cluesat.deduction.view import Course, View
from cluesat.model.budget import Budget, OverBudget

Reader = Callable[["Engine"], list[RuleFunction]]
"""What gives an engine the functions of a user's rules, which read it as a notebook."""


class Engine:
    """The grid, and three lists with an entry for the set-up and for each event."""

    def __init__(self, layout: Layout, rules: RuleSet, reader: Reader | None = None) -> None:
        self.layout = layout
        self.rules = rules
        self.grid = Grid(layout)
        self.facts: list[Facts] = []
        self.steps_after: list[int] = []
        """How many of the grid's steps had been made."""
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
                self.backbone.forget_vouching()
            try:
                grid.settle(self._functions)
            except OverBudget:
                raise self._refusal(facts.event) from None
        self.steps_after.append(len(grid.steps))
        self.unknown_after.append(grid.unknown)

    def deal_meeting(self, condition: Condition) -> int:
        """For PERFECT's engine: a fitting deal that meets a condition, or 0."""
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
        """A new engine as this one stood after that event. It starts a solver of its own when it needs one."""
        twin = Engine(self.layout, self.rules, reader)
        twin.facts = self.facts[: event + 1]
        twin.steps_after = self.steps_after[: event + 1]
        twin.unknown_after = self.unknown_after[: event + 1]
        for step in self.grid.steps[: self.steps_after[event]]:
            twin.grid.mark(step)
        for facts in twin.facts:
            twin.grid.observe(facts, self._reads_clues)
        return twin

    def view(self, course: Course) -> View:
        grid = self.grid
        needs = tuple(grid.needs()) if self._reads_clues else ()
        return View(self.layout, grid.yes, grid.no, grid.unknown, needs, course)


def perfect_view(layout: Layout, yes: int, no: int, needs: tuple[int, ...]) -> View:
    """With every mark on which the deals that fit these agree, as the counters need. If none fits, it raises Clash."""
    engine = Engine(layout, PERFECT)
    engine.add(position_facts(layout, yes, no, needs))
    return engine.view(Course(engine.unknown_after))
