"""Figures with their intervals, a line for each: what each rule is worth, and a league's ratings."""

from collections.abc import Mapping, Sequence
from itertools import cycle

from matplotlib.axes import Axes

from cluesat.display.comparison.ablation import Worths
from cluesat.display.plots.drawing import GREY, MARKERS, add_legend, colour_of, error_bar, name_the_rows
from cluesat.experiments.results import Rating

SPREAD = 0.7
"""How much of a line's height its table sizes share."""


def draw_worths(axes: Axes, by_level: Mapping[str, Worths]) -> None:
    """A line for each rule, in its level's colour, with a mark for each table size."""
    lines = [(level, rule, by_size) for level, worths in by_level.items() for rule, by_size in worths.items()]
    sizes = list(lines[0][2])
    offsets = {players: SPREAD * ((at + 0.5) / len(sizes) - 0.5) for at, players in enumerate(sizes)}
    markers = dict(zip(sizes, cycle(MARKERS), strict=False))
    axes.axvline(0, color=GREY, linewidth=1)
    for at, (level, _, by_size) in enumerate(lines):
        if at % 2:
            axes.axhspan(at - 0.5, at + 0.5, color="#f4f4f4", zorder=0)
        for players, worth in by_size.items():
            if not worth.remark:
                errors = error_bar(worth.change, worth.interval)
                y = at + offsets[players]
                colour = colour_of(level)
                face = "white" if worth.is_floor else colour
                axes.errorbar(worth.change, y, xerr=errors, fmt=markers[players], color=colour, markersize=4, mfc=face)
    for at, (_, _, by_size) in enumerate(lines):
        alike = len({worth.remark for worth in by_size.values()}) == 1
        for players in sizes[:1] if alike else sizes:
            _write_remark(axes, at if alike else at + offsets[players], by_size[players].remark)
    name_the_rows(axes, [rule if len(by_level) == 1 else f"{level}: {rule}" for level, rule, _ in lines])
    for players, marker in markers.items() if sizes[1:] else ():
        axes.plot([], [], marker, color=GREY, markersize=4, label=f"{players} players")
    if any(worth.is_floor for _, _, by_size in lines for worth in by_size.values()):
        axes.plot([], [], "o", color=GREY, markersize=4, mfc="white", label="at least: some\nare unfinished")
    if axes.get_legend_handles_labels()[0]:
        add_legend(axes)


def _write_remark(axes: Axes, y: float, remark: str) -> None:
    """Beside the line of zero, where there is more room."""
    left, right = axes.get_xlim()
    shift, side = (-6, "right") if -left > right else (6, "left")
    axes.annotate(remark, (0, y), (shift, 0), textcoords="offset points", ha=side, va="center", color=GREY, fontsize=8)


def draw_ratings(axes: Axes, ratings: Sequence[Rating]) -> None:
    axes.axvline(0, color=GREY, linewidth=1)
    for at, rating in enumerate(ratings):
        errors = error_bar(rating.rating, rating.ci)
        axes.errorbar(rating.rating, at, xerr=errors, fmt="o", color=colour_of(rating.player), capsize=3)
    name_the_rows(axes, [rating.player for rating in ratings])
