"""Results as CSV, which pandas and spreadsheets read as it is."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

from cluesat.experiments.columns import Cells, Columns
from cluesat.experiments.outcomes import UNPLAYED, Outcomes, in_pieces
from cluesat.experiments.plan import Plan
from cluesat.experiments.results import Results
from cluesat.experiments.schedule import Schedule
from cluesat.experiments.tidy import tidy_rows
from cluesat.model.words import visible
from cluesat.notation.storage import replacing

if TYPE_CHECKING:
    from _typeshed import SupportsWrite


def save_games(path: Path, schedule: Schedule, outcomes: Outcomes) -> None:
    """A line for each game that was played, in the order of their numbers."""
    columns = Columns(schedule.plan, with_seconds=True, written=_as_text)
    with _csv_file(path, schedule.plan) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_as_text, columns.names))
        for span in schedule.spans():
            for games in in_pieces(span[: max(0, outcomes.last + 1 - span.start)]):
                table = outcomes[games]
                rows = columns.rows(games, schedule.fixtures(games), table)
                writer.writerows(compress(rows, (table["state"] != UNPLAYED).tolist()))


def save_rows(path: Path, results: Results) -> None:
    with _csv_file(path, results.plan) as file:
        write_csv(file, tidy_rows(results))


def write_csv(file: "SupportsWrite[str]", rows: Iterable[Cells]) -> None:
    """The rows have the same keys in the same order."""
    writer = csv.writer(file, lineterminator="\n")
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(map(_as_text, row))
        writer.writerow(_as_text(value) if isinstance(value, str) else value for value in row.values())


@contextmanager
def _csv_file(path: Path, plan: Plan) -> "Iterator[SupportsWrite[str]]":
    all_text = [*plan.labels, *(str(variant.parameters) for variant in plan.variants)]
    with replacing(path) as file:
        if not all(visible(words).isascii() for words in all_text):
            file.write("\ufeff")  # Without this mark, Excel does not take a file for UTF-8.
        yield file


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    name = visible(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
