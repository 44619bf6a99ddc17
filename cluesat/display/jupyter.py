"""The calls that open a widget or a plot. Each imports its extra only when it is made."""

from typing import TYPE_CHECKING

from cluesat.deduction.notebook import Notebook
from cluesat.display.explorer.session import Exploration, Source
from cluesat.experiments.results import Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from cluesat.display.explorer.widget import Explorer


def explore(source: Source, *, level: str | None = None, turn: int | None = None, seat: int = 1) -> "Explorer":
    """A widget for a notebook, a game file or a simulated game. Its `.notebook` is whatever is on show."""
    from cluesat.display.explorer.widget import Explorer

    level = level or (source.level if isinstance(source, Notebook) else "perfect")
    return Explorer(Exploration(source, seat), level, turn)


def plot(source: Notebook | Results) -> "Figure":
    """For a notebook, the envelope's chances and the bits left, turn by turn. For results, their headline."""
    from cluesat.display.plots import odds_plot, result_plots

    return next(iter(result_plots(source).values())) if isinstance(source, Results) else odds_plot(source)
