"""A sheet with a row a card and a column a place, fitted to the width of the console."""

from collections.abc import Callable
from math import ceil

from rich.cells import cell_len, chop_cells
from rich.text import Text

from cluesat.apps.sheet import Sheet
from cluesat.display.terminal.look import Look, plain
from cluesat.display.wording import size_words
from cluesat.model.table import ENVELOPE
from cluesat.model.words import visible

NARROWEST, WIDEST, WIDEST_CARD = 6, 12, 24
SIZES_LABEL = "cards"

DrawCell = Callable[[str, str, int], Text]
"""Draws (card, place) in at most so many columns."""


def sheet_lines(sheet: Sheet, cell: DrawCell, look: Look) -> list[Text]:
    """Columns that do not fit go in a second block below."""
    places = list(sheet.sizes)
    margin = min(WIDEST_CARD, max(cell_len(label_of(card)) for card in (SIZES_LABEL, *sheet.cells))) + 1
    room = max(NARROWEST + 3, look.width - margin)
    blocks = ceil(len(places) / ((room - 3) // NARROWEST))
    each = ceil(len(places) / blocks)
    width = min(WIDEST, room // each if room // each > len(ENVELOPE) else (room - 3) // each)
    found: list[Text] = []
    for start in range(0, len(places), each):
        columns = places[start : start + each]
        widths = {place: max(width, len(ENVELOPE) + 1) if place == ENVELOPE else width for place in columns}
        if start:
            found.append(Text())
        found += _heading(sheet, margin, widths)
        for cards in sheet.categories:
            found.append(Text(look.rule(margin + sum(widths.values())), "dim"))
            for card in cards:
                *above, name = chop_cells(label_of(card), margin - 1)
                style = card_style(sheet, card)
                found += [plain(part, style) for part in above]
                found.append(
                    row_of([(plain(name, style), margin), *((cell(card, p, w), w) for p, w in widths.items())])
                )
    return found


def label_of(name: str) -> str:
    """A name that would leave no trace on the screen is spelled out."""
    label = visible(name)
    return label if cell_len(label.replace(" ", "")) else label.encode("unicode_escape").decode()


def card_style(sheet: Sheet, card: str) -> str:
    return "bold" if sheet.cells[card][ENVELOPE].value == "yes" else ""


def _heading(sheet: Sheet, margin: int, widths: dict[str, int]) -> list[Text]:
    """Names wrap, since two that were cut short might look alike."""
    names = {place: chop_cells(label_of(place), width - 1) for place, width in widths.items()}
    height = max(map(len, names.values()))
    found = []
    for line in range(-height, 0):
        parts = [names[place][line] if -line <= len(names[place]) else "" for place in widths]
        cells = [(Text(f" {part}", "bold"), width) for part, width in zip(parts, widths.values(), strict=True)]
        found.append(row_of([(Text(), margin), *cells]))
    counts = [(Text(f" {size_words(sheet, place)}", "dim"), width) for place, width in widths.items()]
    return [*found, row_of([(Text(SIZES_LABEL, "dim"), margin), *counts])]


def row_of(cells: list[tuple[Text, int]]) -> Text:
    row = Text()
    for text, width in cells:
        row.append_text(text).append(" " * (width - text.cell_len))
    row.rstrip()
    return row
