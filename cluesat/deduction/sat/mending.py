"""A deal that a new fact rules out can often be made to fit again by a swap or two, which costs less than a new one."""

from cluesat.deduction.grid import Grid
from cluesat.deduction.layout import Layout

MOST_SWAPS = 4


def mended(deal: int, fixed: int, grid: Grid) -> int:
    """A deal that fits a settled grid, or 0. The cards of `fixed` cells are not given in exchange."""
    possible = grid.yes | grid.unknown
    for _ in range(MOST_SWAPS):
        targets = _first_fault(deal, grid)
        if not targets:
            return 0 if grid.wrong and deal & grid.layout.envelope in grid.wrong else deal
        swap = _swap_into(targets & possible, deal, deal & ~grid.yes & ~fixed, possible, grid.layout)
        if not swap:
            return 0
        deal ^= swap
        fixed |= swap & targets
    return 0


def _first_fault(deal: int, grid: Grid) -> int:
    """The row of a card that lies in a crossed cell, or else the cells of a clue or show that is not met, or 0."""
    if crossed := deal & grid.no:
        return grid.layout.row(crossed & -crossed)
    for clue in grid.clues | grid.shows if grid.shows else grid.clues:
        if not clue & deal:
            return clue
    return 0


def _swap_into(targets: int, deal: int, spare: int, possible: int, layout: Layout) -> int:
    """The four cells that change when a card moves to one of the targets, and a spare card to where it was; or 0."""
    while targets:
        target = targets & -targets
        targets ^= target
        source = layout.row(target) & deal
        taker, _, _, taker_shift = layout.holder_of[target.bit_length()]
        giver, _, _, giver_shift = layout.holder_of[source.bit_length()]
        if cards := ((spare & taker) >> taker_shift) & ((possible & giver) >> giver_shift):
            card = cards & -cards
            return target | source | (card << taker_shift) | (card << giver_shift)
    return 0
