"""`search` for a notebook that lacks a rule of BASIC, without which the backbone's witnesses would mislead it."""

from collections.abc import Iterator

from cluesat.deduction.facts import Facts
from cluesat.deduction.grid import Grid, Inference
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.rules import one_answer_a_category, one_place_a_card
from cluesat.deduction.sat.backbone import Backbone
from cluesat.deduction.sat.choices import Sat


class ShadowBackbone(Backbone):
    """It searches on a grid of its own, which has all those rules, and hands over only the crosses."""

    def __init__(self, layout: Layout, sat: Sat) -> None:
        super().__init__(layout, sat)
        self._shadow = Grid(layout)
        self._functions = (one_place_a_card, one_answer_a_category, super().rule)

    def finds_two_envelopes(self, grid: Grid) -> bool:
        """That would need the shadow to be settled first."""
        return False

    def rule(self, grid: Grid) -> Iterator[Inference]:
        shadow = self._shadow
        shadow.budget = grid.budget
        shadow.observe(Facts(0, grid.yes, grid.no, tuple(grid.clues), shows=tuple(grid.shows)))
        for cells in grid.wrong:
            shadow.observe(Facts(0, wrong=cells))
        shadow.settle(self._functions)
        if crosses := shadow.no & grid.unknown:
            yield Inference(SEARCH, 0, crosses & -crosses, grid.yes | grid.no, self._open_events(grid))
