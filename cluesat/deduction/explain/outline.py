"""What is shown of a reason, or of a list of events, that is too long to read."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from cluesat.model.words import counted, listed

T = TypeVar("T")

MOST_WHOLE = 100
"""So many steps or events are shown in full."""
OUTLINE_LINES = 40
EACH_END = 15
HOW_TO_SEE_ALL = "`cluesat why --full` on the saved game prints them all, and in Python they are the reason's `steps`."


class Line(NamedTuple):
    depth: int
    text: str
    left_out: int = 0
    """How many steps it stands in for, if it is not one itself."""


class Outline(NamedTuple):
    lines: list[Line]

    @property
    def left_out(self) -> int:
        return sum(line.left_out for line in self.lines)

    @property
    def note(self) -> str:
        return f"This is an outline, which leaves out {counted(self.left_out, 'step')}."


def ends_of(items: Sequence[T]) -> tuple[Sequence[T], int, Sequence[T]]:
    """The first few, how many are left out, and the last few. A short list is all among the first."""
    if len(items) <= MOST_WHOLE:
        return items, 0, []
    return items[:EACH_END], len(items) - 2 * EACH_END, items[-EACH_END:]


def numbers_told(numbers: Sequence[int], last: str = "and") -> str:
    """`1, 2 and 3`, with the middle of a long list only counted."""
    first, left_out, final = ends_of(numbers)
    between = [f"... ({left_out:,} more) ..."] if left_out else []
    return listed([*first, *between, *final], last)


def whole_reason(depths: Sequence[int], steps: Sequence[str]) -> Outline:
    return Outline([Line(depth, step) for depth, step in zip(depths, steps, strict=True)])


def outline_of(depths: Sequence[int], steps: Sequence[str]) -> Outline:
    """All of a short reason. Of a long one, its outermost steps, and a count in place of each run of the others."""
    whole = whole_reason(depths, steps)
    if len(steps) <= MOST_WHOLE:
        return whole
    folds = (_folded(whole.lines, depth) for depth in range(max(depths), 1, -1))
    lines = next((lines for lines in folds if len(lines) <= OUTLINE_LINES), None) or _folded(whole.lines, 1)
    if len(lines) > OUTLINE_LINES:
        lines = [*lines[:EACH_END], _gap(lines[EACH_END:-EACH_END]), *lines[-EACH_END:]]
    return Outline(lines)


def _folded(lines: list[Line], depth: int) -> list[Line]:
    folded: list[Line] = []
    for too_deep, run in groupby(lines, lambda line: line.depth > depth):
        some = list(run)
        folded += [_gap(some)] if too_deep else some
    return folded


def _gap(lines: list[Line]) -> Line:
    steps = sum(line.left_out or 1 for line in lines)
    return Line(min(line.depth for line in lines), f"... {counted(steps, 'step')} left out ...", steps)
