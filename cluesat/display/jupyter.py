"""This module holds the public calls that open a widget or draw a plot.

Each imports its optional libraries only when it is called, so the module can be imported without them.
"""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from cluesat.apps.grading import Grade
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError
from cluesat.experiments.results import Results
from cluesat.model.arguments import AnyPath, Whole, file_path

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from cluesat.apps.explorer import Source
    from cluesat.display.widgets import ExplorerWidget, PracticeWidget


def explore(
    source: "Source",
    *,
    level: str | RuleSet | None = None,
    turn: Whole | None = None,
    seat: Whole = 1,
    compare: Notebook | str | RuleSet | None = None,
) -> "ExplorerWidget":
    """Open a widget in which to wind a game back, compare levels, ask for reasons and try what-ifs.

    Args:
        source: A notebook, the path of a game file, or a simulated game. It is never changed.
        level: The level to show first. By default it is a notebook's own, or else `perfect`.
        turn: The event to show first. By default it is the last.
        seat: For a simulated game, the seat to look from, counting from 1.
        compare: A level to compare with, or another notebook of the same table from which to show the changes.

    Returns:
        The widget. Its `notebook` is whatever is on show, and its `changes` are the `Comparison` of the real game with
        that. Its `turn`, `level` and `compare` can be set.

    Raises:
        ClueError: If the `widgets` extra is missing, or the game or an argument cannot be used.

    >>> cluesat.explore("examples/friday.clue", level="clauses", turn=5).notebook.turn
    5
    """
    from cluesat.apps.explorer import Explorer
    from cluesat.display.widgets import ExplorerWidget

    if level is None:
        level = source.rules if isinstance(source, Notebook) else "perfect"
    if isinstance(compare, Notebook):
        return ExplorerWidget(Explorer(source, compare.game), level, turn, seat, compare=None)
    return ExplorerWidget(Explorer(source), level, turn, seat, compare)


def plot(
    source: Notebook | Results | Grade, *, ax: "Axes | None" = None, labels: Mapping[str, str] | None = None
) -> "Figure":
    """Plot a notebook's envelope chances and bits left, event by event, or the headline figures of results.

    Args:
        source: A notebook, the results of an experiment, or the grade of an exam, whose score is drawn by level.
        ax: Matplotlib axes to draw on. For a notebook, only the bits left are then drawn.
        labels: For results, new names for rows and rivals, by their labels. In a sweep, a line is named by the player
            that was swept.

    Returns:
        A new matplotlib figure, or that of `ax`.

    Raises:
        ClueError: If matplotlib is missing, or an argument cannot be used.

    >>> figure = cluesat.plot(cluesat.load("examples/friday.clue"))
    >>> figure.savefig("friday.png")
    """
    from cluesat.apps.explorer import odds_by_event
    from cluesat.display.plots import draw_doubt, figure_of, grade_chart, headline_chart, odds_plot

    if labels is not None and not isinstance(source, Results):
        raise InputError("labels renames the rows of results, and nothing else. Leave it out", "labels")
    if isinstance(source, Results | Grade):
        chart = grade_chart(source) if isinstance(source, Grade) else headline_chart(source, labels)
        if ax is None:
            return chart.figure()
        figure = figure_of(ax)
        chart.draw_on(ax)
        return figure
    if ax is None:
        return odds_plot(odds_by_event(source))
    figure = figure_of(ax)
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
    """Open a widget in which to play the board game against the computer.

    Args:
        file: Where the game is saved, and resumed from if it exists. By default it is that of `cluesat practice`.
        suspect: The suspect that you play.
        against: The specs of one to five opponents.
        level: How much your notebook deduces.
        seed: The seed of the deal and the dice.
        edition: The name of an edition.
        first: How the first player is chosen, as with `cluesat practice --first`.

    Returns:
        The widget. It has your `notebook`, and the `pause` in seconds before each computer's turn.

    Raises:
        ClueError: If the `widgets` extra is missing, or a choice cannot be used or differs from the saved game's.

    >>> cluesat.practice("game.json", suspect="Green", against=["basic"], seed=5).notebook.me
    'Green'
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
