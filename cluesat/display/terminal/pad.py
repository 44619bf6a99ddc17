"""The notebook as small as a paper pad: its cards in as many columns as it takes to fit the screen."""

from collections.abc import Callable
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from cluesat.apps.sheet import Sheet
from cluesat.display.terminal.look import CLUE_STYLE, NEW_STYLE, Look, plain
from cluesat.display.terminal.odds import chance_cell
from cluesat.display.terminal.sheet import card_style, label_of, row_of
from cluesat.model.table import ENVELOPE, FACE_UP

WIDEST_CELL, WIDEST_PAD_CARD, NARROWEST_CARD = 9, 24, 9
ENVELOPE_WIDTH = 5
GAP = 2

Odds = dict[str, dict[str, float]]
"""By card and place."""


class _Shape(NamedTuple):
    blocks: int
    card: int
    cell: int
    """The widths of a card's name and of a player's cell."""


def pad_lines(
    sheet: Sheet, look: Look, height: int, odds: Odds | None = None, in_every_cell: bool = False
) -> list[Text]:
    """The `odds` are shown for the envelope, or in every cell."""
    places = [place for place in sheet.sizes if place != ENVELOPE and not (place == FACE_UP and sheet.face_up)]

    def cell(card: str, place: str, width: int) -> Text:
        if place == ENVELOPE and card in sheet.face_up:
            return Text(" up", "dim")
        if odds and (in_every_cell or place == ENVELOPE) and sheet.cells[card][place].value == "unknown":
            text = chance_cell(odds[card][place])
            return text[1:] if text.cell_len > width else text
        return _pad_mark(sheet, card, place, width, look)

    drawn: list[Text] = []
    for shape in _shapes(sheet, len(places), look.width, narrowest_cell=4 if in_every_cell else 3):
        heading = _pad_heading(places, shape, look)
        blocks = [[*heading, *_rows(sheet, cards, places, shape, cell, look)] for cards in _split(sheet, shape.blocks)]
        width = shape.card + shape.cell * len(places) + ENVELOPE_WIDTH + GAP
        drawn = [row_of([(part or Text(), width) for part in parts]) for parts in zip_longest(*blocks)]
        if len(drawn) <= height:
            break
    return drawn


def _shapes(sheet: Sheet, places: int, width: int, narrowest_cell: int) -> list[_Shape]:
    """From one block of cards to as many as the width holds."""
    longest = min(WIDEST_PAD_CARD, max(cell_len(label_of(card)) for card in sheet.cells)) + 1
    shapes = []
    for blocks in (1, 2, 3):
        room = (width + GAP) // blocks - GAP - ENVELOPE_WIDTH
        cell = max(narrowest_cell, min(WIDEST_CELL, (room - longest) // places))
        card = min(longest, room - cell * places)
        if blocks == 1 or card >= min(longest, NARROWEST_CARD):
            shapes.append(_Shape(blocks, max(card, min(longest, NARROWEST_CARD)), cell))
    return shapes


def _split(sheet: Sheet, blocks: int) -> list[list[str]]:
    """A category is kept whole, unless that would take far more lines."""
    suspects, weapons, rooms = map(list, sheet.categories)
    cards = suspects + weapons + rooms
    each = ceil(len(cards) / blocks)
    whole = {1: [cards], 2: [suspects + weapons, rooms], 3: [suspects, weapons, rooms]}[blocks]
    return whole if max(map(len, whole)) <= each + 1 else [cards[at : at + each] for at in range(0, len(cards), each)]


def _pad_heading(places: list[str], shape: _Shape, look: Look) -> list[Text]:
    """Names that are wider than their columns stand on two lines, by turns."""
    names = [label_of(place) for place in places]
    lines = 1 if max(map(cell_len, names)) < shape.cell else 2
    short = [set_cell_size(name, lines * shape.cell - 1).rstrip() for name in names]
    for name in set(short):
        if short.count(name) > 1:  # Then each ends in its seat's number.
            short = [f"{other[:-1]}{at + 1}" if other == name else other for at, other in enumerate(short)]
    columns = [*short, "env"]
    heading = []
    for line in range(lines):
        mine = [(Text(name, "bold"), lines * shape.cell) for name in columns[line::lines]]
        heading.append(row_of([(Text(), shape.card + 1 + line * shape.cell), *mine]))
    return heading


def _rows(
    sheet: Sheet, cards: list[str], places: list[str], shape: _Shape, cell: Callable[[str, str, int], Text], look: Look
) -> list[Text]:
    firsts = {category[0] for category in sheet.categories}
    widths = dict.fromkeys(places, shape.cell) | {ENVELOPE: ENVELOPE_WIDTH}
    rows: list[Text] = []
    for card in cards:
        if rows and card in firsts:
            rows.append(Text(look.rule(shape.card + sum(widths.values())), "dim"))
        name = plain(label_of(card), card_style(sheet, card))
        name.truncate(shape.card - 1, overflow="ellipsis" if look.unicode else "crop")
        rows.append(
            row_of([(name, shape.card), *((cell(card, place, width), width) for place, width in widths.items())])
        )
    return rows


def _pad_mark(sheet: Sheet, card: str, place: str, width: int, look: Look) -> Text:
    cell = sheet.cells[card][place]
    if cell.value == "unknown":
        newest = str(cell.clues[-1]) if cell.clues else ""
        if not newest:
            return Text(f" {look.mark('unknown')}", "dim")
        return Text(f" {look.small(newest if len(newest) < width else '?')}", CLUE_STYLE)
    sign = Text(look.mark(cell.value), "bold green" if cell.value == "yes" else "")
    return Text.assemble(("[", NEW_STYLE), sign, ("]", NEW_STYLE)) if sheet.is_new(cell) else Text.assemble(" ", sign)


def pad_legend(look: Look, kind_of_odds: str = "") -> Text:
    """Explain the signs, and name the kind of any odds that stand in the envelope's column."""
    signs = [
        f"{look.mark('yes')} has",
        f"{look.mark('no')} lacks",
        "[] new",
        f"{look.small('12')} maybe shown in event 12",
        f"env envelope, {kind_of_odds}" if kind_of_odds else "env envelope",
    ]
    return Text("  ".join(signs), "dim")
