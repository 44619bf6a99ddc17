"""The calls that open a widget or a plot. Each imports its extra only when it is made."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.experiments.results import Results
from cluesat.model.arguments import AnyPath, Whole, file_path

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from cluesat.apps.explorer import Source
    from cluesat.display.widgets import ExplorerWidget, PracticeWidget


def explore(
    source: "Source", *, level: str | RuleSet | None = None, turn: Whole | None = None, seat: Whole = 1
) -> "ExplorerWidget":
    """A widget for a notebook, a game file or a simulated game. Its `.notebook` is whatever is on show."""
    from cluesat.apps.explorer import Explorer
    from cluesat.display.widgets import ExplorerWidget

    if level is None:
        level = source.rules if isinstance(source, Notebook) else "perfect"
    return ExplorerWidget(Explorer(source), level, turn, seat)


def plot(source: Notebook | Results, *, ax: "Axes | None" = None) -> "Figure":
    """For a notebook, the envelope's chances and the bits left, event by event. For results, their headline.

    With `ax` it draws there, for a notebook the bits left alone, and returns that figure.
    """
    from cluesat.apps.explorer import odds_by_event
    from cluesat.display.plots import draw_doubt, figure_of, headline_chart, odds_plot

    if ax is None:
        return headline_chart(source).figure() if isinstance(source, Results) else odds_plot(odds_by_event(source))
    figure = figure_of(ax)
    if isinstance(source, Results):
        headline_chart(source).draw_on(ax)
    else:
        draw_doubt(ax, odds_by_event(source))
    return figure


def practice(
    file: AnyPath | None = None,
    *,
    suspect: str | None = None,
    against: Iterable[str] | None = None,
    level: str | RuleSet | None = None,
    seed: Whole | None = None,
    edition: str | None = None,
    first: str | None = None,
) -> "PracticeWidget":
    """A widget for a board game against the computer. It is saved in `file`, and resumed if that exists.

    By default that is the file that `cluesat practice` would choose.
    """
    from cluesat.apps.practice import Practice, chosen_file
    from cluesat.apps.practice_game import PracticeGame
    from cluesat.display.widgets import PracticeWidget
    from cluesat.notation.specs import spec_list
    from cluesat.notation.storage import source_of

    against = None if against is None else spec_list(against, "against")  # It is read twice, and may be a generator.
    choices = {"suspect": suspect, "against": against, "level": level, "seed": seed, "edition": edition, "first": first}
    path = chosen_file(None if file is None else file_path(file, "file"), choices)
    saved = f"Saved in {source_of(path)} after every action."
    return PracticeWidget(Practice(PracticeGame.open(path, **choices)), saved)
