"""Tables of figures."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cluesat.display.tables import Figures
from cluesat.display.terminal.look import Look, plain

GAP = 3
SHORTEST_BAR = 8
LONGEST_BAR = 30


def figures_screen(tables: Iterable[Figures], look: Look) -> Group:
    parts: list[RenderableType] = []
    for figures in tables:
        parts += ["", _words(figures.title, look, "bold")]
        for number, piece in enumerate(_pieces(figures, look) if figures.rows else ()):
            parts += ["", _table(piece, look)] if number else [_table(piece, look)]
        if figures.note:
            parts.append(_words(figures.note, look))
    return Group(*parts[1:])


def _words(text: str, look: Look, style: str = "") -> Text:
    return plain(text.replace("µ", look.sign("µ", "u")).replace("±", look.sign("±", "+-")), style)


def _widths(figures: Figures, look: Look, wrapped: bool = False) -> list[int]:
    """Of each column with its gap, but for any bar. If `wrapped`, headings and names break between their words."""
    widths = []
    for at, (heading, *cells) in enumerate(zip(figures.headings, *figures.rows, strict=True)):
        texts = [cell for cell in cells if isinstance(cell, str)]
        if wrapped:
            texts = [*_two_lines(heading), *(" ".join(texts).split() if at == 0 else texts)]
        else:
            texts.append(heading)
        widths.append(GAP + max((_words(text, look).cell_len for text in texts), default=0))
    return widths


def _two_lines(heading: str) -> tuple[str, str]:
    """As even as its words allow."""
    words = heading.split()
    halves = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(len(words) + 1)]
    return min(halves, key=lambda lines: max(map(len, lines)))


def _pieces(figures: Figures, look: Look) -> Iterator[Figures]:
    """A figure is never cut. Bars go, and the columns that still do not fit make another table, with the same names."""
    has_room_for_bars = sum(_widths(figures, look)) - GAP + SHORTEST_BAR <= look.width
    if figures.prose or has_room_for_bars:
        yield figures
        return
    figures = figures.without_bars()
    names, *widths = _widths(figures, look, wrapped=True)
    room = look.width + GAP - min(names, look.width // 2)
    columns: list[int] = []
    used = 0
    for column, width in enumerate(widths, 1):
        if columns and used + width > room:
            yield figures.with_columns([0, *columns])
            columns = []
            used = 0
        columns.append(column)
        used += width
    yield figures.with_columns([0, *columns])


def _table(figures: Figures, look: Look) -> Table:
    spare = look.width - sum(_widths(figures, look))
    is_tight = spare + GAP < 0 and not figures.prose
    narrowest = _widths(figures, look, wrapped=True)
    table = Table(box=box.SIMPLE_HEAD if look.unicode else None, show_edge=False, pad_edge=False, padding=(0, 1))
    for at, heading in enumerate(figures.headings):
        name = _words(heading, look)
        if at == 0 or (figures.prose and at == len(figures.headings) - 1):
            table.add_column(name, overflow="fold")
        elif heading and is_tight:
            table.add_column(name, justify="right", width=narrowest[at] - GAP)
        else:
            table.add_column(name, justify="right" if heading else "left", no_wrap=True, overflow="crop")
    bar = max(SHORTEST_BAR, min(LONGEST_BAR, spare))
    for row in figures.rows:
        table.add_row(*(_words(cell, look) if isinstance(cell, str) else look.bar(cell, bar) for cell in row))
    return table
