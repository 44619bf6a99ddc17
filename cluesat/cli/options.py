"""This module defines the options that commands share, so that a flag has one meaning, help text and completion."""

from typing import Annotated, Any

import typer

from cluesat.deduction.levels import Level
from cluesat.model.words import listed
from cluesat.notation.set_up import editions
from cluesat.players.builtin import BUILT_IN
from cluesat.players.faults import ON_FAULT


def _completing(names: list[str], typed: str) -> list[str]:
    before, comma, last = typed.rpartition(",")
    return [before + comma + name for name in names if name.startswith(last.lower())]


def _players(incomplete: str) -> list[str]:
    return _completing(list(BUILT_IN), incomplete)


def players_option(help: str, metavar: str = "NAMES", **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=help, autocompletion=_players, **more)


def _one_of(flag: str, metavar: str, names: list[str], help: str, show_default: bool | str = True) -> Any:
    """Make an option that takes one of `names`. It needs `flag`, or typer 0.27 would name it after the metavar."""
    help = f"{help}: {listed(names, 'or')}."
    return typer.Option(flag, metavar=metavar, help=help, autocompletion=lambda: names, show_default=show_default)


LEVEL = _one_of(
    "--level", "LEVEL", [str(level) for level in Level], "How much the notebook deduces. It may have parameters"
)
PUZZLE_LEVEL = _one_of(
    "--level", "LEVEL", [str(level) for level in Level], "The level needed, if not the rule's or clauses"
)
EDITION = _one_of("--edition", "NAME", list(editions()), "The deck")
FIRST = _one_of("--first", "WHO", ["scarlett", "roll"], "Who starts on the board")

File = Annotated[str, typer.Argument(metavar="FILE", help="A game file, text or JSON; - is standard input.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
LevelName = Annotated[str, LEVEL]
Turn = Annotated[int | None, typer.Option(metavar="N", help="Wind back to just after this event; 0 is the set-up.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
EditionUnlessRules = Annotated[str | None, _one_of("--edition", "NAME", list(editions()), "The deck", "classic")]
Rules = Annotated[
    str | None, typer.Option("--rules", metavar="FILE", help="Take the deck and the rules from a game file's header.")
]
TableSize = Annotated[
    int | None, typer.Option(metavar="N", help="How many are at the table.", show_default="4, or as in --rules")
]
OnBoard = Annotated[bool, typer.Option("--board", help="Play on the board, with dice and rooms.")]


def whole_suspects(typed: str | None) -> str | None:
    """Expand abbreviated suspects' names, since the library takes only whole ones."""
    if not typed:
        return typed
    from cluesat.notation.board import typed_suspect

    return ",".join(typed_suspect(name.strip()) for name in typed.split(","))


Suspects = Annotated[
    str,
    typer.Option(
        metavar="NAMES", help="On the board, each seat's suspect.", show_default=False, callback=whole_suspects
    ),
]
First = Annotated[str, FIRST]
Out = Annotated[
    str | None, typer.Option(metavar="DIR", help="Keep every game and a report here; resume what is there.")
]
Baseline = Annotated[str | None, players_option("Show each row's difference from this row.", metavar="PLAYER")]
OnFault = Annotated[
    str, _one_of("--on-fault", "WHAT", list(ON_FAULT), "What an illegal move, an exception or a late reply does")
]
MoveSeconds = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="The time for one decision.", show_default="no limit")
]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Worker processes.", show_default="every core")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Play on a Dask scheduler's workers.")]
Format = Annotated[str | None, _one_of("--format", "FORM", ["markdown", "latex", "csv"], "Print the tables as")]
OnlyTable = Annotated[str | None, _one_of("--table", "WHICH", ["rows", "differences", "inference"], "Print only")]
