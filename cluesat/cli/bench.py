"""`cluesat bench`."""

from typing import Annotated

import typer

from cluesat.cli.common import note, players_aside, progress_bar
from cluesat.cli.options import AsJson, Edition, First, OnBoard, Players, Seed, Suspects, players_option
from cluesat.cli.report import print_results

USUAL_LEVELS = "basic, counting, clauses, perfect, smart"


def bench(
    levels: Annotated[
        str, players_option("The players to compare, a row each. Your own is module:Class.")
    ] = USUAL_LEVELS,
    against: Annotated[
        str | None, players_option("Seat each row's player among these, from every seat.", "NAME")
    ] = None,
    players: Players = 4,
    games: Annotated[int, typer.Option(metavar="N", help="Games a row, rounded up to whole deals.")] = 200,
    seed: Seed = 1,
    edition: Edition = "classic",
    board: OnBoard = False,
    suspects: Suspects = "",
    first: First = "scarlett",
    inference: Annotated[bool, typer.Option("--inference", help="Also read the same games at every level.")] = False,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Keep every game and a report here; resume what is there.")
    ] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", help="Worker processes.", show_default="every core")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask scheduler's workers.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Play seeded games and compare players.

    Example: cluesat bench --levels counting,smart --against basic --games 400
    """
    import cluesat
    from cluesat.experiments.bench import JOBS_UNUSED
    from cluesat.extras import installed

    if levels == USUAL_LEVELS and not installed("smart"):
        note("smart needs OR-Tools (pip install ortools), so smart-exact plays in its place.")
        levels = levels.replace("smart", "smart-exact")
    if scheduler is not None and jobs is not None:
        note(f"--{JOBS_UNUSED}.")
        jobs = None

    try:
        with progress_bar("Playing") as progress, players_aside():
            results = cluesat.bench(
                levels,
                against=against,
                players=players,
                games=games,
                seed=seed,
                edition=edition,
                board=board,
                suspects=suspects,
                first=first,
                inference=inference,
                out=out,
                jobs=jobs,
                scheduler=scheduler,
                progress=progress,
            )
    except KeyboardInterrupt:
        if out is not None:
            note("Stopped. The finished games are kept, and the same command resumes.")
        raise
    print_results(results, out, as_json)
