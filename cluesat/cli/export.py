"""`cluesat export`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from cluesat.cli.common import AsJson, File, note, open_notebook, print_json


class Form(StrEnum):
    JSON = "json"
    CLUE = "clue"
    DIMACS = "dimacs"


def export(
    file: File,
    to: Annotated[Form, typer.Option(case_sensitive=False, help="The form to write.")],
    out: Annotated[str, typer.Option(metavar="FILE", help="Where to write it; - is standard output.")] = "-",
    as_json: AsJson = False,
) -> None:
    """Convert a game to another form.

    Example: cluesat export examples/friday.clue --to dimacs --out friday.cnf
    """
    from cluesat.deduction.dimacs import write_dimacs
    from cluesat.notation.files import save_file, source_of
    from cluesat.notation.json_form import write_json
    from cluesat.notation.text import write_text

    writers = {Form.JSON: write_json, Form.CLUE: write_text, Form.DIMACS: write_dimacs}
    text = writers[to](open_notebook(file, "basic").game)
    if out != "-":
        save_file(out, text)
        note(f"Saved {source_of(out)}")
    if as_json and to is not Form.JSON:
        print_json({"to": to, "text": text})
    elif as_json or out == "-":
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
