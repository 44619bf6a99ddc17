"""The rules of BASIC and COUNTING in bulk: on all rows at once, and with no reasons."""

from collections.abc import Sequence
from functools import lru_cache

from cluesat.deduction.grid import Grid, RuleFunction
from cluesat.deduction.layout import Hand, Layout
from cluesat.deduction.rule_sets import BASIC, RuleSet, has_basic
from cluesat.deduction.rules import hand_sizes


@lru_cache(maxsize=256)
def shared_out(layout: Layout, rules: RuleSet) -> tuple[Sequence[Hand] | None, tuple[RuleFunction, ...]]:
    """The holders to count in bulk, or None if these rules cannot go in bulk; and the functions that are left."""
    if not has_basic(rules):
        return None, rules.functions
    harder = rules.functions[len(BASIC.functions) :]
    if harder[:1] == (hand_sizes,) and not layout.unsized:
        return layout.holders, harder[1:]
    return layout.slots, harder


def settle_in_bulk(grid: Grid, changed: int, holders: Sequence[Hand]) -> None:
    """Until nothing more follows from the cells that have changed. Some deal must fit.

    The envelope's two rules are those of a hand, for a slot of one card.
    """
    layout = grid.layout
    yes = grid.yes
    possible = yes | grid.unknown
    while changed:
        unknown = possible ^ yes
        ticked = 0
        once = 0
        twice = 0
        for shift in layout.shifts:
            column = possible >> shift
            twice |= once & column
            once |= column
            ticked |= yes >> shift
        taken_rows = (ticked & layout.cards) * layout.spread
        open_rows = (twice & ~ticked & layout.cards) * layout.spread
        possible &= yes | ~taken_rows
        yes = possible & ~open_rows
        unknown_after_rows = possible ^ yes
        changed |= unknown ^ unknown_after_rows
        for cells, size, _, _ in holders:
            if cells & changed and cells & unknown_after_rows:
                if (cells & yes).bit_count() == size:
                    possible &= yes | ~cells
                elif (cells & possible).bit_count() == size:
                    yes |= cells & possible
        changed = unknown_after_rows ^ possible ^ yes
    grid.write(yes, layout.cells ^ possible)
