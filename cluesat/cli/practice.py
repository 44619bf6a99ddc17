"""`cluesat practice`."""

from contextlib import suppress
from typing import Annotated

import typer

from cluesat.cli.options import EDITION, FIRST, LEVEL, players_option


def practice(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="The game to resume, or to start.", show_default=False)
    ] = None,
    suspect: Annotated[str | None, typer.Option(metavar="NAME", help="Your token.", show_default="Scarlett")] = None,
    against: Annotated[
        str | None, players_option("One to five computer players.", show_default="three clauses")
    ] = None,
    level: Annotated[str | None, LEVEL] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same cards and dice.", show_default="any")
    ] = None,
    edition: Annotated[str | None, EDITION] = None,
    first: Annotated[str | None, FIRST] = None,
) -> None:
    """Play the board game against the computer.

    Example: cluesat practice --suspect Plum --against basic,perfect,smart
    """
    from cluesat.cli.prompting import Prompter
    from cluesat.cli.set_up import open_practice
    from cluesat.cli.sitting import Sitting

    choices = {"suspect": suspect, "against": against, "level": level, "seed": seed, "edition": edition, "first": first}
    prompter = Prompter()
    with suppress(EOFError):
        Sitting(*open_practice(file, choices, prompter), prompter).run()
