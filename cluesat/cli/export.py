"""`cluesat export`."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from cluesat.cli.common import note, open_notebook, print_json
from cluesat.cli.options import AsJson, File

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
    as_json: AsJson = False,
) -> None:
    """Convert a game to another form, or to a page to click on.

    Example: cluesat export examples/friday.clue --to dimacs --out friday.cnf
    """
    from cluesat.notation.files import save_file, source_of

    text = _written(open_notebook(file, "basic").game, to)
    if out != "-":
        save_file(out, text)
        note(f"Saved {source_of(out)}")
    if as_json and to is not Form.JSON:
        print_json({"to": to, "text": text})
    elif as_json or out == "-":
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()


def _written(game: "Game", form: Form) -> str:
    if form is Form.HTML:
        from cluesat.apps.explorer.in_advance import all_answers
        from cluesat.display.explorer.page import explorer_page

        return explorer_page(all_answers(game))
    from cluesat.deduction.dimacs import write_dimacs
    from cluesat.notation.json_form import write_json
    from cluesat.notation.text import write_text

    return {Form.JSON: write_json, Form.CLUE: write_text, Form.DIMACS: write_dimacs}[form](game)
