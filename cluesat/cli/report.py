"""`cluesat report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cluesat.cli.common import note, print_json, show_tables
from cluesat.cli.options import AsJson

if TYPE_CHECKING:
    from cluesat.experiments.results import Results


def report(
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A folder that bench --out wrote.")],
    as_json: AsJson = False,
) -> None:
    """Redraw a run's tables and plots, without playing.

    Example: cluesat report results
    """
    from cluesat.experiments.stored import redraw

    print_results(redraw(folder), folder, as_json)


def print_results(results: "Results", folder: str | None, as_json: bool) -> None:
    from cluesat.display.comparison import all_tables
    from cluesat.extras import MissingExtra, need
    from cluesat.notation.files import source_of

    if as_json:
        print_json(results.to_dict())
    else:
        show_tables(all_tables(results, every_pair=False))
    if folder is not None:
        note(f"\nSaved {source_of(Path(folder, 'report.html'))}, with games.csv and rows.csv beside it")
        try:
            need("plots", "The report has its tables, but plotting")
        except MissingExtra as error:
            note(str(error))
