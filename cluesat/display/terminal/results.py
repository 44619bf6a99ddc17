"""The tables of a comparison."""

from collections.abc import Iterable

from rich.cells import cell_len
from rich.console import Group, RenderableType

from cluesat.display.tables import Figures, all_tables
from cluesat.display.terminal.look import Look, new_table, plain
from cluesat.experiments.results import Results


def figures_screen(tables: Iterable[Figures], look: Look) -> Group:
    parts: list[RenderableType] = []
    for title, headings, rows, note in tables:
        columns = zip(headings, *rows, strict=True)
        used = sum(3 + max(cell_len(cell) for cell in column if isinstance(cell, str)) for column in columns)
        width = max(8, min(30, look.width - used))
        table = new_table(look, *(heading.replace("µ", look.sign("µ", "u")) for heading in headings))
        for row in rows:
            table.add_row(*(plain(cell) if isinstance(cell, str) else look.bar(cell, width) for cell in row))
        parts += ["", plain(title, "bold"), table, *([plain(note)] if note else [])]
    return Group(*parts[1:])


def results_screen(results: Results, look: Look) -> Group:
    return figures_screen(all_tables(results, every_pair=False), look)
