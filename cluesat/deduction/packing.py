"""The search behind "clues fill the hand": clues that share no card."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from cluesat.deduction.effort import allowance
from cluesat.deduction.grid import MANY_CLUES, STEPS_A_CLUE, Grid, Piercing
from cluesat.deduction.layout import Hand
from cluesat.model.bits import singles
from cluesat.model.budget import Budget

STEPS_A_BRANCH = 2
STEPS_A_CELL = 0.3


def cells_to_search(grid: Grid, hands: Sequence[tuple[Hand, int]], shortest: int) -> int:
    """The cells of the clues. Where clues are many, only of the hands that they may have come to fill."""
    clued = 0
    if len(grid.clues) <= MANY_CLUES:
        if grid.piercings:
            grid.piercings.clear()
        for clue in grid.clues:
            clued |= clue
        return clued
    grid.budget.spend(STEPS_A_CLUE * len(grid.fresh) * len(hands))
    for hand, size_known_by in hands:
        if _may_be_filled(grid, hand, size_known_by, shortest):
            for left in _open_cells_of_clues(grid, hand.cells & grid.unknown):
                clued |= left
    return clued


def _may_be_filled(grid: Grid, hand: Hand, size_known_by: int, shortest: int) -> bool:
    """No clues filled the hand when the grid was last settled, so only what is new can make them."""
    stirred = (hand.cells | size_known_by) & grid.stirred
    if not stirred and not any(clue & hand.cells for clue in grid.fresh):
        return False
    unknown = hand.cells & grid.unknown
    free = hand.most - (hand.cells & grid.yes).bit_count()
    if not unknown or free <= 0 or _is_pierced(grid, hand.cells, free):
        return False
    return shortest * free <= unknown.bit_count() and bool(stirred or _fresh_clue_fills(grid, unknown, free))


def _open_cells_of_clues(grid: Grid, unknown: int) -> list[int]:
    """What each clue on some open cells has of them."""
    grid.budget.spend(2 * STEPS_A_CLUE * len(grid.clues))
    return [clue & unknown for clue in grid.clues if clue & unknown]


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
    cells = _piercing(clues, free - 1, grid.budget) if len(clues) >= free else 0
    grid.piercings[hand] = Piercing(cells, retry_at=2 * len(grid.clues))
    return bool(cells)


def _fresh_clue_fills(grid: Grid, unknown: int, free: int) -> bool:
    """Whether some fresh clue is among those that fill a hand."""
    for left in [clue & unknown for clue in grid.fresh if clue & unknown and clue in grid.clues]:
        if free == 1:
            fills = left != unknown
        else:
            grid.budget.spend(STEPS_A_CLUE / 2 * len(grid.clues))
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
