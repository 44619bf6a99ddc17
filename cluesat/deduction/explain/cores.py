"""The fewest events that force something: a contradiction, or a mark."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cluesat.deduction.conditions import ALWAYS, Condition
from cluesat.deduction.facts import Facts
from cluesat.deduction.grid import Clash, settled
from cluesat.deduction.layout import Layout
from cluesat.deduction.rule_sets import CLAUSES
from cluesat.deduction.sat.backbone import Backbone
from cluesat.model.budget import Budget, OverBudget

# When a long run of events are all needed, so most likely are those before. No budget is enough to try a huge core.
LONG_RUN = 40
HUGE_CORE = 2_000


class Core(NamedTuple):
    """Events that are enough. Unless it is `minimal`, the search was cut short and some of them may not be needed."""

    events: list[Facts]
    minimal: bool


def fitting_deal(layout: Layout, facts: Sequence[Facts], budget: Budget, condition: Condition = ALWAYS) -> int:
    """Some deal that fits the facts and meets the condition, or 0."""
    try:
        grid = settled(layout, facts, CLAUSES.functions, budget)
    except Clash:
        return 0
    return Backbone(layout).deal_meeting(grid, condition)


def core_of(events: Sequence[Facts], enough: Callable[[list[Facts]], bool]) -> Core:
    """Events that are `enough`, of which none can be left out, ending as early as possible.

    All the events together must be enough, and adding an event must never spoil that. Each member costs
    one bisection, so a long game is no slower than its logarithm.
    """
    firsts: dict[tuple[object, ...], Facts] = {}
    for facts in events:
        firsts.setdefault(facts[1:], facts)
    rest = list(firsts.values())
    needed: list[Facts] = []
    in_a_row = 0
    try:
        while rest:
            before = len(rest)
            _shorten(rest, needed, enough, last_is_likely=in_a_row > 1)
            in_a_row = in_a_row + 1 if len(rest) == before else 0
            if rest:
                needed.insert(0, rest.pop())
            if in_a_row > LONG_RUN and len(rest) > HUGE_CORE:
                break
    except OverBudget:
        pass
    return Core(rest + needed, minimal=not rest)


def _shorten(
    rest: list[Facts], needed: list[Facts], enough: Callable[[list[Facts]], bool], last_is_likely: bool
) -> None:
    """Cut `rest` to its shortest start that is enough beside `needed`. It is enough at every moment."""
    least = 0
    length = len(rest) - 1 if last_is_likely else len(rest) // 2
    while least < len(rest):
        if enough(rest[:length] + needed):
            del rest[length:]
        else:
            least = length + 1
        length = (least + len(rest)) // 2
