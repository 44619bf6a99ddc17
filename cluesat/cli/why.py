"""`cluesat why`."""

from typing import Annotated

import typer

from cluesat.cli.common import open_notebook, print_json, show
from cluesat.cli.options import AsJson, File, LevelName, Turn


def why(
    file: File,
    card: Annotated[str, typer.Argument(metavar="CARD", help="The row.")],
    place: Annotated[str, typer.Argument(metavar="PLACE", help="The column: a player, a pile or envelope.")],
    level: LevelName = "perfect",
    turn: Turn = None,
    as_json: AsJson = False,
    full: Annotated[bool, typer.Option("--full", help="Print every step of a long reason, not its outline.")] = False,
) -> None:
    """Give the reason for a mark, step by step.

    Example: cluesat why examples/two-clues.clue Green envelope
    """
    from cluesat.apps.sheet import reason_for
    from cluesat.deduction.effort import one_budget
    from cluesat.display.terminal.why import reason_screen
    from cluesat.notation.names import names_of

    with one_budget():
        notebook = open_notebook(file, level, turn)
        names = names_of(notebook.game.table)
        reason = reason_for(notebook, names.cards.find_typed(card), names.places.find_typed(place))
    if as_json:
        print_json(reason.explanation.to_dict())
    else:
        show(lambda look: reason_screen(reason, full))
