"""Proofs that a person can follow: chains of rules, counts, and cases."""

from typing import NamedTuple

from cluesat.deduction.grid import Clash, Grid, Inference
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.rule_sets import CLAUSES
from cluesat.deduction.sat.matching import Shortage, match
from cluesat.model.bits import singles

MOST_SPLITS = 200


class Split(NamedTuple):
    """At least one of `cases` is true, given the marks in `because`."""

    kind: str
    """"clue", "accusation", "row" or "category"."""
    cases: list[Inference]
    because: int
    events: tuple[int, ...] = ()


class Refutation(NamedTuple):
    """Why a supposition fails: what follows from it, and how that ends."""

    supposed: Inference
    chain: list[Inference]
    end: Inference | Shortage | Split | None
    """A step that goes against a mark, a count that fails, or cases. None if there were too many to list."""
    cases: list["Refutation"]
    because: int
    """The marks that it uses from before the supposition."""


def trace(steps: list[Inference], cells: int) -> tuple[list[Inference], int]:
    """The steps that lead to these marks, each cut to what is needed, and the marks from before the steps."""
    chain = []
    for step in reversed(steps):
        if (step.holds | step.lacks) & cells:
            chain.append(step._replace(holds=step.holds & cells, lacks=step.lacks & cells))
            cells = cells & ~(step.holds | step.lacks) | step.because
    return chain[::-1], cells


class Prover:
    """Refutes suppositions that no deal fits."""

    def __init__(self) -> None:
        self._splits = 0

    def refute(self, grid: Grid, supposed: Inference) -> Refutation:
        after, end, uses = _follow(grid, supposed)
        cases: list[Refutation] = []
        if end is None and self._splits < MOST_SPLITS:
            self._splits += 1
            split = min(_splits(after), key=lambda split: _effort(after, split))
            cases = [self.refute(after, case) for case in split.cases]
            found: Inference | Shortage | Split | None = split
            uses = split.because
            for case in cases:
                uses |= case.because
        else:
            found = end
        chain, because = trace(after.steps[len(grid.steps) + 1 :], uses)
        return Refutation(supposed, chain, found, cases, because & ~(supposed.holds | supposed.lacks))


def _follow(grid: Grid, supposed: Inference) -> tuple[Grid, Inference | Shortage | None, int]:
    """The grid under a supposition, what breaks in it if anything does, and the marks which that uses."""
    grid, layout = grid.copy(), grid.layout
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
        cases = [Inference(SEARCH, holds=cell) for cell in singles(cells & grid.unknown)]
        return Split(kind, cases, cells & grid.no, events)

    layout = grid.layout
    splits = [one_of("clue", cells, event) for cells, event in grid.clues.items()]
    for cells, event in grid.wrong.items():
        cases = [Inference(SEARCH, lacks=cell) for cell in singles(cells & grid.unknown)]
        splits.append(Split("accusation", cases, cells & grid.yes, (event,)))
    splits += [one_of("row", card * layout.spread) for card in singles(layout.cards_in(grid.unknown))]
    return splits + [one_of("category", slot.cells) for slot in layout.slots if slot.cells & grid.unknown]


def _effort(grid: Grid, split: Split) -> tuple[int, int, int]:
    """Best is a split whose cases all break at once. Failing that, one on a clue, which always makes headway."""
    ends = [_follow(grid, case) for case in split.cases]
    unfinished = sum(end is None for _, end, _ in ends)
    steps = sum(1 + len(trace(after.steps[len(grid.steps) :], uses)[0]) for after, _, uses in ends)
    return bool(unfinished and not split.events), unfinished, steps
