"""The `cluesat` program: its commands, and how each kind of failure ends."""

import io
import json
import sys
from collections.abc import Sequence
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

import cluesat
from cluesat.cli import bench, export, odds, play, practice, report, simulate, solve, suggest, why
from cluesat.errors import ClueError, Contradiction

BAD_INPUT, NO_DEAL_FITS, INTERRUPTED = 2, 3, 130


def _plain_flags(params: list[Any]) -> list[Any]:
    """Without this, help would show `<bool>` beside each flag, as if it took a value."""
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
    bench.bench,
    report.report,
    simulate.simulate,
    solve.solve,
    odds.odds,
    why.why,
    suggest.suggest,
    play.play,
    practice.practice,
    export.export,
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
        status = app(args=list(arguments) or ["--help"], prog_name="cluesat", standalone_mode=False)
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "cluesat")
        cause = " ".join(getattr(error, "format_message", error.__str__)().split()).rstrip(".")
        return _fail(cluesat.InputError(f"{cause}{'' if cause[-1] in '?)' else '.'} See: {command} --help"), arguments)
    except ClueError as error:
        return _fail(error, arguments)
    return status if isinstance(status, int) else 0


def _fail(error: ClueError, arguments: Sequence[str]) -> int:
    from cluesat.model.words import visible

    message = "\n".join(map(visible, str(error).split("\n")))
    print(f"cluesat: {message}", file=sys.stderr)
    if "--json" in arguments:
        trace = {"events": error.events, "cures": error.cures} if isinstance(error, Contradiction) else {"events": []}
        print(json.dumps({"error": type(error).__name__, "message": message, **trace}))
    return NO_DEAL_FITS if isinstance(error, Contradiction) else BAD_INPUT


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    sys.exit(run(sys.argv[1:]))
