"""`cluesat practice`."""

import os
from contextlib import suppress
from typing import Annotated

import typer

from cluesat.cli.common import console
from cluesat.cli.options import EDITION, FIRST, LEVEL, players_option, whole_suspects
from cluesat.cli.progress import working


def practice(
    file: Annotated[
        str | None, typer.Argument(metavar="FILE", help="The game to resume, or to start.", show_default=False)
    ] = None,
    suspect: Annotated[
        str | None, typer.Option(metavar="NAME", help="Your token.", show_default="Scarlett", callback=whole_suspects)
    ] = None,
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
    from cluesat.apps.practice.app import Practice
    from cluesat.apps.practice.game import PracticeGame
    from cluesat.apps.practice.set_up import PracticeSetUp, usual_file
    from cluesat.cli.prompting import Terminal
    from cluesat.display.terminal.look import plain
    from cluesat.errors import InputError
    from cluesat.notation.storage import source_of

    if file == "-":
        raise InputError("practice saves after every action, so it needs the name of a file")
    choices = {"suspect": suspect, "against": against, "level": level, "seed": seed, "edition": edition, "first": first}
    with working("Finding the game"):
        file = usual_file(choices) if file is None else file
    nothing_chosen = all(value is None for value in choices.values())
    terminal = Terminal()
    with suppress(EOFError):
        if terminal.interactive and nothing_chosen and not os.path.lexists(file):
            set_up = PracticeSetUp()
            terminal.converse(set_up)
            choices |= set_up.choices
        with working("Reading the game"):
            game = PracticeGame.open(file, **choices)
        console().print(plain(f"This game is saved in {source_of(file)} after every action. Type help for help."))
        terminal.converse(Practice(game, advising=True))
    terminal.check_all_taken()
