"""The search behind "clues fill the hand": clues that share no card."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from cluesat.deduction.effort import allowance
from cluesat.deduction.grid import STEPS_A_CLUE, Grid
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
    if (grid.piercings and _still_pierced(grid, hand, free)) or unknown.bit_count() < 2 * free:
        return ()
    if len(grid.clues) > MANY_CLUES and not stirred and not _fresh_clue_may_fill(grid, hand, free):
        return ()
    grid.budget.spend(1 + STEPS_A_CLUE * len(grid.clues))
    clues = {clue & unknown: clue for clue in grid.clues if clue & unknown}
    if len(clues) < free:
        return ()
    if len(clues) > MANY_CLUES and (piercing := _piercing(list(clues), free - 1, grid.budget)):
        grid.piercings[hand] = piercing
        return ()
    clued = 0
    for left in clues:
        clued |= left
    if clued.bit_count() < 2 * free:
        return ()
    return [clues[left] for left in disjoint_clues(list(clues), free, unknown, grid.budget)]


def _still_pierced(grid: Grid, hand: int, free: int) -> bool:
    piercing = grid.piercings.pop(hand, 0)
    if not 0 < piercing.bit_count() < free or piercing & ~grid.unknown:
        return False
    if not all(clue & piercing for clue in grid.fresh if clue & hand):
        return False
    grid.piercings[hand] = piercing
    return True


def _fresh_clue_may_fill(grid: Grid, hand: int, free: int) -> bool:
    """False if no fresh clue is among those that fill the hand, and to look at them all would spare no later work."""
    unknown = hand & grid.unknown
    for left in [clue & unknown for clue in grid.fresh if clue & unknown and clue in grid.clues]:
        if free == 1:
            if left != unknown:
                return True
            continue
        grid.budget.spend(STEPS_A_CLUE * len(grid.clues))
        others = [clue & unknown for clue in grid.clues if not clue & left and clue & unknown]
        worth_piercing = len(others) > MANY_CLUES and _piercing(others, free - 2, grid.budget)
        if worth_piercing or disjoint_clues(others, free - 1, unknown ^ left, grid.budget):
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
    if not most:
        return 0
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
