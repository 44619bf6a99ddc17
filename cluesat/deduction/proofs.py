"""Proofs that a person can follow: chains of rules, counts, and cases.

The solver's own proofs are not readable, so a mark is proved again by refutation. `Prover` supposes the opposite and
applies the rules. If neither they nor a count break, it splits into cases and refutes each.
"""

from functools import cache
from typing import NamedTuple

from cluesat.deduction.grid import Clash, Derivation, Grid
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.matching import Shortage, match
from cluesat.deduction.rule_sets import CLAUSES
from cluesat.model.cards import singles
from cluesat.model.limits import STEPS_A_CLUE, STEPS_A_MARK, STEPS_A_SETTLING, STEPS_A_SPLIT, OverBudget

MOST_SPLITS = 200


class Split(NamedTuple):
    """At least one of `cases` is true, given the marks in `because`."""

    kind: str
    """"clue", "wide", "accusation", "row" or "category"."""
    cases: list[Derivation]
    because: int
    events: tuple[int, ...] = ()


class Refutation(NamedTuple):
    """Why a supposition fails: what follows from it, and how that ends."""

    supposed: Derivation
    chain: list[Derivation]
    end: Derivation | Shortage | Split | None
    """A step that goes against a mark, a count that fails, or cases. None if there were too many to list."""
    cases: list["Refutation"]
    because: int
    """The marks that it uses from before the supposition."""


def trace(steps: list[Derivation], cells: int) -> tuple[list[Derivation], int]:
    """Return the steps that lead to these marks, each cut to what is needed, and the earlier marks that they use."""
    chain = []
    for step in reversed(steps):
        if (step.holds | step.lacks) & cells:
            chain.append(step._replace(holds=step.holds & cells, lacks=step.lacks & cells))
            cells = cells & ~(step.holds | step.lacks) | step.because
    return chain[::-1], cells


class Prover:
    """A prover that refutes suppositions which no deal fits, with at most MOST_SPLITS splits into cases."""

    def __init__(self) -> None:
        self._splits = 0

    def refute(self, grid: Grid, supposed: Derivation) -> Refutation:
        """Refute a supposition. When the grid's budget is spent, the cases that are left go unlisted."""
        try:
            after, end, uses = _follow(grid, supposed)
        except OverBudget:
            return Refutation(supposed, [], None, [], 0)
        split = self._next_split(after) if end is None else None
        cases: list[Refutation] = []
        if split:
            cases = [self.refute(after, case) for case in split.cases]
            uses = split.because
            for case in cases:
                uses |= case.because
        chain, because = trace(after.steps[len(grid.steps) + 1 :], uses)
        return Refutation(supposed, chain, split or end, cases, because & ~(supposed.holds | supposed.lacks))

    def _next_split(self, grid: Grid) -> Split | None:
        if self._splits >= MOST_SPLITS:
            return None
        self._splits += 1
        try:
            return _easiest_split(grid)
        except OverBudget:
            return None


def _follow(grid: Grid, supposed: Derivation) -> tuple[Grid, Derivation | Shortage | None, int]:
    """Return the grid under a supposition, what breaks in it if anything does, and the marks which that uses."""
    layout = grid.layout
    grid.budget.spend(STEPS_A_SETTLING + STEPS_A_CLUE * (len(grid.clues) + len(grid.wide) + len(grid.wrong)))
    grid = grid.copy()
    try:
        grid.mark(supposed)
        grid.settle(CLAUSES.functions)
    except Clash as clash:
        step = clash.inference
        cell = next(singles(step.holds & grid.no | step.lacks & grid.yes))
        return grid, step._replace(holds=step.holds & cell, lacks=step.lacks & cell), step.because | cell
    shortage = match(grid)
    if not isinstance(shortage, Shortage):
        return grid, None, 0
    rows, columns = shortage.cards * layout.spread, sum(hand.cells for hand in shortage.holders)
    return grid, shortage, rows & ~columns if shortage.crowded else columns & ~rows


def _splits(grid: Grid) -> list[Split]:
    def one_of(kind: str, cells: int, *events: int) -> Split:
        cases = [Derivation(SEARCH, holds=cell) for cell in singles(cells & grid.unknown)]
        return Split(kind, cases, cells & grid.no, events)

    layout = grid.layout
    splits = [one_of("clue", cells, event) for cells, event in grid.clues.items()]
    splits += [one_of("wide", cells, event) for cells, event in grid.still_wide().items()]
    for cells, event in grid.wrong.items():
        cases = [Derivation(SEARCH, lacks=cell) for cell in singles(cells & grid.unknown)]
        splits.append(Split("accusation", cases, cells & grid.yes, (event,)))
    splits += [one_of("row", card * layout.spread) for card in singles(layout.cards_in(grid.unknown))]
    return splits + [one_of("category", slot.cells) for slot in layout.slots if slot.cells & grid.unknown]


class _Effort(NamedTuple):
    """The cost of a split, such that a smaller one is better.

    The best split has cases that all fail at once. The next best is one on a clue, which always makes headway.
    """

    no_headway: bool = False
    unfinished: int = 0
    steps: int = 0


def _easiest_split(grid: Grid) -> Split:
    """Return the first of the splits that take the least effort."""

    @cache
    def outcome(holds: int, lacks: int) -> tuple[bool, int]:
        """Return whether a case is left unfinished, and how many steps it takes."""
        after, end, uses = _follow(grid, Derivation(SEARCH, holds, lacks))
        steps = after.steps[len(grid.steps) :]
        grid.budget.spend(STEPS_A_MARK * len(steps))
        return end is None, 1 + len(trace(steps, uses)[0])

    def effort_of(split: Split, to_beat: _Effort | None) -> _Effort:
        """Add up the effort of a split's cases, and stop once it reaches `to_beat`."""
        effort = _Effort()
        for case in split.cases:
            is_unfinished, steps = outcome(case.holds, case.lacks)
            unfinished = effort.unfinished + is_unfinished
            effort = _Effort(unfinished > 0 and not split.events, unfinished, effort.steps + steps)
            if to_beat and effort >= to_beat:
                break
        return effort

    best, *others = _splits(grid)
    grid.budget.spend(STEPS_A_SPLIT * len(others))
    least = effort_of(best, None)
    for split in others:
        effort = effort_of(split, least)
        if effort < least:
            best = split
            least = effort
    return best
