"""The calls that open a widget or a plot. Each imports its extra only when it is made."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cluesat.deduction.notebook import Notebook
from cluesat.display.explorer.session import Exploration, Source
from cluesat.experiments.results import Results
from cluesat.notation.files import FilePath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from cluesat.display.explorer.widget import Explorer
    from cluesat.display.practice.widget import PracticeWidget


def explore(source: Source, *, level: str | None = None, turn: int | None = None, seat: int = 1) -> "Explorer":
    """A widget for a notebook, a game file or a simulated game. Its `.notebook` is whatever is on show."""
    from cluesat.display.explorer.widget import Explorer

    level = level or (source.level if isinstance(source, Notebook) else "perfect")
    return Explorer(Exploration(source, seat), level, turn)


def plot(source: Notebook | Results) -> "Figure":
    """For a notebook, the envelope's chances and the bits left, turn by turn. For results, their headline."""
    from cluesat.display.plots import odds_plot, result_plots

    return next(iter(result_plots(source).values())) if isinstance(source, Results) else odds_plot(source)


def practice(
    file: FilePath | None = None,
    *,
    suspect: str | None = None,
    against: Sequence[str] | None = None,
    level: str | None = None,
    seed: int | None = None,
    edition: str | None = None,
    first: str | None = None,
) -> "PracticeWidget":
    """A widget for a board game against the computer. It is saved in `file`, and resumed if that exists."""
    from cluesat.apps.practice.game import Practice
    from cluesat.display.practice.widget import PracticeWidget

    choices = {"suspect": suspect, "against": against, "level": level, "seed": seed, "edition": edition, "first": first}
    return PracticeWidget(Practice.open(file, **choices))
