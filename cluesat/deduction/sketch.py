"""An engine for events that are known to be true. It takes in all that have come since it was last read, at once."""

from cluesat.deduction.bulk import settle_in_bulk, shared_out
from cluesat.deduction.effort import MOST_STEPS
from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Facts
from cluesat.deduction.layout import Layout
from cluesat.deduction.rule_sets import RuleSet, has_basic
from cluesat.deduction.sat.backbone import Backbone
from cluesat.deduction.sat.choices import USUAL_SAT
from cluesat.kernels import switch
from cluesat.model.budget import OverBudget


class Sketch(Engine):
    """Its marks are those of an engine that took each event in turn, but it cannot tell when or why they were made."""

    def __init__(self, layout: Layout, rules: RuleSet, waiting: list[Facts]) -> None:
        super().__init__(layout, rules)
        self.waiting = waiting
        self.unknown_when_read: dict[int, int] = {}
        """By the number of the last event at the time."""
        self.stirring_events: set[int] = set()
        """Some events that are known to have led to a mark."""
        self.is_settled = False
        self._holders, self._functions = shared_out(layout, rules)
        self._seen_in_bulk = 0
        """The marks that the rules which go in bulk have already seen."""

    def _new_backbone(self) -> Backbone:
        """Whoever chooses another solver or encoding means to time it, so that is not spared its calls."""
        if switch.are_on() and has_basic(self.rules) and self.rules.sat == USUAL_SAT and not self.layout.unsized:
            from cluesat.deduction.sat.vouching import CompiledBackbone

            return CompiledBackbone(self.layout)
        return super()._new_backbone()

    def catch_up(self, event: int, only_solution: bool) -> None:
        """`event` is the number of the last. For `only_solution`, the search may stop once two envelopes fit."""
        grid = self.grid
        all_held = 0
        all_lacked = 0
        for facts in self.waiting:
            all_held |= facts.holds
            all_lacked |= facts.lacks
        has_new_marks = grid.write(all_held, all_lacked)
        if has_new_marks and len(self.waiting) == 1 and event - 1 in self.unknown_when_read:
            self.stirring_events.add(event)
        if self._reads_clues:
            grid.budget.left = MOST_STEPS
            for facts in self.waiting:
                if facts.clues or facts.wrong or facts.shows:
                    grid.note_clues(facts)
        self.waiting.clear()
        self.is_settled = False
        try:
            self._settle_all(may_stop=only_solution and event in self.stirring_events)
        except OverBudget:
            raise self._refusal(event) from None
        if self.is_settled:
            self.unknown_when_read[event] = grid.unknown

    def _settle_all(self, may_stop: bool) -> None:
        grid = self.grid
        backbone = self.backbone
        if grid.stirred or grid.fresh:
            self._run_easier_rules()
            if backbone:
                backbone.forget_vouching()
        if backbone:
            if may_stop and backbone.finds_two_envelopes(grid):
                return
            while cross := next(backbone.rule(grid), None):
                grid.write(0, cross.lacks)
                self._run_easier_rules()
        grid.stirred = 0
        grid.fresh.clear()
        self.is_settled = True

    def _run_easier_rules(self) -> None:
        grid = self.grid
        progress = True
        while progress:
            progress = False
            if self._holders is not None and (changed := grid.stirred & ~self._seen_in_bulk):
                settle_in_bulk(grid, changed, self._holders)
                self._seen_in_bulk = grid.yes | grid.no
            for rule in self._functions:
                for _, holds, lacks, _, _ in rule(grid):
                    progress |= grid.write(holds, lacks)
                if progress:
                    break
