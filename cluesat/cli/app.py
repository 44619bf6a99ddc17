"""The `cluesat` program, which registers the commands and turns each kind of failure into an exit status.

The status is 1 if the reader of a pipe left, 2 for bad input, 3 if no deal fits the game, and 130 after Ctrl-C.
"""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

import cluesat
from cluesat.cli import apps, experiments, games, reasoners
from cluesat.cli.io import OutputFailed, prepare_streams, working
from cluesat.errors import ClueError, Contradiction, InputError
from cluesat.model.words import visible

READER_LEFT = 1
BAD_INPUT = 2
NO_DEAL_FITS = 3
INTERRUPTED = 130


def _plain_flags(params: list[Any]) -> list[Any]:
    """Clear each flag's metavar, or help would show `<bool>` beside it as if it took a value."""
    for param in params:
        if getattr(param, "is_flag", False):
            param.metavar = ""
    return params


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_flags(super().get_params(ctx))


class _Program(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _plain_flags(super().get_params(ctx))


app = typer.Typer(
    cls=_Program,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Example: cluesat solve examples/friday.clue",
)
for command in (
    experiments.bench,
    experiments.league,
    experiments.report,
    experiments.players,
    experiments.simulate,
    working("Solving")(games.solve),
    working("Counting deals")(games.odds),
    working("Finding the reason")(games.why),
    working("Answering")(games.query),
    working("Weighing the questions")(games.suggest),
    apps.play,
    apps.practice,
    apps.web,
    working("Looking for puzzles")(games.puzzle),
    working("Finding questions")(reasoners.exam),
    working("Grading")(reasoners.grade),
    working("Exporting")(games.export),
):
    app.command(cls=_Command)(command)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"cluesat {cluesat.__version__}")
        raise typer.Exit


@app.callback()
def root(
    version: bool = typer.Option(False, "--version", help="Show the version.", callback=_version, is_eager=True),
) -> None:
    """A deduction engine for the board game Clue (Cluedo)."""


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        status = _run_command(arguments)
        sys.stdout.flush()
    except OutputFailed as failure:
        if failure.reader_left:
            return READER_LEFT
        _complain(str(failure))
        return BAD_INPUT
    return status


def _run_command(arguments: Sequence[str]) -> int:
    try:
        status = app(args=list(arguments) or ["--help"], prog_name="cluesat", standalone_mode=False, obj=arguments)
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "cluesat")
        cause = " ".join(getattr(error, "format_message", error.__str__)().split()).rstrip(".")
        return _fail(InputError(f"{cause}{'' if cause[-1] in '?)' else '.'} See: {command} --help"), arguments)
    except ClueError as error:
        return _fail(error, arguments)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(InputError(f"{where}{error.strerror or error}"), arguments)
    return status if isinstance(status, int) else 0


def _fail(error: ClueError, arguments: Sequence[str]) -> int:
    message = "\n".join(map(visible, str(error).split("\n")))
    _complain(message + _corrections_text(error))
    if "--json" in arguments:
        fields = error.to_dict() if isinstance(error, Contradiction) else {"error": type(error).__name__, "events": []}
        print(json.dumps(fields | {"message": message}))
    return NO_DEAL_FITS if isinstance(error, Contradiction) else BAD_INPUT


def _corrections_text(error: ClueError) -> str:
    if not isinstance(error, Contradiction) or error.game is None:
        return ""
    from cluesat.counting.corrections import corrections

    with working("Looking for corrections"):
        lines = [f"  - {correction.text}." for correction in corrections(error)]
    return (
        "\n".join(["", "The likeliest mistakes, which `cluesat play` corrects with one key:", *lines]) if lines else ""
    )


def _complain(message: str) -> None:
    with suppress(OSError):  # If standard error fails too, only the exit status reports the error.
        print(f"cluesat: {message}", file=sys.stderr)


def main() -> None:
    prepare_streams()
    sys.exit(run(sys.argv[1:]))
