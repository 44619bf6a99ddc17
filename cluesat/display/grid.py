"""The notebook as small as a paper pad: its cards in as many columns as it takes to fit the screen."""

from collections.abc import Callable
from itertools import zip_longest
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Group
from rich.text import Text

from cluesat.apps.sheet import Cell, Chances, Sheet
from cluesat.display.terminal import CLUE_STYLE, LEVEL_STYLES, NEW_STYLE, Look, figures_screen, flowed, lines, plain
from cluesat.display.text import (
    clue_sentence,
    envelope_sentence,
    envelopes_table,
    notebook_heading,
    odds_heading,
    percent,
    size_words,
)
from cluesat.model.cards import ENVELOPE, FACE_UP
from cluesat.model.words import visible

# A sheet with a row a card and a column a place, fitted to the width of the console.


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


# The notebook: ticks, crosses and small clue numbers.


MOST_CLUES_LISTED = 20


def notebook_screen(sheet: Sheet, look: Look) -> Text:
    top = [plain(sheet.title, "bold")] if sheet.title else []
    top.append(plain(notebook_heading(sheet), "" if sheet.title else "bold"))
    if sheet.events:
        top.append(plain(f"{sheet.events}. {sheet.last_line}", "dim"))
    grid = sheet_lines(sheet, mark_cells(sheet, look), look)
    verdict = plain(envelope_sentence(sheet.verdict), "bold" if sheet.verdict.solution else "")
    return lines(*top, "", *grid, "", *legend(sheet, look), *clue_lines(sheet), "", verdict)


def mark_cells(sheet: Sheet, look: Look) -> DrawCell:
    def draw(card: str, place: str, width: int) -> Text:
        cell = sheet.cells[card][place]
        if cell.value != "unknown":
            return _mark(cell, sheet.is_new(cell), look)
        if not cell.clues:
            return Text(f" {look.mark('unknown')}", "dim")
        numbers = [str(number) for number in cell.clues[-width:]]
        more = ""
        while numbers and len(more + " ".join(numbers)) >= width:
            del numbers[0]
            more = look.sign("⁺", "+")
        return Text(" " + more + look.small(look.sign(" ", ",").join(numbers)), CLUE_STYLE)

    return draw


def _mark(mark: Cell, new: bool, look: Look) -> Text:
    style = "" if mark.seen or mark.level is None else LEVEL_STYLES[mark.level]
    sign = Text(look.mark(mark.value), f"bold {style}".strip() if mark.value == "yes" else style)
    if not mark.seen and not look.colour:
        sign.append("'")
    return Text.assemble(("[", NEW_STYLE), sign, ("]", NEW_STYLE)) if new else Text.assemble(" ", sign)


def legend(sheet: Sheet, look: Look) -> list[Text]:
    items = [Text(f"{look.mark('yes')} holds"), Text(f"{look.mark('no')} does not")]
    if sheet.clues:
        items.append(Text.assemble((look.small("12"), CLUE_STYLE), " open clue"))
    if sheet.events:
        items.append(Text.assemble(("[ ]", NEW_STYLE), " new"))
    if look.colour:
        levels = [Text(level, style) for level, style in LEVEL_STYLES.items() if level.rank <= sheet.level.rank]
        items.append(Text("plain: seen; deduced: ") + Text(" ").join(levels))
    else:
        items.append(Text("' deduced, not seen"))
    return flowed(items, look.width)


def clue_lines(sheet: Sheet) -> list[Text]:
    clues = sheet.clues
    width = len(str(sheet.events)) + 2
    found = [
        Text.assemble((f"{clue.turn:>{width}}  ", CLUE_STYLE), plain(clue_sentence(clue, sheet)))
        for clue in clues[-MOST_CLUES_LISTED:]
    ]
    title = "Open clues" if len(found) == len(clues) else f"The newest of {len(clues):,} open clues"
    return [Text(), Text(title, "bold"), *found] if clues else []


# The odds of every cell.


def chance_cell(chance: float) -> Text:
    return Text(f" {percent(chance)}", "bold" if chance >= 0.5 else "dim" if chance < 0.1 else "")


def odds_screen(odds: Chances, look: Look) -> Group:
    def cell(card: str, place: str, width: int) -> Text:
        value = odds.sheet.cells[card][place].value
        if value == "unknown":
            return chance_cell(odds.cells[card][place])
        return Text(f" {look.mark(value)}", "bold" if value == "yes" else "dim")

    top = lines(plain(odds_heading(odds), "bold"), "", *sheet_lines(odds.sheet, cell, look), "")
    return Group(top, figures_screen([envelopes_table(odds)], look))


# The notebook as small as a paper pad: its cards in as many columns as it takes to fit the screen.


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
