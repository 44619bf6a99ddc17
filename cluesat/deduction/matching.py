"""A search for deals by bipartite matching, which the backbone runs in turn with the SAT solver.

Clause learning takes exponential time to see that ten cards cannot fit in nine slots. Matching cards to free slots by
augmenting paths sees it at once. `match` ignores the clues, and `search` branches on those that it leaves unmet.
"""

from collections.abc import Iterator
from typing import NamedTuple

from cluesat.deduction.facts import ALWAYS, NEVER, Condition
from cluesat.deduction.grid import Clash, Derivation, Grid
from cluesat.deduction.layout import Hand
from cluesat.deduction.levels import SEARCH
from cluesat.deduction.rule_sets import CLAUSES
from cluesat.model.limits import STEPS_A_CARD_MATCHED, STEPS_A_CLUE, STEPS_A_HOLDER_MATCHED, STEPS_A_PART


class Shortage(NamedTuple):
    """A violation of Hall's condition: a count that cannot work out.

    If `crowded`, the cards can go nowhere but to these holders, which have too little room. Otherwise the
    holders can hold nothing but these cards, and need more.
    """

    holders: list[Hand]
    cards: int
    crowded: bool


def match(grid: Grid) -> int | Shortage:
    """Return a deal that agrees with a settled grid's marks, ignoring its clues, or else why there is none."""
    holders = grid.layout.holders
    grid.budget.spend(STEPS_A_CARD_MATCHED * grid.layout.width + STEPS_A_HOLDER_MATCHED * len(holders))
    allowed = [(hand.cells & ~grid.no) >> hand.shift for hand in holders]
    held = [(hand.cells & grid.yes) >> hand.shift for hand in holders]
    loose = grid.layout.cards & ~sum(held)

    def take(holder: int, visited: set[int]) -> bool:
        """Give the holder one more card: a loose one, or one that its owner can replace."""
        nonlocal loose
        visited.add(holder)
        if cards := allowed[holder] & loose:
            loose ^= cards & -cards
            held[holder] |= cards & -cards
            return True
        for other in range(len(holders)):
            if other not in visited and (cards := allowed[holder] & held[other]) and take(other, visited):
                held[other] ^= cards & -cards
                held[holder] |= cards & -cards
                return True
        return False

    for holder, hand in enumerate(holders):
        while held[holder].bit_count() < hand.least:
            if not take(holder, visited := set[int]()):
                return Shortage([holders[i] for i in sorted(visited)], sum(held[i] for i in visited), False)
    for holder, hand in enumerate(holders):
        if loose and held[holder].bit_count() < hand.most:
            take(holder, set())
    if not loose:
        return sum(cards << hand.shift for cards, hand in zip(held, holders, strict=True))
    cards, full = loose & -loose, list[int]()
    while more := [i for i in range(len(holders)) if i not in full and allowed[i] & cards]:
        full += more
        cards |= sum(held[i] for i in more)
    return Shortage([holders[i] for i in sorted(full)], cards, True)


def search(grid: Grid, condition: Condition) -> Iterator[int]:
    """Look for a fitting deal that meets a condition, branching only on that and on clues.

    Yields 0 at each branch, so that the caller can pause the search, and a deal when it finds one.
    """
    waiting = [(grid, 0, 0, condition)]
    while waiting:
        yield 0
        before, holds, lacks, condition = waiting.pop()
        grid = before.copy()
        try:
            grid.mark(Derivation(SEARCH, holds, lacks))
            condition = _settle_under(grid, condition)
        except Clash:
            continue
        deal = 0 if condition == NEVER else match(grid)
        if not deal or isinstance(deal, Shortage):
            continue
        grid.budget.spend(3 * STEPS_A_CLUE * (len(grid.clues) + len(grid.wide) + len(grid.wrong)))
        unmet = [need for need in grid.needs() if not need & deal]
        if not unmet and condition.is_met_by(deal):
            yield deal
            return
        choices = min(unmet, key=int.bit_count) if unmet else condition.cells
        if choice := choices & -choices:
            waiting += [(grid, 0, choice, condition), (grid, choice, 0, condition)]


def _settle_under(grid: Grid, condition: Condition) -> Condition:
    """Make the marks that the condition forces, and return what is left of it."""
    while True:
        grid.settle(CLAUSES.functions)
        if condition == ALWAYS:
            return condition
        grid.budget.spend(STEPS_A_PART * condition.size)
        condition = condition.given(grid.yes, grid.no)
        if condition.needs_all and condition.holds & condition.lacks:
            return NEVER
        if not (condition.needs_all and grid.mark(Derivation(SEARCH, condition.holds, condition.lacks))):
            return condition
