"""Plots, as matplotlib figures. None touches pyplot or its global state."""

import io
import warnings
from collections.abc import Sequence
from itertools import accumulate, cycle
from typing import TYPE_CHECKING, Any

from cluesat.extras import need
from cluesat.model.deck import CATEGORIES
from cluesat.model.table import ENVELOPE
from cluesat.model.words import visible

need("plots", "Plotting")

from matplotlib.axes import Axes  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402
from matplotlib.ticker import MaxNLocator, PercentFormatter  # noqa: E402

if TYPE_CHECKING:
    from cluesat.counting.odds import Odds
    from cluesat.experiments.results import Results

# Okabe and Ito's colours, which most colour-blind readers can tell apart. Lines differ in their dashes too.
COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#d55e00", "#e69f00", "#56b4e9", "#555555")
DASHES = ("-", "--", "-.", ":")


class Plot(Figure):
    """A figure that Jupyter can show without pyplot."""

    def png(self, dpi: int) -> bytes:
        with warnings.catch_warnings(action="ignore"):  # A name may hold a letter that the font lacks.
            self.savefig(picture := io.BytesIO(), format="png", dpi=dpi, metadata={"Software": None})
        return picture.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png(90)


def label(name: str) -> str:
    """A name as text: not as mathematics, and not hidden from a legend by a leading underscore."""
    name = visible(name if len(name) <= 32 else f"{name[:14]}…{name[-17:]}").replace("$", r"\$")
    return f" {name}" if name.startswith("_") else name


def set_out(axes: Axes, title: str, x: str, y: str) -> Axes:
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
    axes.set(xlabel=x, ylabel=y, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e4e4e4")
    return axes


def draw_lines(axes: Axes, lines: dict[str, tuple[Any, Any]], **style: Any) -> None:
    for (name, (x, y)), colour, dashes in zip(lines.items(), cycle(COLOURS), cycle(DASHES), strict=False):
        axes.plot(x, y, color=colour, linestyle=dashes, label=label(name), **style)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend(frameon=False, fontsize=9, loc="upper left", bbox_to_anchor=(1, 1))


def result_plots(results: "Results") -> dict[str, Plot]:
    """Each plot of a comparison, by its title."""
    figures: dict[str, Plot] = {}

    def new(title: str, x: str, y: str) -> Axes:
        figures[title] = Plot((6.4, max(3.4, 0.3 * len(results.rows))), layout="constrained")
        return set_out(figures[title].subplots(), title, x, y)

    plan, rows = results.plan, results.rows
    if plan.against:
        axes = new("Games won", f"share of games against {label(plan.against)}, with 95% interval", "player")
        axes.xaxis.set_major_formatter(PercentFormatter(1, 0))
        axes.axvline(1 / plan.players, color="#555555", linestyle="--", label="fair share")
        axes.figure.legend(frameon=False, loc="upper right")
    else:
        axes = new("Turns to solve the case", "mean turns, with 95% interval", "player")
    for at, (row, colour) in enumerate(zip(rows, cycle(COLOURS), strict=False)):
        mean, (low, high) = row.mean_turns if row.win_rate is None else row.win_rate, row.win_ci or row.turns_ci
        axes.barh(at, mean, xerr=[[max(0, mean - low)], [max(0, high - mean)]], color=colour, capsize=3)
        axes.annotate(
            format(mean, ".1%" if plan.against else ".1f"), (high, at), (4, 0), textcoords="offset points", va="center"
        )
    axes.set_yticks(range(len(rows)), [label(row.player) for row in rows])
    axes.yaxis.grid(False)
    axes.margins(x=0.12)
    axes.invert_yaxis()

    axes = new("The spread of game lengths", "turn", "games over by then")
    ended = {
        player: ([min(lengths) - 1, *lengths], [0, *(games / rows[0].games for games in accumulate(lengths.values()))])
        for player, lengths in results.lengths.items()
    }
    draw_lines(axes, ended, drawstyle="steps-post")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))

    axes = new("Wins by seat", "seat", "share of games won")
    draw_lines(axes, {row.player: (range(1, plan.players + 1), row.seat_wins) for row in rows}, marker="o")
    axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    axes.set_ylim(bottom=0)

    if results.inference:
        axes = new("Marks known, on the same events", "turn", "ticks and crosses in a notebook")
        draw_lines(axes, {f.level: (range(len(f.marks_by_turn)), f.marks_by_turn) for f in results.inference.levels})
    return figures


def odds_plot(odds: "Sequence[Odds]") -> Plot:
    """From the odds after each event: each card's chance of being in the envelope, and the bits of doubt left."""
    events = range(len(odds))
    figure = Plot((10, 5.8), layout="constrained")
    *panels, last = figure.subplots(2, 2).flat
    for axes, category, cards in zip(panels, CATEGORIES, odds[0].notebook.candidates, strict=True):
        set_out(axes, f"The {category}", "event", "chance in the envelope").set_ylim(-0.03, 1.03)
        draw_lines(axes, {card: (events, [then[card, ENVELOPE] for then in odds]) for card in cards}, marker=".")
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    set_out(last, "Doubt about the envelope", "event", "bits left")
    last.plot(events, [then.bits for then in odds], color="#222222", marker=".")
    last.set_ylim(bottom=0)
    last.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure
