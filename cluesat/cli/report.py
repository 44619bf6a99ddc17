"""`cluesat report`."""

from typing import Annotated

import typer

from cluesat.cli.experiment import Output, note_saved_reports
from cluesat.cli.options import AsJson, Format, OnlyTable


def report(
    folder: Annotated[
        list[str], typer.Argument(metavar="DIR...", help="Folders that bench or league wrote with --out.")
    ],
    format: Format = None,
    only: OnlyTable = None,
    as_json: AsJson = False,
) -> None:
    """Redraw the tables and plots of runs, or print them for a paper.

    Example: cluesat report results --format latex
    """
    from cluesat.experiments.stored import load_results, redraw

    output = Output(format, only, as_json)
    read = redraw if format is None else load_results
    output.print({name: read(name) for name in folder})
    if format is None:
        note_saved_reports(folder)
