"""`cluesat suggest`."""

from typing import Annotated

import typer

from cluesat.cli.common import open_notebook, print_json, show_tables
from cluesat.cli.options import AsJson, File, Seed, Turn


def suggest(
    file: File,
    room: Annotated[str | None, typer.Option(metavar="NAME", help="The room that you must name.")] = None,
    at: Annotated[
        str | None, typer.Option(metavar="SPOT", help="The room or square where you stand, to be told where to go.")
    ] = None,
    roll: Annotated[int | None, typer.Option(metavar="N", help="The total of your dice, once you have rolled.")] = None,
    blocked: Annotated[list[str] | None, typer.Option(metavar="SQUARES", help="Other tokens' squares.")] = None,
    summoned: Annotated[
        bool, typer.Option("--summoned", help="A suggestion has just moved you to where you stand.")
    ] = False,
    top: Annotated[int, typer.Option(metavar="N", help="How many questions to list.")] = 5,
    seed: Seed = 1,
    turn: Turn = None,
    as_json: AsJson = False,
) -> None:
    """Advise on what to ask next, and where to go.

    Example: cluesat suggest examples/friday.clue --room Library
    """
    import cluesat
    from cluesat.display.advising import advice_tables
    from cluesat.model.arguments import name_list
    from cluesat.model.deck import ROOM
    from cluesat.notation.board import typed_spot
    from cluesat.notation.names import card_lexicon

    notebook = open_notebook(file, turn=turn)
    room = room and card_lexicon(notebook.deck, category=ROOM).find_typed(room)
    at = at and typed_spot(at)
    tokens = [typed_spot(spot) for spot in name_list(",".join(blocked or ()), "blocked")]
    advice = cluesat.suggest(notebook, room, seed=seed, top=top, at=at, roll=roll, blocked=tokens, summoned=summoned)
    if as_json:
        print_json(advice.to_dict())
    else:
        show_tables(advice_tables(advice))
