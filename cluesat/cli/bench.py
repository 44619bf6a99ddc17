"""`cluesat bench`."""

from functools import partial
from typing import Annotated

import typer

from cluesat.cli.common import note
from cluesat.cli.experiment import Output, play_and_print
from cluesat.cli.options import (
    AsJson,
    Edition,
    First,
    Format,
    Jobs,
    OnBoard,
    Out,
    Scheduler,
    Seed,
    Suspects,
    players_option,
)
from cluesat.errors import InputError
from cluesat.model.words import quoted

USUAL_LEVELS = "basic, counting, clauses, perfect, smart"


def bench(
    levels: Annotated[str, players_option("The players to compare, a row each. See: cluesat players.")] = USUAL_LEVELS,
    against: Annotated[
        str | None, players_option("Seat each row's player among these rivals, from every seat.")
    ] = None,
    players: Annotated[str, typer.Option(metavar="N,...", help="Seats at the table, 2 to 10, or several sizes.")] = "4",
    games: Annotated[int, typer.Option(metavar="N", help="Games a row, rounded up to whole deals.")] = 200,
    seed: Seed = 1,
    edition: Edition = "classic",
    board: OnBoard = False,
    suspects: Suspects = "",
    first: First = "scarlett",
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=A,B", help="A row for each value of a parameter. It may be given again."),
    ] = None,
    ablate: Annotated[bool, typer.Option("--ablate", help="Add a row without each rule of a level.")] = False,
    inference: Annotated[bool, typer.Option("--inference", help="Also read the same games at every level.")] = False,
    inference_levels: Annotated[
        str | None, typer.Option(metavar="LEVELS", help="Read the same games at these levels.")
    ] = None,
    out: Out = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    format: Format = None,
    as_json: AsJson = False,
) -> None:
    """Play seeded games and compare players.

    Example: cluesat bench --levels clauses --ablate --players 3,4,5,6
    """
    import cluesat
    from cluesat.extras import installed

    output = Output(format, None, as_json)
    if levels == USUAL_LEVELS and not installed("smart"):
        note("smart needs OR-Tools (pip install ortools), so smart-exact plays in its place.")
        levels = levels.replace("smart", "smart-exact")
    play = partial(
        cluesat.bench,
        levels,
        against=against,
        players=_sizes(players),
        games=games,
        seed=seed,
        edition=edition,
        board=board,
        suspects=suspects,
        first=first,
        sweep=sweep,
        ablate=ablate,
        inference=inference,
        inference_levels=inference_levels,
    )
    play_and_print(play, out, jobs, scheduler, output)


def _sizes(typed: str) -> list[int]:
    try:
        return [int(size) for size in typed.split(",") if size.strip()]
    except ValueError:
        raise InputError(f"--players is a number of seats, or several as in 3,4,5, not {quoted(typed)}") from None
