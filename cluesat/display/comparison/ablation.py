"""What each rule is worth: the figures of an ablation, by rule and by table size."""

from collections.abc import Iterator
from typing import NamedTuple

from cluesat.display.comparison.phrases import with_margin
from cluesat.display.comparison.players import gap
from cluesat.display.tables import Figures, Rows
from cluesat.experiments.intervals import Interval
from cluesat.experiments.results import Results

MOST_UNFINISHED = 0.5
"""Past this share, a figure says only how far off the last turn is."""


class Worth(NamedTuple):
    """What comes of taking one rule out."""

    change: float
    interval: Interval
    never_fired: bool
    unfinished: float
    """The share that counts at the last turn."""

    @property
    def is_floor(self) -> bool:
        """Whether the true change is larger."""
        return 0 < self.unfinished <= MOST_UNFINISHED

    @property
    def remark(self) -> str:
        """What stands in place of a change that says nothing."""
        if self.never_fired:
            return "never fired"
        return f"{self.unfinished:.0%} unfinished" if self.unfinished > MOST_UNFINISHED else ""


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
            worth = Worth(*gap(pair), rule in results.never_fired[pair.baseline], unfinished)
            found.setdefault(plan.whole_of[row.player], {}).setdefault(rule, {})[row.players] = worth
    return found


def worths_in_reading(results: Results) -> Worths:
    """Empty unless each level that a study read is the first without one rule."""
    if not results.inference or not results.plan.ablate:
        return {}
    whole, *others = results.plan.levels_read
    rules = {figures.level: set(figures.rules) for figures in results.inference.levels}
    if not all(rules[level] < rules[whole] and len(rules[level]) == len(rules[whole]) - 1 for level in others):
        return {}
    idle = {figures.players: figures.never_fired for figures in results.inference.levels if figures.level == whole}
    found: Worths = {}
    for figures in results.inference.levels:
        if figures.later is not None and figures.later_ci is not None:
            (rule,) = rules[whole] - rules[figures.level]
            never_fired = rule in idle[figures.players]
            worth = Worth(figures.later, figures.later_ci, never_fired, figures.unfinished / figures.seats)
            found.setdefault(rule, {})[figures.players] = worth
    return found


def ablation_tables(results: Results) -> Iterator[Figures]:
    measure = "The change in points of wins" if results.plan.against else "How many turns longer a game is"
    for whole, worths in worths_in_play(results).items():
        yield _table(f"What each rule of {whole} is worth", worths, f"{measure} without the rule")
    if worths := worths_in_reading(results):
        title = f"What each rule of {results.plan.levels_read[0]} is worth on the same events"
        yield _table(title, worths, "How many turns later a seat has the envelope without the rule")


def _table(title: str, worths: Worths, measure: str) -> Figures:
    sizes = list(next(iter(worths.values())))
    rows: Rows = [[rule, *map(_cell, by_table.values())] for rule, by_table in worths.items()]
    note = f"{measure}, deal by deal, with its 95% margin."
    if shares := [worth.unfinished for by_table in worths.values() for worth in by_table.values() if worth.is_floor]:
        note += f" After > the true figure is larger, since some ({max(shares):.1%} at most) are unfinished."
    return Figures(title, ["without", *(f"{players} players" for players in sizes)], rows, note)


def _cell(worth: Worth) -> str:
    return worth.remark or f"{'>' if worth.is_floor else ''}{with_margin(worth.change, worth.interval)}"
