"""A figure against a parameter or the table's size: a line for each player, in a band of its 95% interval."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from cluesat.display.plots.drawing import DASHES, MARKERS, add_legend, colour_of, label
from cluesat.experiments.intervals import Interval
from cluesat.experiments.plan import Plan
from cluesat.experiments.results import Results, Row
from cluesat.notation.specs import Cell

WIDE_RANGE = 10
"""Values that differ by this factor get a scale of logarithms."""
CROWDED = 40
"""Names with more letters than this between them are slanted."""


class _Line(NamedTuple):
    player: str
    setting: str
    """What tells it from the player's other lines."""


def headline_figure(row: Row) -> tuple[float, Interval]:
    return (row.mean_turns, row.turns_ci) if row.win_rate is None or not row.win_ci else (row.win_rate, row.win_ci)


def draw_sweep(axes: Axes, results: Results) -> None:
    """Along the first parameter of the sweep. A player that does not have it is a level line."""
    plan = results.plan
    lines: dict[_Line, list[Row]] = {}
    for row in results.rows:
        lines.setdefault(_line_of(plan, row), []).append(row)
    values = [_value(plan, row) for row in results.rows if _is_varied(plan, row)]
    places = _set_scale(axes, list(dict.fromkeys(values)))
    for (line, rows), dashes, marker in zip(lines.items(), cycle(DASHES), cycle(MARKERS), strict=False):
        if _is_varied(plan, rows[0]):
            _draw_line(axes, line, {places[_value(plan, row)]: row for row in rows}, dashes, marker)
        else:
            ends = min(places.values()), max(places.values())
            _draw_line(axes, line, dict.fromkeys(ends, rows[0]), dashes, marker="")
    add_legend(axes)


def _draw_line(axes: Axes, line: _Line, rows: dict[float, Row], dashes: str, marker: str) -> None:
    places = sorted(rows)
    means, intervals = zip(*(headline_figure(rows[place]) for place in places), strict=True)
    lows, highs = zip(*intervals, strict=True)
    colour = colour_of(line.player)
    name = ", ".join(label(part) for part in line if part)
    axes.plot(places, means, color=colour, linestyle=dashes, marker=marker, markersize=4, label=name)
    axes.fill_between(places, lows, highs, color=colour, alpha=0.18, linewidth=0)


def _is_varied(plan: Plan, row: Row) -> bool:
    if not plan.sweep:
        return True
    variant = plan.variant_of[row.player]
    siblings = [other for other in plan.variants if other.swept_from == variant.swept_from]
    return variant.swept_from is not None and any(other.parameters.get(plan.sweep[0]) is not None for other in siblings)


def _value(plan: Plan, row: Row) -> Cell:
    return plan.variant_of[row.player].parameters.get(plan.sweep[0]) if plan.sweep else row.players


def _line_of(plan: Plan, row: Row) -> _Line:
    variant = plan.variant_of[row.player]
    others = {name: variant.parameters.get(name) for name in plan.sweep[1:] if variant.swept_from}
    setting = [f"{name}={value}" for name, value in others.items() if value is not None]
    if plan.sweep and len(plan.sittings) > 1:
        setting.append(f"{row.players} players")
    return _Line(variant.swept_from or row.player, ", ".join(setting))


def _set_scale(axes: Axes, values: Sequence[Cell]) -> dict[Cell, float]:
    """Where each value stands. Any but numbers are set out evenly, in the order given."""
    numbers = [value for value in values if isinstance(value, int | float) and not isinstance(value, bool)]
    are_numbers = len(numbers) == len(values)
    places: dict[Cell, float] = dict(zip(values, numbers if are_numbers else range(len(values)), strict=True))
    if are_numbers and 0 < WIDE_RANGE * min(numbers) <= max(numbers):
        axes.set_xscale("log")
        axes.xaxis.set_minor_locator(NullLocator())
    names = [f"{number:g}" for number in numbers] if are_numbers else [label(str(value)) for value in values]
    if sum(map(len, names)) > CROWDED and not are_numbers:
        axes.set_xticks(list(places.values()), names, rotation=30, ha="right")
    else:
        axes.set_xticks(list(places.values()), names)
    return places
