"""What each rule is worth: the figures of an ablation, by rule and by table size."""

from collections.abc import Iterator
from typing import NamedTuple

from cluesat.deduction.levels import SEEN
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.display.comparison.phrases import with_margin
from cluesat.display.comparison.players import gap
from cluesat.display.tables import Figures, Rows
from cluesat.experiments.intervals import Interval
from cluesat.experiments.results import Results

NEVER_FIRED = "never fired"


class Worth(NamedTuple):
    """What comes of taking one rule out."""

    change: float
    interval: Interval
    remark: str
    """If there is one, the change says nothing, or only how far off the turn limit is."""


Worths = dict[str, dict[int, Worth]]
"""By rule, and then by table size."""


def worths_in_play(results: Results) -> dict[str, Worths]:
    """For each whole level."""
    plan = results.plan
    differences = {pair.player: pair for pair in results.differences}
    found: dict[str, Worths] = {}
    for row in results.rows:
        if rule := plan.variant_of[row.player].rule:
            pair = differences[plan.key(row.player, row.players)]
            unfinished = 0 if plan.against else row.unfinished / row.games
            remark = _remark(rule in results.never_fired[pair.baseline], unfinished)
            found.setdefault(plan.whole_of[row.player], {}).setdefault(rule, {})[row.players] = Worth(
                *gap(pair), remark
            )
    return found


def worths_in_reading(results: Results) -> Worths:
    """Empty unless each level that a study read is the first without one rule."""
    whole, *others = results.plan.levels_read
    rules = rule_set(whole).labels
    lost = {str(RuleSet(whole, without=[rule])): rule for rule in rules if rule != SEEN.label}
    if not results.inference or not results.plan.ablate or not set(others) <= set(lost):
        return {}
    idle = {figures.players: figures.never_fired for figures in results.inference.levels if figures.level == whole}
    found: Worths = {}
    for figures in results.inference.levels:
        if figures.later is not None and figures.later_ci is not None:
            rule = lost[figures.level]
            remark = _remark(rule in idle[figures.players], figures.unfinished / figures.seats)
            found.setdefault(rule, {})[figures.players] = Worth(figures.later, figures.later_ci, remark)
    return found


def _remark(never_fired: bool, unfinished: float) -> str:
    if never_fired:
        return NEVER_FIRED
    if unfinished in (0, 1):
        return "unfinished" if unfinished else ""
    return f"{min(0.99, max(0.01, unfinished)):.0%} unfinished"


def ablation_tables(results: Results) -> Iterator[Figures]:
    measure = "The change in points of wins" if results.plan.against else "How many turns longer a game is"
    for whole, worths in worths_in_play(results).items():
        yield _table(f"What each rule of {whole} is worth", worths, f"{measure} without the rule")
    if worths := worths_in_reading(results):
        title = f"What each rule of {results.plan.levels_read[0]} is worth on the same events"
        yield _table(title, worths, "How many turns later a seat has the envelope without the rule")


def _table(title: str, worths: Worths, measure: str) -> Figures:
    sizes = list(next(iter(worths.values())))
    rows: Rows = [
        [rule, *(worth.remark or with_margin(worth.change, worth.interval) for worth in by_table.values())]
        for rule, by_table in worths.items()
    ]
    note = f"{measure}, deal by deal, with its 95% margin."
    return Figures(title, ["without", *(f"{players} players" for players in sizes)], rows, note)
