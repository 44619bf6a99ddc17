"""PERFECT: the cells on which all fitting deals agree, from one long-lived SAT solver.

Only crosses need proving, since the last place left in a row is ticked by the rules. An open cell stays
open as long as some fitting deal, a witness, holds it. Each witness vouches for its own cells and for all
that it can reach by passing cards round; the solver is asked, under an assumption, only about the rest.
"""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from cluesat.deduction.conditions import NEVER, Condition
from cluesat.deduction.grid import MANY_CLUES, Grid, Inference
from cluesat.deduction.layout import Layout
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.sat.choices import USUAL_SAT, Sat
from cluesat.deduction.sat.matching import search
from cluesat.deduction.sat.mending import mended
from cluesat.deduction.sat.solver import Solver, literals_of
from cluesat.deduction.sat.witness import Witness, meeting

FIRST_CONFLICT_BUDGET = 200
CONFLICTS_A_BRANCH = 20  # About what one branch of the matching search costs.
MOST_IDLE_VARIABLES = 200
"""Each makes a model longer, so past these the solver is started afresh."""
WITNESSES_KEPT_UP = 2
MOST_MENDED = 4
"""When fewer survive a fact, so many of the latest are tried for mending."""
STEPS_A_WITNESS = 0.6
STEPS_A_HOLDER = 0.7


