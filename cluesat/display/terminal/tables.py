"""Tables of figures."""

from collections.abc import Iterable

from rich import box
from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table

from cluesat.display.tables import Figures
from cluesat.display.terminal.look import Look, plain


def figures_screen(tables: Iterable[Figures], look: Look) -> Group:
    parts: list[RenderableType] = []
    for title, headings, rows, note, prose in tables:
        columns = zip(headings, *rows, strict=True)
        used = sum(3 + max(cell_len(cell) for cell in column if isinstance(cell, str)) for column in columns)
        table = Table(box=box.SIMPLE_HEAD if look.unicode else None, show_edge=False, pad_edge=False, padding=(0, 1))
        for at, heading in enumerate(headings):
            name = plain(heading.replace("µ", look.sign("µ", "u")))
            if at == 0 or (prose and at == len(headings) - 1):
                table.add_column(name, overflow="fold")
            else:
                table.add_column(name, justify="right" if heading else "left", no_wrap=True, overflow="crop")
        bar = max(8, min(30, look.width - used))
        for row in rows:
            table.add_row(*(plain(cell) if isinstance(cell, str) else look.bar(cell, bar) for cell in row))
        parts += ["", plain(title, "bold"), *([table] if rows else []), *([plain(note)] if note else [])]
    return Group(*parts[1:])
