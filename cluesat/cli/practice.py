"""`cluesat practice`."""

from contextlib import suppress
from typing import Annotated

import typer


def practice(
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="The game to resume, or to start.", show_default=False)
    ] = None,
    suspect: Annotated[str | None, typer.Option(metavar="NAME", help="Your token.", show_default="Scarlett")] = None,
    against: Annotated[
        str | None, typer.Option(metavar="NAMES", help="One to five computer players.", show_default="three clauses")
    ] = None,
    level: Annotated[
        str | None, typer.Option(metavar="LEVEL", help="How much your notebook deduces.", show_default="perfect")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The same seed gives the same cards and dice.", show_default="any")
    ] = None,
    edition: Annotated[str | None, typer.Option(metavar="NAME", help="classic or orchid.")] = None,
    first: Annotated[
        str | None, typer.Option(metavar="WHO", help="Who starts: scarlett, or roll for the highest.")
    ] = None,
) -> None:
    """Play the board game against the computer.

    Example: cluesat practice --suspect Plum --against basic,perfect,smart
    """
    from cluesat.cli.prompting import Prompter
    from cluesat.cli.sitting import Sitting, open_game

    choices = {"suspect": suspect, "against": against, "level": level, "seed": seed, "edition": edition, "first": first}
    prompter = Prompter()
    with suppress(EOFError):
        Sitting(*open_game(file, choices, prompter), prompter).run()