class Backbone:
    """The solver and the witnesses of one grid, which may gain facts but never lose any."""

    def __init__(self, layout: Layout, sat: Sat = USUAL_SAT) -> None:
        self.layout = layout
        self._sat = sat
        self.sat_calls = 0
        self._solver: Solver | None = None
        self._witnesses: list[Witness] = []
        self._vouched = 0
        self._events: tuple[int, ...] = ()

    def forget_vouching(self) -> None:
        """Call after each new fact, which may rule out any witness."""
        self._vouched = 0

    def rule(self, grid: Grid) -> Iterator[Inference]:
        """Cross out the first cell that no fitting deal holds, and leave the rest to the easier rules."""
        doubtful = grid.unknown & ~self._vouched
        if not doubtful:
            return
        if not self._vouched:
            self._witnesses = self._surviving(grid)
            doubtful = self._unvouched(grid, doubtful)
        while doubtful:
            cell = doubtful & -doubtful
            # A deal that meets a clue twice over has more cards to pass round.
            deal = self.find(grid, cell, reduce(or_, grid.clues, doubtful) & grid.unknown)
            if not deal:
                self._vouched = grid.unknown & ~doubtful
                yield Inference(SEARCH, 0, cell, grid.yes | grid.no, self._open_events(grid))
                return
            witness = Witness(deal, grid)
            self._witnesses.append(witness)
            doubtful &= ~deal
            if doubtful:
                doubtful &= ~witness.reach(grid, doubtful)
        self._vouched = grid.unknown

    def finds_two_envelopes(self, grid: Grid) -> bool:
        """True if one deal shows, at little cost, that the envelope is not settled. The easier rules have run."""
        open_answers = grid.unknown & self.layout.envelope
        if not open_answers:
            return False
        self._witnesses = self._surviving(grid)
        if not self._witnesses:
            self._witnesses.append(Witness(self.find(grid), grid))
        first, *others = self._witnesses
        alternatives = open_answers & ~first.deal
        return any(other.deal & alternatives for other in others) or bool(first.reach(grid, alternatives))

    def _surviving(self, grid: Grid) -> list[Witness]:
        """The witnesses that fit what is new since the grid was last settled."""
        witnesses = self._witnesses
        if grid.stirred:
            witnesses = [witness for witness in witnesses if not witness.deal & grid.no]
            for witness in witnesses:
                witness.reached = witness.deal
        if grid.fresh:
            envelope = self.layout.envelope
            needs = [cells for cells in grid.fresh if cells in grid.clues or cells in grid.shows]
            needs += [envelope ^ cells for cells in grid.fresh if cells in grid.wrong]
            for need in needs:
                witnesses = meeting(witnesses, need, is_shared=bool(need & envelope) or need in grid.shows)
        if len(witnesses) < WITNESSES_KEPT_UP and len(witnesses) < len(self._witnesses):
            self._mend_into(witnesses, grid)
        return witnesses

    def _mend_into(self, witnesses: list[Witness], grid: Grid) -> None:
        if len(grid.clues) + len(grid.shows) > MANY_CLUES:
            return
        for lost in self._witnesses[: -MOST_MENDED - 1 : -1]:
            if lost not in witnesses and (deal := mended(lost.deal, lost.fixed, grid)):
                witnesses.append(Witness(deal, grid))
                if len(witnesses) == WITNESSES_KEPT_UP:
                    return

    def _unvouched(self, grid: Grid, doubtful: int) -> int:
        reached = 0
        for witness in self._witnesses:
            reached |= witness.reached
        doubtful &= ~reached
        asked = 0
        for witness in reversed(self._witnesses):
            if not doubtful:
                break
            doubtful &= ~witness.reach(grid, doubtful)
            asked += 1
        grid.budget.spend(STEPS_A_WITNESS * len(self._witnesses) + STEPS_A_HOLDER * len(self.layout.holders) * asked)
        return doubtful

    def _open_events(self, grid: Grid) -> tuple[int, ...]:
        """The events of the open clues. Crosses that rest on the same thousands of them share one tuple."""
        events = tuple(sorted([*grid.clues.values(), *grid.wide_shows().values(), *grid.wrong.values()]))
        if events != self._events:
            self._events = events
        return self._events

    def find(self, grid: Grid, cells: int = 0, wanted: int = 0) -> int:
        """A deal that fits a settled grid and holds all the `cells`, or 0. It leans toward the `wanted` cells."""
        solver = self._told(grid)
        if wanted != cells:
            solver.lean_toward(wanted)
        condition = Condition(True, cells)
        return self._solve(grid, solver, literals_of(condition), condition)

    def deal_meeting(self, grid: Grid, condition: Condition) -> int:
        """A deal that fits a settled grid and meets a condition, or 0. The solver is left with the same deals."""
        condition = condition.given(grid.yes, grid.no)
        if condition == NEVER:
            return 0
        if not grid.unknown:
            return grid.yes
        for witness in self._witnesses:
            if condition.is_met_by(witness.deal):
                return witness.deal
        if self._solver and self._solver.idle_variables > MOST_IDLE_VARIABLES:
            self._solver = None
        solver = self._told(grid)
        if condition.needs_all and not condition.parts:
            return self._solve(grid, solver, literals_of(condition), condition)
        with solver.supposing(condition, grid.budget) as assumptions:
            return self._solve(grid, solver, assumptions, condition)

    def _told(self, grid: Grid) -> Solver:
        solver = self._solver = self._solver or Solver(self.layout, grid.budget, self._sat)
        solver.tell(grid)
        return solver

    def _solve(self, grid: Grid, solver: Solver, assumptions: list[int], condition: Condition) -> int:
        """The assumptions are those of the condition.

        Clause learning takes exponential time on pigeonholes, and matching does on tangles of clues, so
        they take turns, each twice as long as the last, until one has the answer or the grid's budget is spent.
        """
        conflicts = FIRST_CONFLICT_BUDGET
        branches = None
        while True:
            self.sat_calls += 1
            deal = solver.deal_with(assumptions, conflicts, grid.budget)
            if deal is not None:
                return deal
            branches = branches or search(grid, condition)
            for _ in range(conflicts // CONFLICTS_A_BRANCH):
                deal = next(branches, None)
                if deal != 0:
                    return deal or 0
            conflicts = min(2 * conflicts, FIRST_CONFLICT_BUDGET + solver.conflicts_within(grid.budget))
