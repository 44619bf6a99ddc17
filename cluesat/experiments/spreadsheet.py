"""Results as CSV, which pandas and spreadsheets read as it is."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from cluesat.experiments.games import Cells, result_cells, with_setting
from cluesat.experiments.outcomes import outcome_of
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import Record
from cluesat.experiments.results import Results
from cluesat.experiments.schedule import Schedule
from cluesat.experiments.tidy import tidy_rows
from cluesat.model.words import visible
from cluesat.notation.saving import replacing

if TYPE_CHECKING:
    from _typeshed import SupportsWrite


def save_games(path: Path, schedule: Schedule, records: Iterable[Record]) -> None:
    """A line a game, in the order of their numbers."""

    def cells_of(record: Record) -> Cells:
        fixture = schedule.fixture(record.game)
        cells = result_cells(schedule.plan, record.game, fixture, outcome_of(record))
        return with_setting(cells | {"seconds": record.seconds}, schedule.plan, fixture)

    _save(path, map(cells_of, _in_order(records)), schedule.plan)


def save_rows(path: Path, results: Results) -> None:
    _save(path, tidy_rows(results), results.plan)


def write_csv(file: "SupportsWrite[str]", rows: Iterable[Cells]) -> None:
    """The rows have the same keys in the same order."""
    writer = csv.writer(file, lineterminator="\n")
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(map(_as_text, row))
        writer.writerow(_as_text(value) if isinstance(value, str) else value for value in row.values())


def _in_order(records: Iterable[Record]) -> Iterator[Record]:
    """Games end nearly in order, so few wait here at a time."""
    waiting, due = {}, 1
    for record in records:
        waiting[record.game] = record
        while due in waiting:
            yield waiting.pop(due)
            due += 1
    yield from (waiting[game] for game in sorted(waiting))


def _save(path: Path, rows: Iterable[Cells], plan: Plan) -> None:
    all_text = [*plan.labels, *(str(variant.parameters) for variant in plan.variants)]
    with replacing(path) as file:
        if not all(visible(words).isascii() for words in all_text):
            file.write("\ufeff")  # Without this mark, Excel does not take a file for UTF-8.
        write_csv(file, rows)


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that starts like a formula."""
    name = visible(name)
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
