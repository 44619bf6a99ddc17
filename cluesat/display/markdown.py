"""A table in Markdown, as GitHub, Jupyter and Pandoc read it."""

import re

from cluesat.display.tables import Figures
from cluesat.model.words import visible

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$^]|:(?=//|\w+:)|(?<=www)\.")
"""Each sign that could start emphasis, code, a link, HTML, mathematics or an emoji, or end a cell."""


def markdown_table(figures: Figures) -> str:
    alignment = ["---", *["--:"] * (len(figures.headings) - 1)]
    rows = [map(_markdown_text, cells) for cells in figures.rows]
    lines = [f"| {' | '.join(cells)} |" for cells in (map(_markdown_text, figures.headings), alignment, *rows)]
    parts = [f"**{_markdown_text(figures.title).strip()}**", "\n".join(lines), _paragraph(figures.note)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown_text(value: object) -> str:
    return _MARKUP.sub(lambda sign: f"\\{sign[0]}", visible(str(value)))


def _paragraph(note: str) -> str:
    """At the start of a line, more signs have a meaning: a name there could make a heading or a list."""
    return re.sub(r"^(\d*)([#+.)=-])", r"\1\\\2", _markdown_text(note).lstrip())
