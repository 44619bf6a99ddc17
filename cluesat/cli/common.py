"""The input and output that commands share. Commands import the library late, to keep `--help` quick."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from typing import TYPE_CHECKING, Any

from cluesat.cli.progress import sign_aside
from cluesat.model.words import visible

if TYPE_CHECKING:
    from pathlib import Path

    from rich.console import Console, RenderableType

    from cluesat.apps.companion.decks import Shelf
    from cluesat.deduction.notebook import Notebook
    from cluesat.display.tables import Figures
    from cluesat.display.terminal.look import Look

STDOUT = 1
STDERR = 2


def console(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, highlight=False, markup=False, emoji=False)


def show(draw: "Callable[[Look], RenderableType]") -> None:
    from cluesat.display.terminal.look import look_of

    out = console()
    screen = draw(look_of(out))
    with sign_aside():
        out.print(screen)


def show_tables(tables: "Iterable[Figures]") -> None:
    from cluesat.display.terminal.tables import figures_screen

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

    from cluesat.apps.companion.decks import Shelf

    return Shelf(Path(typer.get_app_dir("cluesat")) / "decks.json")


def open_notebook(file: str, level: str = "perfect", turn: int | None = None) -> "Notebook":
    """The notebook of a file. Whatever the level, a game that no deal fits is refused."""
    from dataclasses import replace

    from cluesat.deduction.loading import checked_notebook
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
