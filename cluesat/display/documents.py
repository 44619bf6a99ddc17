"""An experiment's tables as documents: Markdown, LaTeX, CSV and the HTML report.

The LaTeX needs no package, and the Markdown reads alike in GitHub, Jupyter and Pandoc. Both escape the players' names.
The report is one page with its plots inside it.
"""

import base64
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from cluesat.display.comparison import (
    Folders,
    all_tables,
    command_paragraphs,
    difference_tables,
    inference_tables,
    of_folders,
    rating_tables,
    row_tables,
    side_by_side,
)
from cluesat.display.html import Html, figures_html, page, tag
from cluesat.display.text import Figures
from cluesat.errors import InputError
from cluesat.experiments.export import Cells, tidy_differences, tidy_inference, tidy_rows, write_csv
from cluesat.experiments.plan import Plan
from cluesat.experiments.results import Results
from cluesat.extras import MissingExtra
from cluesat.model.arguments import text
from cluesat.model.words import visible
from cluesat.notation.names import Lexicon

# Choosing the tables


T = TypeVar("T")


class _Part(NamedTuple):
    tables: Callable[[Results], list[Figures]]
    records: Callable[[Results], Iterable[Cells]]


_PARTS = {
    "rows": _Part(row_tables, tidy_rows),
    "differences": _Part(difference_tables, tidy_differences),
    "inference": _Part(inference_tables, tidy_inference),
}


def find_format(typed: object) -> str:
    formats = Lexicon("format", [*_WRITERS, "csv"], {"md": "markdown", "tex": "latex"})
    return formats.find(text(typed, "format"))


def find_part(typed: object) -> str:
    return Lexicon("table", list(_PARTS), {"ratings": "rows"}).find(text(typed, "only"))


def chosen_tables(folders: Folders, only: str | None, whole: bool) -> list[Figures]:
    """Return all the tables, or those of the part `only`. The rows of several folders make one table."""
    if only is None:
        return [*side_by_side(folders), *of_folders(folders, partial(all_tables, whole=whole))]
    part = find_part(only)
    if part == "rows" and (combined := side_by_side(folders)):
        return [*combined, *of_folders(folders, rating_tables)]
    return _some(list(of_folders(folders, _PARTS[part].tables)), part)


def tables_text(folders: Folders, format: str, only: str | None) -> str:
    """Write the tables in `format`. CSV holds just one table, which is the rows unless `only` names another."""
    format = find_format(format)
    if format == "csv":
        return _csv(folders, find_part("rows" if only is None else only))
    tables = _distinctly_named(chosen_tables(folders, only, whole=True))
    return "\n".join(_WRITERS[format](table.without_bars()) for table in tables)


def _distinctly_named(tables: Iterable[Figures]) -> Iterator[Figures]:
    """Number the tables whose name was used before, as happens when two folders hold the same experiment."""
    uses = Counter[str]()
    for table in tables:
        uses[table.name] += 1
        yield table if uses[table.name] == 1 else table._replace(name=f"{table.name}-{uses[table.name]}")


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


# LaTeX


_SIGNS = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # After the end of a row, these would be taken for its options.
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        "'": r"\textquotesingle{}",
        '"': r"\texttt{\char34}",
        "µ": r"$\mu$",
        "±": r"$\pm$",
    }
)
_MINUS = re.compile(r"(?<!\S)-(?=\d)")
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)")


def _latex_table(figures: Figures) -> str:
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small",
        rf"\caption{{{_latex_text(figures.title)}}}",
        rf"\label{{tab:{figures.name}}}",
        r"\makebox[\linewidth]{%",  # A wide table then reaches into both margins, and not off the page.
        rf"\begin{{tabular}}{{l{'r' * (len(figures.headings) - 1)}}}",
        r"\hline",
        _row(figures.headings),
        r"\hline",
        *map(_row, figures.rows),
        r"\hline",
        r"\end{tabular}}",
        *([rf"\par\smallskip {_latex_text(figures.note)}"] if figures.note else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _row(cells: Sequence[object]) -> str:
    return " & ".join(map(_latex_text, cells)) + r" \\"


def _latex_text(value: object) -> str:
    escaped = visible(str(value)).translate(_SIGNS)
    return _MINUS.sub("$-$", _LIGATURE.sub("{}", escaped))


# Markdown


_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$^]|:(?=//|\w+:)|(?<=www)\.")
"""Each sign that could start emphasis, code, a link, HTML, mathematics or an emoji, or end a cell."""


def _markdown_table(figures: Figures) -> str:
    alignment = ["---", *["--:"] * (len(figures.headings) - 1)]
    rows = [map(_markdown_text, cells) for cells in figures.rows]
    lines = [f"| {' | '.join(cells)} |" for cells in (map(_markdown_text, figures.headings), alignment, *rows)]
    parts = [f"**{_markdown_text(figures.title).strip()}**", "\n".join(lines), _paragraph(figures.note)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown_text(value: object) -> str:
    return _MARKUP.sub(lambda sign: f"\\{sign[0]}", visible(str(value)))


def _paragraph(note: str) -> str:
    """Escape a paragraph, including any first character that would start a heading or a list."""
    return re.sub(r"^(\d*)([#+.)=-])", r"\1\\\2", _markdown_text(note).lstrip())


_WRITERS = {"markdown": _markdown_table, "latex": _latex_table}


# The HTML report


METHOD = (
    "Every row plays the same deals. Intervals are 95%, and take the deal as their unit: Student's for means and "
    "differences, Wilson's for win rates. An unfinished game counts at the turn limit."
)
UNTIL_CLEAR_METHOD = (
    "Every row plays the same deals, until the differences are clear of 0 or the limit of games is reached. Intervals "
    "are 95% confidence sequences, which take the deal as their unit and stay valid however often they are looked at. "
    "Those of the differences are widened so that they hold all together. An unfinished game counts at the turn limit."
)
LEAGUE_METHOD = (
    "Each deal is played in every rotation of its table. Ratings are the fit of Luce's model, in which each player "
    "wins in proportion to its strength. Their intervals are 95%, and take the deal as their unit."
)


def _method(plan: Plan) -> str:
    if plan.league:
        return LEAGUE_METHOD
    return UNTIL_CLEAR_METHOD if plan.until_clear else METHOD


def _plots(results: Results) -> list[Html]:
    try:
        from cluesat.display.plots import result_plots
    except MissingExtra as error:
        return [tag("p.cs-note", f"{error}. Then redraw with: cluesat report")]
    pictures = {name: base64.b64encode(figure.png(130)).decode() for name, figure in result_plots(results).items()}
    return [tag("img", src=f"data:image/png;base64,{picture}", alt=name) for name, picture in pictures.items()]


def report_page(results: Results) -> str:
    tables = list(map(figures_html, all_tables(results, whole=True)))
    headlines = len(row_tables(results))
    versions = [", ".join(f"{name} {version}" for name, version in used.items()) for used in results.software]
    return page(
        "A comparison of Clue players",
        tables[:headlines],
        tag("div.cs-plots", _plots(results)),
        tables[headlines:],
        tag("p.cs-title", "Method"),
        tag("p", _method(results.plan)),
        (tag("p.cs-note", f"Played with {line}.") for line in versions),
        map(figures_html, command_paragraphs(results)),
    )
