"""A grid at one level, fed a turn at a time."""

from cluesat.deduction.facts import Facts
from cluesat.deduction.grid import Grid
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import Level
from cluesat.deduction.rules import RULES
from cluesat.deduction.sat.backbone import Backbone


class Engine:
    """The grid, the facts of each turn, and how many of the grid's steps were made by the end of each."""

    def __init__(self, layout: Layout, level: Level) -> None:
        self.layout = layout
        self.level = level
        self.grid = Grid(layout)
        self.facts: list[Facts] = []
        self.steps_by_turn: list[int] = []
        self.backbone = Backbone(layout) if level is Level.PERFECT else None
        self.reads_clues = level in (Level.CLAUSES, Level.PERFECT)
        self._rules = (*RULES[level], self.backbone.rule) if self.backbone else RULES[level]

    def add(self, facts: Facts) -> None:
        """Take the next turn. After an exception only `until` may be called."""
        if self.grid.observe(self._legible(facts)) or not self.facts:
            if self.backbone:
                self.backbone.forget_vouching()
            self.grid.settle(self._rules)
        self.facts.append(facts)
        self.steps_by_turn.append(len(self.grid.steps))

    def _legible(self, facts: Facts) -> Facts:
        return facts if self.reads_clues else Facts(facts.turn, facts.holds, facts.lacks)

    def until(self, turn: int) -> "Engine":
        """A new engine as this one stood after that turn. It starts a solver of its own when it needs one."""
        twin = Engine(self.layout, self.level)
        twin.facts, twin.steps_by_turn = self.facts[: turn + 1], self.steps_by_turn[: turn + 1]
        for step in self.grid.steps[: self.steps_by_turn[turn]]:
            twin.grid.mark(step)
        for facts in twin.facts:
            twin.grid.observe(self._legible(facts))
        return twin
