"""What all plots share: the figure, names as text, colours and lines."""

import colorsys
import io
import warnings
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cluesat.display.plots.fonts import add_fallbacks
from cluesat.errors import InputError
from cluesat.model.arguments import described
from cluesat.model.words import visible

GREY = "#555555"
# Okabe and Ito's colours, which most colour-blind readers can tell apart. Lines differ in their dashes too.
COLOURS = ("#0072b2", "#009e73", "#cc79a7", "#d55e00", "#e69f00", "#56b4e9", GREY)
DASHES = ("-", "--", "-.", ":")
MARKERS = "osD^vP*Xp"
LONGEST_NAME = 48

_PLAYERS_COLOURS = {
    **dict(zip(("basic", "counting", "clauses", "perfect", "smart", "most-crosses", "bluffer"), COLOURS, strict=True)),
    "smart-exact": "#8c6d1f",
    "expert": "#5e3c99",
    "expert-safe": "#a58fd6",
    "person": "#a0403c",
}


class Plot(Figure):
    """A figure that Jupyter can show without pyplot."""

    def draw(self, renderer: Any) -> None:
        add_fallbacks(self)
        super().draw(renderer)

    def png(self, dpi: int) -> bytes:
        with warnings.catch_warnings(action="ignore"):  # A name may hold a letter that the font lacks.
            self.savefig(picture := io.BytesIO(), format="png", dpi=dpi, metadata={"Software": None})
        return picture.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png(90)


def figure_of(axes: object) -> Figure:
    """The whole figure that a caller's axes are in."""
    if not isinstance(axes, Axes):
        raise InputError(f"ax is one of matplotlib's Axes, not {described(axes)}", "ax")
    return axes.figure.figure


def colour_of(player: str) -> str:
    """It rests on the label alone, so that a player or a level has one colour in every plot of every run."""
    if player in _PLAYERS_COLOURS:
        return _PLAYERS_COLOURS[player]
    hue, lightness = (byte / 255 for byte in sha256(visible(player).encode()).digest()[:2])
    red, green, blue = (round(255 * part) for part in colorsys.hls_to_rgb(hue, 0.28 + 0.24 * lightness, 0.65))
    return f"#{red:02x}{green:02x}{blue:02x}"


def label(name: str) -> str:
    """A name as text: not as mathematics, and not hidden from a legend by a leading underscore."""
    half = LONGEST_NAME // 2
    name = visible(name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}").replace("$", r"\$")
    return f" {name}" if name.startswith("_") else name


def set_out(axes: Axes, title: str, x: str, y: str) -> Axes:
    axes.set_title(title, loc="left", fontsize=11, fontweight="bold")
    axes.set(xlabel=x, ylabel=y, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e4e4e4")
    return axes


def name_the_rows(axes: Axes, names: Sequence[str]) -> None:
    """From the top down."""
    axes.set_yticks(range(len(names)), [label(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.yaxis.grid(False)


def error_bar(mean: float, interval: tuple[float, float]) -> list[list[float]]:
    low, high = interval
    return [[max(0, mean - low)], [max(0, high - mean)]]


def add_legend(axes: Axes) -> None:
    axes.legend(frameon=False, fontsize=9, loc="upper left", bbox_to_anchor=(1, 1))


def draw_lines(axes: Axes, lines: Mapping[str, tuple[Any, Any]], colours: Iterable[str], **style: Any) -> None:
    for (name, (x, y)), colour, dashes in zip(lines.items(), colours, cycle(DASHES), strict=False):
        axes.plot(x, y, color=colour, linestyle=dashes, label=label(name), **style)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    add_legend(axes)
