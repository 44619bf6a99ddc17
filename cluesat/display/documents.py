"""An experiment's tables as text for other tools: Markdown, LaTeX or CSV."""

import io
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple, TypeVar

from cluesat.display.comparison.contents import (
    Folders,
    all_tables,
    difference_tables,
    inference_tables,
    of_folders,
    row_tables,
    side_by_side,
)
from cluesat.display.latex import latex_table
from cluesat.display.markdown import markdown_table
from cluesat.display.tables import Figures
from cluesat.errors import InputError
from cluesat.experiments.columns import Cells
from cluesat.experiments.results import Results
from cluesat.experiments.spreadsheet import write_csv
from cluesat.experiments.tidy import tidy_differences, tidy_inference, tidy_rows
from cluesat.model.arguments import text
from cluesat.notation.names import Lexicon

T = TypeVar("T")


class _Part(NamedTuple):
    tables: Callable[[Results], list[Figures]]
    records: Callable[[Results], Iterable[Cells]]


_PARTS = {
    "rows": _Part(row_tables, tidy_rows),
    "differences": _Part(difference_tables, tidy_differences),
    "inference": _Part(inference_tables, tidy_inference),
}
_WRITERS = {"markdown": markdown_table, "latex": latex_table}


def find_format(typed: object) -> str:
    formats = Lexicon("format", [*_WRITERS, "csv"], {"md": "markdown", "tex": "latex"})
    return formats.find(text(typed, "format"))


def find_part(typed: object) -> str:
    return Lexicon("table", list(_PARTS), {"ratings": "rows"}).find(text(typed, "only"))


def chosen_tables(folders: Folders, only: str | None, whole: bool) -> list[Figures]:
    if only is None:
        return [*side_by_side(folders), *of_folders(folders, partial(all_tables, whole=whole))]
    part = find_part(only)
    return _some(list(of_folders(folders, _PARTS[part].tables)), part)


def tables_text(folders: Folders, format: str, only: str | None) -> str:
    """CSV can hold but one table, which is that of the rows unless another is chosen."""
    format = find_format(format)
    if format == "csv":
        return _csv(folders, find_part("rows" if only is None else only))
    return "\n".join(_WRITERS[format](table.without_bars()) for table in chosen_tables(folders, only, whole=True))


def _csv(folders: Folders, part: str) -> str:
    records = [
        {"folder": name, **cells} if len(folders) > 1 else cells
        for name, results in folders.items()
        for cells in _PARTS[part].records(results)
    ]
    blank = dict.fromkeys(column for cells in _some(records, part) for column in cells)
    file = io.StringIO()
    write_csv(file, (blank | cells for cells in records))
    return file.getvalue()


def _some(found: list[T], part: str) -> list[T]:
    if not found:
        needs = "a study of inference" if part == "inference" else "two rows or more"
        raise InputError(f"these results have no table of {part}, which needs {needs}")
    return found
