"""A table in LaTeX, which needs no package."""

import re
from collections.abc import Sequence

from cluesat.display.tables import Figures
from cluesat.model.words import visible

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


def latex_table(figures: Figures) -> str:
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small",
        rf"\caption{{{_latex_text(figures.title)}}}",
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
