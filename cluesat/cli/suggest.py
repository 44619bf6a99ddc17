"""`cluesat suggest`."""

from typing import Annotated

import typer

from cluesat.cli.common import AsJson, File, Seed, Turn, open_notebook, print_json, show


def suggest(
    file: File,
    room: Annotated[str | None, typer.Option(metavar="NAME", help="The room that you must name.")] = None,
    top: Annotated[int, typer.Option(metavar="N", help="How many questions to list.")] = 5,
    seed: Seed = 1,
    turn: Turn = None,
    as_json: AsJson = False,
) -> None:
    """Advise on what to ask next.

    Example: cluesat suggest examples/friday.clue --room Library
    """
    import cluesat
    from cluesat.display.terminal.odds import advice_screen

    advice = cluesat.suggest(open_notebook(file, turn=turn), room, seed=seed, top=top)
    if as_json:
        print_json(advice.to_dict())
    else:
        show(lambda look: advice_screen(advice, look))
