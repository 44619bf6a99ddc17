"""An engine for events that are known to be true. It takes in all that have come since it was last read, at once."""

from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Facts
from cluesat.deduction.grid import Grid
from cluesat.deduction.layout import Layout
from cluesat.deduction.rule_sets import BASIC, RuleSet, has_basic


class Sketch(Engine):
    """Its marks are those of an engine that took each event in turn, but it cannot tell when or why they were made."""

    def __init__(self, layout: Layout, rules: RuleSet, waiting: list[Facts]) -> None:
        super().__init__(layout, rules)
        self.waiting = waiting
        self.unknown_when_read: dict[int, int] = {}
        """By the number of the last event at the time."""
        self._has_basic = has_basic(rules)
        if self._has_basic:
            self._functions = self._functions[len(BASIC.functions) :]

    def catch_up(self, event: int) -> None:
        """`event` is the number of the last that is waiting."""
        grid = self.grid
        all_held = 0
        all_lacked = 0
        for _, holds, lacks, _, _ in self.waiting:
            all_held |= holds
            all_lacked |= lacks
        grid.write(all_held, all_lacked)
        if self._reads_clues:
            for facts in self.waiting:
                grid.note_clues(facts)
        if grid.stirred or grid.fresh:
            self._settle(event, None)
        self.waiting.clear()
        self.unknown_when_read[event] = grid.unknown

    def _run_rules(self) -> None:
        grid = self.grid
        progress = True
        while progress:
            progress = False
            if self._has_basic and grid.stirred:
                _settle_basic(grid)
            for rule in self._functions:
                for _, holds, lacks, _, _ in rule(grid):
                    progress |= grid.write(holds, lacks)
                if progress:
                    break
        grid.stirred = 0
        grid.fresh.clear()


def _settle_basic(grid: Grid) -> None:
    """The four rules of BASIC, on all rows at once and with no reasons."""
    layout = grid.layout
    yes = grid.yes
    possible = yes | grid.unknown
    before = None
    while possible != before:
        before = possible
        placed = 0
        once = 0
        twice = 0
        for shift in layout.shifts:
            column = possible >> shift
            twice |= once & column
            once |= column
            placed |= yes >> shift
        open_rows = (twice & ~placed & layout.cards) * layout.spread
        taken_rows = (placed & layout.cards) * layout.spread
        possible &= yes | ~taken_rows
        yes = possible & ~open_rows
        for cells, _, _, _ in layout.slots:
            answer = cells & yes
            left = cells & possible
            if answer:
                possible ^= left ^ answer
            elif left.bit_count() == 1:
                yes |= left
                before = None
    grid.write(yes, layout.cells ^ possible)
