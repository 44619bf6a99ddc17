"""The search behind "clues fill the hand": clues that share no card."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from cluesat.deduction.effort import allowance
from cluesat.deduction.grid import STEPS_A_CLUE, Grid, Piercing
from cluesat.model.bits import singles
from cluesat.model.budget import Budget

MANY_CLUES = 40
"""With more than these, it pays to rule a search out before starting it."""
STEPS_A_BRANCH = 2
STEPS_A_CELL = 0.3


def filling_clues(grid: Grid, hand: int, free: int, stirred: bool) -> Sequence[int]:
    """`free` clues of a hand that share no open cell and leave some out, or none.

    Unless the hand was `stirred`, there were none when the grid was last settled.
    """
    unknown = hand & grid.unknown
    crowded = len(grid.clues) > MANY_CLUES
    if ((crowded or grid.piercings) and _is_pierced(grid, hand, free)) or unknown.bit_count() < 2 * free:
        return ()
    if crowded and not stirred and not _fresh_clue_fills(grid, unknown, free):
        return ()
    clues = _open_cells_of_clues(grid, unknown)
    if len(clues) < free:
        return ()
    clued = 0
    for left in clues:
        clued |= left
    if clued.bit_count() < 2 * free:
        return ()
    return [clues[left] for left in disjoint_clues(list(clues), free, unknown, grid.budget)]


def _open_cells_of_clues(grid: Grid, unknown: int) -> dict[int, int]:
    """Each clue on some open cells, by those that it has of them."""
    grid.budget.spend(1 + STEPS_A_CLUE * len(grid.clues))
    return {clue & unknown: clue for clue in grid.clues if clue & unknown}


def _is_pierced(grid: Grid, hand: int, free: int) -> bool:
    """True if fewer than `free` cells are known to meet all the hand's clues, so that too few are disjoint."""
    cells, retry_at = grid.piercings.get(hand, (0, MANY_CLUES))
    if cells:
        still_open = not cells & ~grid.unknown
        if still_open and cells.bit_count() < free and all(clue & cells for clue in grid.fresh if clue & hand):
            return True
    elif len(grid.clues) < retry_at:
        return False
    clues = _open_cells_of_clues(grid, hand & grid.unknown)
    cells = _piercing(list(clues), free - 1, grid.budget) if len(clues) >= free else 0
    grid.piercings[hand] = Piercing(cells, retry_at=2 * len(grid.clues))
    return bool(cells)


def _fresh_clue_fills(grid: Grid, unknown: int, free: int) -> bool:
    """Whether some fresh clue is among those that fill a hand."""
    for left in [clue & unknown for clue in grid.fresh if clue & unknown and clue in grid.clues]:
        if free == 1:
            fills = left != unknown
        else:
            grid.budget.spend(STEPS_A_CLUE * len(grid.clues))
            others = [clue & unknown for clue in grid.clues if clue & unknown and not clue & left]
            fills = bool(disjoint_clues(others, free - 1, unknown ^ left, grid.budget))
        if fills:
            return True
    return False


def disjoint_clues(clues: Sequence[int], count: int, cells: int, budget: Budget | None = None) -> tuple[int, ...]:
    """`count` clues that share no cell and leave out some of `cells`, or none if there are no such clues."""
    work = budget or allowance()
    dead_ends: set[tuple[int, int, bool]] = set()

    def extend(usable: list[int], needed: int, free: int) -> tuple[int, ...] | None:
        if len(usable) < needed:
            return None
        work.spend(STEPS_A_BRANCH + 3 * STEPS_A_CLUE * len(usable))
        reach = 0
        for clue in usable:
            reach |= clue
        must_spare = reach == free  # Otherwise some cell is already sure to be left out.
        if (reach, needed, must_spare) in dead_ends:
            return None
        if needed == 1:
            return next(((clue,) for clue in usable if clue != free), None)
        smallest = sum(sorted(map(int.bit_count, usable))[:needed])
        if smallest + must_spare > reach.bit_count() or (needed > 3 and _piercing(usable, needed - 1, work)):
            return None
        cell = reach & -reach
        through = [clue for clue in usable if clue & cell]
        work.spend(len(through) * (1 + STEPS_A_CLUE / 2 * len(usable)))
        for clue in through:
            rest = extend([other for other in usable if not other & clue], needed - 1, free ^ clue)
            if rest:
                return (clue, *rest)
        found = extend([clue for clue in usable if not clue & cell], needed, free)
        if not found:
            dead_ends.add((reach, needed, must_spare))
        return found

    return extend(list(clues), count, cells) or ()


def _piercing(clues: Sequence[int], most: int, budget: Budget) -> int:
    """At most this many cells that meet every clue, if a greedy choice finds them: no more clues are disjoint."""
    cells_of = {clue: tuple(singles(clue)) for clue in clues}
    budget.spend(STEPS_A_CELL * sum(map(len, cells_of.values())))
    piercing = 0
    for _ in range(most):
        counts = Counter(chain.from_iterable(cells_of.values()))
        budget.spend(2 * STEPS_A_BRANCH + STEPS_A_CLUE * (counts.total() + len(cells_of)))
        busiest = max(counts, key=counts.__getitem__)
        piercing |= busiest
        cells_of = {clue: cells for clue, cells in cells_of.items() if not clue & busiest}
        if not cells_of:
            return piercing
    return 0
