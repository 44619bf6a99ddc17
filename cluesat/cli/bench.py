"""`cluesat bench`."""

from typing import Annotated

import typer

from cluesat.cli.common import AsJson, Edition, Jobs, Players, Seed, name_list, print_json, progress_bar, show


def bench(
    levels: Annotated[
        str, typer.Option(metavar="NAMES", help="The players to compare, a row each.")
    ] = "basic, counting, clauses, perfect, smart",
    against: Annotated[
        str | None, typer.Option(metavar="NAME", help="Seat each row's player among these, from every seat.")
    ] = None,
    players: Players = 4,
    games: Annotated[int, typer.Option(metavar="N", help="Games a row, rounded up to whole deals.")] = 200,
    seed: Seed = 1,
    edition: Edition = "classic",
    jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Play seeded games and compare players.

    Example: cluesat bench --levels counting,smart --against basic --games 400
    """
    from cluesat.display.terminal.results import results_screen
    from cluesat.experiments.bench import run
    from cluesat.experiments.plan import make_plan

    plan = make_plan(name_list(levels), against, players, games, seed, edition)
    with progress_bar("Playing") as progress:
        results = run(plan, jobs, progress)
    if as_json:
        print_json(results.to_dict())
    else:
        show(lambda look: results_screen(results, look))
