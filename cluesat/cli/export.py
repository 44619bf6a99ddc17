"""`cluesat export`."""

import sys
from enum import StrEnum
from importlib import import_module
from typing import Annotated

import typer

from cluesat.cli.common import note, open_notebook, print_json
from cluesat.cli.options import AsJson, File


class Form(StrEnum):
    JSON = "json"
    CLUE = "clue"
    DIMACS = "dimacs"
    HTML = "html"


WRITERS = {
    Form.JSON: "notation.json_form:write_json",
    Form.CLUE: "notation.text:write_text",
    Form.DIMACS: "deduction.dimacs:write_dimacs",
    Form.HTML: "display.explorer.page:explorer_page",
}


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

    module, _, name = WRITERS[to].partition(":")
    text = getattr(import_module(f"cluesat.{module}"), name)(open_notebook(file, "basic").game)
    if out != "-":
        save_file(out, text)
        note(f"Saved {source_of(out)}")
    if as_json and to is not Form.JSON:
        print_json({"to": to, "text": text})
    elif as_json or out == "-":
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
