"""The notebook as a table. A saved notebook, the widget and the exported page all get their cells from here."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cluesat.apps.sheet import Cell, Sheet
from cluesat.deduction.levels import Level
from cluesat.display.html.markup import Html, joined, tag
from cluesat.display.wording import envelope_sentence, notebook_heading, percent, size_words
from cluesat.model.table import ENVELOPE
from cluesat.model.words import listed

SIGNS = {"yes": "✓", "no": "✗"}
MOST_CLUES = 3
SHORT_NAME = 6
"""So many letters fit across a column on a phone. Longer names stand on end there."""


class Drawn(NamedTuple):
    """The inside of a cell, and what hovering over it says."""

    html: Html
    title: str


def sheet_html(sheet: Sheet, draw: Callable[[str, str], Drawn]) -> Html:
    """A row a card and a column a place."""

    def row(card: str) -> Html:
        cells = [draw(card, place) for place in sheet.sizes]
        return tag("tr", tag("th", card, scope="row"), (tag("td", html, title=title or None) for html, title in cells))

    def heading(place: str) -> Html:
        kind = "th.cs-envelope" if place == ENVELOPE else "th.cs-own" if place == sheet.owner else "th"
        return tag(kind, tag("span", place), tag("small", f" ({size_words(sheet, place)})"), scope="col", title=place)

    has_long_names = any(len(place) > SHORT_NAME for place in sheet.sizes if place != ENVELOPE)
    head = tag("thead", tag("tr", tag("th", tag("span.cs-unseen", "Card"), scope="col"), map(heading, sheet.sizes)))
    groups = (tag("tbody", map(row, cards)) for cards in sheet.categories)
    return tag("div.cs-scroll", tag("table.cs-sheet.cs-long" if has_long_names else "table.cs-sheet", head, groups))


def draw_mark(cell: Cell, new: bool) -> Drawn:
    """Tags carry the meaning too, for viewers that strip styles: `mark` is new, and `u` is deduced."""
    element = "span" if cell.seen else f"u.cs-{cell.level}"
    sign = tag(f"{element}.cs-{cell.value}", SIGNS[cell.value])
    how = "seen" if cell.seen else cell.level
    when = f"event {cell.event}" if cell.event else "set-up"
    return Drawn(tag("mark", sign) if new else sign, f"{cell.reason}. ({how}, {when})")


def draw_open(clues: Sequence[int]) -> Drawn:
    if not clues:
        return Drawn(Html(), "")
    more = "+" if len(clues) > MOST_CLUES else ""
    numbers = more + " ".join(map(str, clues[-MOST_CLUES:]))
    return Drawn(tag("small.cs-clue", numbers), f"Not known. Open {'clues' if clues[1:] else 'clue'}: {listed(clues)}")


def draw_chance(chance: float) -> Html:
    return tag("span.cs-chance", percent(chance) if chance else "0%", style=f"--p:{chance:.0%}")


def legend(level: Level) -> Html:
    deduced = [tag(f"u.cs-{each}", each) for each in Level if each.rank <= level.rank]
    items = [
        "✓ holds",
        "✗ does not",
        [tag("small.cs-clue", "12"), " open clue"],
        [tag("mark", "✗"), " new"],
        ["plain: seen; deduced:", ([" ", name] for name in deduced)],
    ]
    return tag("p.cs-legend", ([tag("span", item), " "] for item in items))


def notebook_html(sheet: Sheet) -> Html:
    def draw(card: str, place: str) -> Drawn:
        cell = sheet.cells[card][place]
        return draw_open(cell.clues) if cell.value == "unknown" else draw_mark(cell, sheet.is_new(cell))

    heading = tag("p.cs-title", notebook_heading(sheet))
    return joined([heading, sheet_html(sheet, draw), legend(sheet.level), tag("p", envelope_sentence(sheet.verdict))])
