"""The input and output that commands share. Commands import the library late, to keep `--help` quick."""

import io
import json
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from threading import Event, RLock, Thread
from typing import TYPE_CHECKING, Any

from cluesat.model.words import visible

if TYPE_CHECKING:
    from pathlib import Path

    from rich.console import Console, RenderableType

    from cluesat.apps.setup import Shelf
    from cluesat.deduction.notebook import Notebook
    from cluesat.display.terminal import Look
    from cluesat.display.text import Figures


# The sign that a slow command is still at work.


QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.25


class _Sign:
    """The last line of the terminal, which is rubbed out before anything else is printed."""

    def __init__(self) -> None:
        self.lock = RLock()
        self._width = 0

    def draw(self, text: str) -> None:
        with self.lock, suppress(OSError):
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(text)

    def rub_out(self) -> None:
        with self.lock, suppress(OSError):
            if self._width:
                print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


_SIGN = _Sign()


@contextmanager
def working(what: str) -> Iterator[None]:
    """After a second, show this and the seconds so far on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    start = time.monotonic()
    done = Event()

    def keep_drawing() -> None:
        pause = QUIET_SECONDS
        while not done.wait(pause):
            _SIGN.draw(f"{what}... {int(time.monotonic() - start)} s")
            pause = REDRAW_SECONDS

    drawer = Thread(target=keep_drawing, daemon=True)
    drawer.start()
    try:
        yield
    finally:
        done.set()
        drawer.join()
        _SIGN.rub_out()


@contextmanager
def sign_aside() -> Iterator[None]:
    """Have the terminal free of the sign, to print on it or to be typed on."""
    with _SIGN.lock:
        _SIGN.rub_out()
        yield


# The standard streams, set up so that no output is lost unnoticed.


class OutputFailed(Exception):
    """Standard output took no more. It is no OSError, which rich and typer would each end in their own way."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(f"standard output: cannot be written: {cause.strerror}")
        self.reader_left = isinstance(cause, BrokenPipeError)


class _Output(io.FileIO):
    """It fails only once, so that Python has nothing to report as it exits."""

    _failed = False

    def write(self, data: Any) -> int:
        if self._failed:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self._failed = True
            raise OutputFailed(error) from None


def prepare_streams() -> None:
    """Python gives None for a stream that is closed. Its stand-in is empty, takes no result, or drops a remark."""
    sys.stdin = sys.stdin or _nowhere(os.O_RDONLY, "r")
    sys.stdout = sys.stdout or _nowhere(os.O_RDONLY, "w")
    sys.stderr = sys.stderr or _nowhere(os.O_WRONLY, "w")
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        # Only a buffer goes on after a short write, and PYTHONUNBUFFERED leaves it out.
        buffer = io.BufferedWriter(_Output(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, sys.stdout.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _nowhere(access: int, mode: str) -> Any:
    return open(os.open(os.devnull, access), mode, encoding="utf-8", closefd=False)


# The input and output that commands share. Commands import the library late, to keep `--help` quick.


STDOUT = 1
STDERR = 2


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, highlight=False, markup=False, emoji=False)


def show(draw: "Callable[[Look], RenderableType]") -> None:
    from cluesat.display.terminal import look_of

    out = console()
    screen = draw(look_of(out))
    with sign_aside():
        out.print(screen)


def show_tables(tables: "Iterable[Figures]") -> None:
    from cluesat.display.terminal import figures_screen

    show(lambda look: figures_screen(tables, look))


def print_json(data: Any) -> None:
    text = json.dumps(data)
    with sign_aside():
        print(text, flush=True)


def note(message: str) -> None:
    """A remark that is not part of the result."""
    with sign_aside():
        print(message, file=sys.stderr)


def warn(message: str) -> None:
    note(f"cluesat: warning: {visible(message)}")


def note_saved(what: str, backup: "Path | None") -> None:
    kept = f". The game that was there is kept as {visible(str(backup))}" if backup else ""
    note(f"Saved {what}{kept}")


@contextmanager
def players_aside() -> Iterator[None]:
    """What a user's player or rule prints must not land among the results, even if it writes to the descriptor."""
    sys.stdout.flush()
    results = os.dup(STDOUT)
    os.dup2(STDERR, STDOUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        if sys.__stdout__:
            sys.__stdout__.flush()
        os.dup2(results, STDOUT)
        os.close(results)


def shelf() -> "Shelf":
    """The person's themed decks."""
    from pathlib import Path

    import typer

    from cluesat.apps.setup import Shelf

    return Shelf(Path(typer.get_app_dir("cluesat")) / "decks.json")


def open_notebook(file: str, level: str = "perfect", turn: int | None = None) -> "Notebook":
    """The notebook of a file. Whatever the level, a game that no deal fits is refused."""
    from dataclasses import replace

    from cluesat.deduction.notebook import checked_notebook
    from cluesat.deduction.rule_sets import names_own_rule, rule_set
    from cluesat.notation.storage import read_game

    rules_aside = players_aside if names_own_rule(level) else nullcontext
    with rules_aside():
        rules = rule_set(level)
    being_typed = file == "-" and sys.stdin.isatty()
    with sign_aside() if being_typed else nullcontext():
        game = read_game(file)
    if turn is not None and 0 <= turn < len(game.events):
        game = replace(game, events=game.events[:turn])  # A later mistake must not hide the events before it.
    with rules_aside():
        notebook = checked_notebook(game, rules, warn)
    for remark in game.remarks:
        note(remark)
    return notebook if turn is None else notebook.at(turn)
