"""The fewest events that force something: a contradiction, or a mark."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from cluesat.deduction.facts import Facts
from cluesat.deduction.grid import Clash, settled
from cluesat.deduction.layout import Layout
from cluesat.deduction.rule_sets import CLAUSES
from cluesat.deduction.sat.backbone import Backbone


def fitting_deal(layout: Layout, facts: Sequence[Facts]) -> int:
    """Some deal that fits the facts, or 0."""
    try:
        grid = settled(layout, facts, CLAUSES.functions)
    except Clash:
        return 0
    return Backbone(layout).find(grid)


def minimal(events: Sequence[Facts], enough: Callable[[list[Facts]], bool]) -> list[Facts]:
    """Events that are `enough`, of which none can be left out, ending as early as possible.

    All the events together must be enough, and adding an event must never spoil that. Each member costs
    one bisection, so a long game is no slower than its logarithm.
    """
    firsts: dict[tuple[object, ...], Facts] = {}
    for facts in events:
        firsts.setdefault(facts[1:], facts)
    rest, core = list(firsts.values()), list[Facts]()
    while length := bisect_left(range(len(rest)), True, key=lambda length: enough(rest[:length] + core)):
        core.insert(0, rest[length - 1])
        del rest[length - 1 :]
    return core
