"""A grid under one set of rules, fed an event at a time."""

from cluesat.deduction.effort import TooHard, allowance
from cluesat.deduction.facts import Facts
from cluesat.deduction.grid import Grid
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import Level
from cluesat.deduction.rule_sets import RuleSet, has_basic
from cluesat.deduction.sat.backbone import Backbone
from cluesat.deduction.sat.shadow import ShadowBackbone
from cluesat.deduction.view import Course, View
from cluesat.model.budget import Budget, OverBudget


class Engine:
    """The grid, and three lists with an entry for the set-up and for each event."""

    def __init__(self, layout: Layout, rules: RuleSet) -> None:
        self.layout = layout
        self.rules = rules
        self.grid = Grid(layout)
        self.facts: list[Facts] = []
        self.steps_after: list[int] = []
        """How many of the grid's steps had been made."""
        self.unknown_after: list[int] = []
        self.backbone = self._new_backbone() if rules.level is Level.PERFECT else None
        self._reads_clues = rules.level in (Level.CLAUSES, Level.PERFECT)
        self._functions = (*rules.functions, self.backbone.rule) if self.backbone else rules.functions

    def _new_backbone(self) -> Backbone:
        kind = Backbone if has_basic(self.rules) else ShadowBackbone
        return kind(self.layout, self.rules.sat)

    def add(self, facts: Facts, budget: Budget | None = None) -> None:
        """Take the next event, on a budget of its own by default. After an exception only `until` may be called."""
        grid = self.grid
        if grid.observe(facts, self._reads_clues) or not self.facts:
            if self._reads_clues:  # The other rules take so little that they spend nothing.
                grid.budget = budget or allowance()
            if self.backbone:
                self.backbone.forget_vouching()
            try:
                grid.settle(self._functions)
            except OverBudget:
                raise self._refusal(facts.event) from None
        self.facts.append(facts)
        self.steps_after.append(len(grid.steps))
        self.unknown_after.append(grid.unknown)

    def _refusal(self, event: int) -> TooHard:
        easier = "clauses or counting" if self.backbone else "counting"
        return TooHard(
            f"by event {event:,} the clues are too tangled to work out at level {self.rules.level}. "
            f"Choose level {easier}, or stop at an earlier event"
        )

    def until(self, event: int) -> "Engine":
        """A new engine as this one stood after that event. It starts a solver of its own when it needs one."""
        twin = Engine(self.layout, self.rules)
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
