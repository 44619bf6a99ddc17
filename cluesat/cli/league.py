"""`cluesat league`."""

from functools import partial
from typing import Annotated

import typer

from cluesat.cli.experiment import Output, play_and_print
from cluesat.cli.options import AsJson, Edition, First, Format, Jobs, OnBoard, Out, Scheduler, Seed, Suspects


def league(
    entrants: Annotated[
        list[str], typer.Argument(metavar="PLAYERS...", help="With commas or spaces between. See: cluesat players.")
    ],
    players: Annotated[
        int | None, typer.Option(metavar="N", help="Seats at the table, 2 to 10.", show_default="4, or all if fewer")
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="Games in all, rounded up to whole rounds.")] = 1000,
    seed: Seed = 1,
    edition: Edition = "classic",
    board: OnBoard = False,
    suspects: Suspects = "",
    first: First = "scarlett",
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    format: Format = None,
    as_json: AsJson = False,
) -> None:
    """Seat many players together, and rate them.

    Example: cluesat league basic,clauses,bluffer,most-crosses bots/*.py
    """
    import cluesat
    from cluesat.notation.specs import spec_list

    output = Output(format, None, as_json)
    play = partial(
        cluesat.league,
        [spec for typed in entrants for spec in spec_list(typed, "entrants")],
        players=players,
        games=games,
        seed=seed,
        edition=edition,
        board=board,
        suspects=suspects,
        first=first,
    )
    play_and_print(play, out, jobs, scheduler, output)
