"""A player's notebook, with no word of levels."""

from cluesat.apps.sheet import Sheet
from cluesat.display.html.markup import Html, tag
from cluesat.display.html.sheet import SIGNS, Drawn, draw_open, sheet_html

WORDS = {"yes": "Has it", "no": "Does not have it"}


def pad_html(sheet: Sheet) -> Html:
    def draw(card: str, place: str) -> Drawn:
        cell = sheet.cells[card][place]
        if cell.value == "unknown":
            return draw_open(cell.clues[-2:])
        sign = tag(f"span.cs-{cell.value}", SIGNS[cell.value])
        return Drawn(tag("mark", sign) if sheet.is_new(cell) else sign, WORDS[cell.value])

    return sheet_html(sheet, draw)
