"""`cluesat export`."""

import os
import stat
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from cluesat.cli.common import note_saved, open_notebook, print_json
from cluesat.cli.options import AsJson, File, Turn
from cluesat.cli.progress import sign_aside
from cluesat.errors import InputError

if TYPE_CHECKING:
    from cluesat.model.game import Game


class Form(StrEnum):
    JSON = "json"
    CLUE = "clue"
    DIMACS = "dimacs"
    HTML = "html"


def export(
    file: File,
    to: Annotated[Form, typer.Option(case_sensitive=False, help="The form to write.")],
    out: Annotated[str, typer.Option(metavar="FILE", help="Where to write it; - is standard output.")] = "-",
    turn: Turn = None,
    as_json: AsJson = False,
) -> None:
    """Convert a game to another form, or to a page to click on.

    Example: cluesat export examples/friday.clue --to dimacs --out friday.cnf
    """
    from cluesat.notation.storage import check_ending, check_size, encoded, save_file, source_of

    is_game = to in (Form.CLUE, Form.JSON)
    if not is_game and _is_own_input(file, out):
        where = "standard output" if out == "-" else source_of(out)
        raise InputError(f"{where}: not saved, as that is the game being read, and {to} would destroy it")
    check_ending(out, to)
    text = _written(open_notebook(file, "basic", turn).game, to)
    if out != "-":
        if is_game:
            check_size(text, out)
        backup = save_file(out, text)
        note_saved(source_of(out), backup)
    if as_json and to is not Form.JSON:
        print_json({"to": to, "text": text})
    elif as_json or out == "-":
        with sign_aside():
            sys.stdout.buffer.write(encoded(text))
            sys.stdout.buffer.flush()


def _is_own_input(file: str, out: str) -> bool:
    """By any path, link or redirection. A terminal may well be both."""
    try:
        read = _identity(file, sys.stdin)
        written = _identity(out, sys.stdout)
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(read.st_mode) and os.path.samestat(read, written)


def _identity(path: str, stream: TextIO) -> os.stat_result:
    return os.fstat(stream.fileno()) if path == "-" else Path(path).stat()


def _written(game: "Game", form: Form) -> str:
    if form is Form.HTML:
        from cluesat.apps.explorer.in_advance import all_answers
        from cluesat.display.explorer.page import explorer_page

        return explorer_page(all_answers(game))
    from cluesat.deduction.dimacs import write_dimacs
    from cluesat.notation.json_file import write_json
    from cluesat.notation.text_file import write_text

    return {Form.JSON: write_json, Form.CLUE: write_text, Form.DIMACS: write_dimacs}[form](game)
