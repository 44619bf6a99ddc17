"""How the odds of a game change, event by event."""

from collections.abc import Sequence
from itertools import cycle
from typing import TYPE_CHECKING

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cluesat.display.plots.drawing import COLOURS, Plot, draw_lines, set_out
from cluesat.display.wording import odds_kind
from cluesat.model.deck import CATEGORIES
from cluesat.model.table import ENVELOPE

if TYPE_CHECKING:
    from cluesat.counting.odds import Odds


def odds_plot(odds: "Sequence[Odds]") -> Plot:
    """From the odds after each event: each card's chance of being in the envelope, and the bits of doubt left."""
    events = range(len(odds))
    kind = odds_kind(all(then.exact for then in odds))
    figure = Plot((10, 5.8), layout="constrained")
    *panels, last = figure.subplots(2, 2).flat
    for axes, category, cards in zip(panels, CATEGORIES, odds[0].notebook.candidates, strict=True):
        set_out(axes, f"The {category}", "event", f"{kind} in the envelope").set_ylim(-0.03, 1.03)
        chances = {card: (events, [then[card, ENVELOPE] for then in odds]) for card in cards}
        draw_lines(axes, chances, cycle(COLOURS), marker=".")
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    draw_doubt(last, odds)
    return figure


def draw_doubt(axes: Axes, odds: "Sequence[Odds]") -> None:
    set_out(axes, "Doubt about the envelope", "event", "bits left")
    axes.plot(range(len(odds)), [then.bits for then in odds], color="#222222", marker=".")
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
