"""The input and output that the commands share.

Results go to standard output, and everything else goes to standard error: notes, warnings, the spinner of a slow
command, and whatever a user's player prints. A result that cannot be written raises `OutputFailed`, so it is never lost
unnoticed. Functions import the library and rich when they are called, which keeps `--help` quick.
"""

import errno
import io
import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from threading import RLock, Timer
from typing import TYPE_CHECKING, Any

from cluesat.model.words import visible

if TYPE_CHECKING:
    from pathlib import Path

    from rich.console import Console, RenderableType
    from rich.progress import Progress

    from cluesat.apps.shelf import Shelf
    from cluesat.deduction.notebook import Notebook
    from cluesat.display.terminal import Look
    from cluesat.display.text import Figures


# The spinner of a slow command


QUIET_SECONDS = 1.0

_spinners: "list[Progress]" = []
"""The spinners that are on the screen."""
_terminal_lock = RLock()


@contextmanager
def working(what: str) -> Iterator[None]:
    """Show a spinner with `what` and the time so far, once the work has taken a second.

    The spinner is drawn on standard error, and only if that is a terminal.
    """
    spinner = _spinner(what)
    if spinner is None:
        yield
        return

    def start() -> None:
        with _terminal_lock:
            spinner.start()
            _spinners.append(spinner)

    timer = Timer(QUIET_SECONDS, start)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        if spinner in _spinners:
            _spinners.remove(spinner)
            spinner.stop()


def _spinner(what: str) -> "Progress | None":
    """Make a spinner, or return None if standard error cannot redraw a line."""
    if not sys.stderr.isatty() or not console(stderr=True).is_interactive:
        return None
    from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

    # rich's Status cannot be told to leave standard output alone, and would send the results to standard error.
    spinner = Progress(
        SpinnerColumn("line"),
        f"{what}...",
        TimeElapsedColumn(),
        console=console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    spinner.add_task(what, total=None)
    return spinner


@contextmanager
def spinner_hidden() -> Iterator[None]:
    """Take the spinner off the terminal while something is printed or typed there."""
    with _terminal_lock:
        for spinner in _spinners:
            spinner.stop()
        yield
        for spinner in _spinners:
            spinner.start()


# The standard streams


class OutputFailed(Exception):
    """Standard output could not be written. `reader_left` tells whether the cause was a closed pipe.

    This is not an OSError, because rich and typer would each catch that and exit in their own way.
    """

    def __init__(self, cause: OSError) -> None:
        super().__init__(f"standard output: cannot be written: {cause.strerror}")
        closed_on_windows = sys.platform == "win32" and cause.errno == errno.EINVAL
        self.reader_left = isinstance(cause, BrokenPipeError) or closed_on_windows


class _Output(io.FileIO):
    """Standard output, which raises only on its first failure so that Python has nothing to report at exit."""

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
    """Set up the standard streams so that every failed write of a result is noticed.

    Python gives None for a closed stream. A closed input is replaced by an empty one, a closed output by one that
    refuses every write, and a closed standard error by one that discards its text.
    """
    sys.stdin = sys.stdin or _nowhere(os.O_RDONLY, "r")
    sys.stdout = sys.stdout or _nowhere(os.O_RDONLY, "w")
    sys.stderr = sys.stderr or _nowhere(os.O_WRONLY, "w")
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        # A partial write is retried only by a buffered writer, and under PYTHONUNBUFFERED there is none.
        buffer = io.BufferedWriter(_Output(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, sys.stdout.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _nowhere(access: int, mode: str) -> Any:
    return open(os.open(os.devnull, access), mode, encoding="utf-8", closefd=False)


# Printing results and reading games


STDOUT = 1
STDERR = 2


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, highlight=False, markup=False, emoji=False)


def show(draw: "Callable[[Look], RenderableType]") -> None:
    """Print the screen that `draw` makes for this terminal."""
    from cluesat.display.terminal import look_of

    out = console()
    screen = draw(look_of(out))
    with spinner_hidden():
        out.print(screen)


def show_tables(tables: "Iterable[Figures]") -> None:
    from cluesat.display.terminal import figures_screen

    show(lambda look: figures_screen(tables, look))


def print_json(data: Any) -> None:
    text = json.dumps(data)
    with spinner_hidden():
        print(text, flush=True)


def note(message: str) -> None:
    """Print a remark that is not part of the result, on standard error."""
    with spinner_hidden():
        print(message, file=sys.stderr)


def warn(message: str) -> None:
    note(f"cluesat: warning: {visible(message)}")


def note_saved(what: str, backup: "Path | None") -> None:
    kept = f". The game that was there is kept as {visible(str(backup))}" if backup else ""
    note(f"Saved {what}{kept}")


@contextmanager
def players_aside() -> Iterator[None]:
    """Send what a user's player or rule prints to standard error, even if it writes to the file descriptor."""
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
    """Return the user's saved themed decks."""
    from pathlib import Path

    import typer

    from cluesat.apps.shelf import Shelf

    return Shelf(Path(typer.get_app_dir("cluesat")) / "decks.json")


def open_notebook(file: str, level: str = "perfect", turn: int | None = None) -> "Notebook":
    """Read a game file into a notebook. A game that no deal fits is refused at every level."""
    from dataclasses import replace

    from cluesat.deduction.notebook import checked_notebook
    from cluesat.deduction.rule_sets import names_own_rule, rule_set
    from cluesat.notation.storage import read_game

    rules_aside = players_aside if names_own_rule(level) else nullcontext
    with rules_aside():
        rules = rule_set(level)
    being_typed = file == "-" and sys.stdin.isatty()
    with spinner_hidden() if being_typed else nullcontext():
        game = read_game(file)
    if turn is not None and 0 <= turn < len(game.events):
        game = replace(game, events=game.events[:turn])  # A later mistake must not hide the events before it.
    with rules_aside():
        notebook = checked_notebook(game, rules, warn)
    for remark in game.remarks:
        note(remark)
    return notebook if turn is None else notebook.at(turn)
