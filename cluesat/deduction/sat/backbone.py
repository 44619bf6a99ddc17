"""PERFECT: the cells on which all fitting deals agree, from one long-lived SAT solver.

Only crosses need proving, since the last place left in a row is ticked by the rules. An open cell stays
open as long as some fitting deal, a witness, holds it. Each witness vouches for its own cells and for all
that it can reach by passing cards round; the solver is asked, under an assumption, only about the rest.
"""

from collections.abc import Iterator

from pysat.solvers import Minicard

from cluesat.deduction.grid import Grid, Inference
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.sat.encoding import at_most_constraints, negated, true_cells, variables
from cluesat.deduction.sat.matching import search

FIRST_CONFLICT_BUDGET = 200
CONFLICTS_A_BRANCH = 20  # About what one branch of the matching search costs.


class Backbone:
    """The solver and the witnesses of one grid, which may gain facts but never lose any."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.sat_calls = 0
        self._solver: Minicard | None = None
        self._told_crosses = 0
        self._told_clauses: set[int] = set()
        self._witnesses: list[int] = []
        self._vouched = 0

    def forget_vouching(self) -> None:
        """Call after each new fact, which may rule out any witness."""
        self._vouched = 0

    def rule(self, grid: Grid) -> Iterator[Inference]:
        """Cross out the first cell that no fitting deal holds, and leave the rest to the easier rules."""
        doubtful = grid.unknown & ~self._vouched
        if not doubtful:
            return
        needs = grid.needs()
        if not self._vouched:
            self._witnesses = self._surviving(grid, needs)
            for deal in reversed(self._witnesses):
                doubtful &= ~deal
            for deal in reversed(self._witnesses):
                if doubtful:
                    doubtful &= ~self._within_reach(deal, grid, needs, doubtful)
        while doubtful:
            cell = doubtful & -doubtful
            deal = self.find(grid, cell, doubtful)
            if not deal:
                self._vouched = grid.unknown & ~doubtful
                events = (*grid.clues.values(), *grid.wrong.values())
                yield Inference(SEARCH, 0, cell, grid.yes | grid.no, events)
                return
            self._witnesses.append(deal)
            doubtful &= ~deal
            if doubtful:
                doubtful &= ~self._within_reach(deal, grid, needs, doubtful)
        self._vouched = grid.unknown

    def _surviving(self, grid: Grid, needs: list[int]) -> list[int]:
        deals = [deal for deal in self._witnesses if not deal & grid.no]
        for need in needs:
            deals = [deal for deal in deals if deal & need]
        return deals

    def _within_reach(self, deal: int, grid: Grid, needs: list[int], wanted: int) -> int:
        """The cells that the deal can fill by passing cards round a ring of holders.

        Each holder in a ring gives one card and gets one, so sizes hold. No holder gives the only card that
        meets one of its clues, so clues hold. The envelope's three slots may all change, so there each
        need keeps one card fixed.
        """
        movable = deal & grid.unknown
        envelope = self.layout.envelope
        for need in needs:
            met = need & deal
            if need & envelope or not met & (met - 1):
                movable &= ~(met & -met)
        unknown = grid.unknown
        holders, asked = [], []
        for cells, _, _, shift in self.layout.holders:
            if gives := cells & movable:
                holders.append(holder := [(cells & unknown) >> shift, gives >> shift])
                if cells & wanted:
                    asked.append((holder, (cells & wanted) >> shift, shift))
        reached = 0
        for holder, cards, shift in asked:
            passed, before = holder[1], 0
            while passed != before and cards & ~passed:
                before = passed
                for takes, gives in holders:
                    if passed & takes:
                        passed |= gives
            holder[1] = passed  # Whoever can pass this holder a card can get any of these back.
            reached |= (cards & passed) << shift
        return reached

    def find(self, grid: Grid, cell: int = 0, wanted: int = 0) -> int:
        """A deal that fits a settled grid and holds `cell`, or 0. It leans toward the `wanted` cells.

        Clause learning takes exponential time on pigeonholes, and matching does on tangles of clues, so
        they take turns, with budgets that double.
        """
        solver = self._told(grid)
        if wanted != cell:
            solver.set_phases(variables(wanted))
        assumptions = [cell.bit_length()] if cell else []
        budget, branches = FIRST_CONFLICT_BUDGET, None
        while True:
            self.sat_calls += 1
            solver.conf_budget(budget)
            answer = solver.solve_limited(assumptions, expect_interrupt=True)
            if answer is True:
                return true_cells(solver.get_model())
            if answer is False:
                return 0
            branches = branches or search(grid, cell)
            for _ in range(budget // CONFLICTS_A_BRANCH):
                deal = next(branches, None)
                if deal != 0:
                    return deal or 0
            budget *= 2

    def _told(self, grid: Grid) -> Minicard:
        """The solver, brought up to date. The crosses of a settled grid imply its ticks."""
        if self._solver is None:
            self._solver = Minicard()
            for literals, most in at_most_constraints(self.layout):
                self._solver.add_atmost(literals, most)
        solver = self._solver
        if grid.no != self._told_crosses:
            solver.add_atmost(variables(grid.no ^ self._told_crosses), 0)
            self._told_crosses = grid.no
        for cells in grid.clues:
            if cells not in self._told_clauses:
                self._told_clauses.add(cells)
                solver.add_clause(variables(cells))
        for cells in grid.wrong:
            if -cells not in self._told_clauses:
                self._told_clauses.add(-cells)
                solver.add_clause(negated(cells))
        return solver
