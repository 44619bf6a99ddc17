"""The notebook's grid in a terminal, with a row for each card and a column for each place.

`_grid_lines` draws every grid. There are three layouts for it. The full sheet shows every name whole, for `solve` and
`odds`. The pad sets its cards in up to three blocks side by side, so that a game fits 80 by 24. The narrow grid stands
beside the board in practice.
"""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import accumulate, chain, combinations, pairwise, zip_longest
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Group
from rich.text import Text

from cluesat.apps.sheet import Cell, Chances, Sheet
from cluesat.display.terminal import CLUE_STYLE, LEVEL_STYLES, NEW_STYLE, Look, figures_screen, flowed, lines, plain
from cluesat.display.text import (
    envelope_sentence,
    envelopes_table,
    notebook_heading,
    odds_heading,
    open_clues,
    percent,
    rules_sentences,
    size_words,
)
from cluesat.model.cards import ENVELOPE, FACE_UP, YES_OR_NO
from cluesat.model.words import visible

DrawCell = Callable[[str, str, int], Text]
"""A function that draws the cell of a card and a place, given the width of its column."""


class _Layout(NamedTuple):
    """The columns of a grid, and how they are headed."""

    heading: list[Text]
    margin: int
    """The width of the column of card names."""
    widths: dict[str, int]
    """The width of each place's column."""
    fit_name: Callable[[str], list[str]]
    """A function that wraps or shortens a card's name to fit the margin."""
    rule_under_heading: bool = True


def _grid_lines(sheet: Sheet, cards: Iterable[str], layout: _Layout, draw_cell: DrawCell, look: Look) -> list[Text]:
    """Draw a heading and a row for each of `cards`, with a rule between categories."""
    rule = look.rule(layout.margin + sum(layout.widths.values()))
    category_starts = {category[0] for category in sheet.categories}
    drawn = list(layout.heading)
    for number, card in enumerate(cards):
        if card in category_starts and (number > 0 or layout.rule_under_heading):
            drawn.append(Text(rule, "dim"))
        style = "bold" if sheet.cells[card][ENVELOPE].value == "yes" else ""
        *above, name = [Text(part, style) for part in layout.fit_name(_label(card))]
        row = [(name, layout.margin)]
        for place, width in layout.widths.items():
            cell = draw_cell(card, place, width)
            cell.truncate(width, overflow="crop")
            row.append((cell, width))
        drawn += [*above, _row(row)]
    return drawn


def _shortened(name: str, width: int, ellipsis: bool) -> list[str]:
    text = Text(name)
    text.truncate(width, overflow="ellipsis" if ellipsis else "crop")
    return [text.plain]


def _label(name: str) -> str:
    """Return a name as it is printed. A name with no visible character is spelled out in escapes."""
    label = visible(name)
    return label if cell_len(label.replace(" ", "")) else label.encode("unicode_escape").decode()


def _row(cells: list[tuple[Text, int]]) -> Text:
    """Join texts into one line, padding each to its width."""
    row = Text()
    for text, width in cells:
        row.append_text(text).append(" " * (width - text.cell_len))
    row.rstrip()
    return row


# The full sheet, for `solve` and `odds`


NARROWEST, WIDEST, WIDEST_CARD = 6, 12, 24
SIZES_LABEL = "cards"
MOST_CLUES_LISTED = 20


def notebook_screen(sheet: Sheet, look: Look) -> Text:
    """Draw the screen of `cluesat solve`: the marks, their legend, the open clues and the verdict."""
    top = [plain(sheet.title, "bold")] if sheet.title else []
    top.append(plain(notebook_heading(sheet), "" if sheet.title else "bold"))
    if rules := rules_sentences(sheet):
        top.append(plain(" ".join(rules), "dim"))
    if sheet.events:
        top.append(plain(f"{sheet.events}. {sheet.last_line}", "dim"))
    grid = _sheet_lines(sheet, _mark_cells(sheet, look), look)
    verdict = plain(envelope_sentence(sheet.verdict), "bold" if sheet.verdict.solution else "")
    return lines(*top, "", *grid, "", *_legend(sheet, look), *clue_lines(sheet), "", verdict)


def _sheet_lines(sheet: Sheet, draw_cell: DrawCell, look: Look) -> list[Text]:
    """Draw the grid with every name in full. Columns that do not fit go in another block below."""
    places = list(sheet.sizes)
    margin = min(WIDEST_CARD, max(cell_len(_label(card)) for card in (SIZES_LABEL, *sheet.cells))) + 1
    room = max(NARROWEST + 3, look.width - margin)
    blocks = ceil(len(places) / ((room - 3) // NARROWEST))
    each = ceil(len(places) / blocks)
    width = min(WIDEST, room // each if room // each > len(ENVELOPE) else (room - 3) // each)
    drawn: list[Text] = []
    for start in range(0, len(places), each):
        columns = places[start : start + each]
        widths = {place: max(width, len(ENVELOPE) + 1) if place == ENVELOPE else width for place in columns}
        layout = _Layout(_heading(sheet, margin, widths), margin, widths, partial(chop_cells, width=margin - 1))
        if start:
            drawn.append(Text())
        drawn += _grid_lines(sheet, chain(*sheet.categories), layout, draw_cell, look)
    return drawn


def _heading(sheet: Sheet, margin: int, widths: dict[str, int]) -> list[Text]:
    """Draw the places' names and sizes. Names wrap, since two that were cut short might look alike."""
    names = {place: chop_cells(_label(place), width - 1) for place, width in widths.items()}
    height = max(map(len, names.values()))
    found = []
    for line in range(-height, 0):
        parts = [names[place][line] if -line <= len(names[place]) else "" for place in widths]
        cells = [(Text(f" {part}", "bold"), width) for part, width in zip(parts, widths.values(), strict=True)]
        found.append(_row([(Text(), margin), *cells]))
    counts = [(Text(f" {size_words(sheet, place)}", "dim"), width) for place, width in widths.items()]
    if any(place in sheet.dummies for place in widths):
        roles = [(Text(" dummy" if place in sheet.dummies else "", "dim"), width) for place, width in widths.items()]
        found.append(_row([(Text(), margin), *roles]))
    return [*found, _row([(Text(SIZES_LABEL, "dim"), margin), *counts])]


def _mark_cells(sheet: Sheet, look: Look) -> DrawCell:
    """Return a function that draws a cell's mark, or else the numbers of its newest open clues."""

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


def _legend(sheet: Sheet, look: Look) -> list[Text]:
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
    clues = open_clues(sheet)
    width = len(str(sheet.events)) + 2
    found = [
        Text.assemble((f"{number:>{width}}  ", CLUE_STYLE), plain(sentence))
        for number, sentence in clues[-MOST_CLUES_LISTED:]
    ]
    title = "Open clues" if len(found) == len(clues) else f"The newest of {len(clues):,} open clues"
    return [Text(), Text(title, "bold"), *found] if clues else []


def _chance_cell(chance: float) -> Text:
    return Text(f" {percent(chance)}", "bold" if chance >= 0.5 else "dim" if chance < 0.1 else "")


def odds_screen(odds: Chances, look: Look) -> Group:
    """Draw the screen of `cluesat odds`: the chance of every cell, and the likeliest envelopes."""

    def cell(card: str, place: str, width: int) -> Text:
        value = odds.sheet.cells[card][place].value
        if value == "unknown":
            return _chance_cell(odds.cells[card][place])
        return Text(f" {look.mark(value)}", "bold" if value == "yes" else "dim")

    top = lines(plain(odds_heading(odds), "bold"), "", *_sheet_lines(odds.sheet, cell, look), "")
    return Group(top, figures_screen([envelopes_table(odds)], look))


# The pad, for the companion and for practice on a small screen


WIDEST_CELL, WIDEST_PAD_CARD, NARROWEST_CARD = 9, 24, 9
ENVELOPE_WIDTH = 5
GAP = 2

CellOdds = dict[str, dict[str, float]]
"""The chance of each cell, by card and then by place."""


class _Shape(NamedTuple):
    """One way to lay out the pad, with its cards in `blocks` blocks side by side."""

    blocks: int
    card: int
    """The width of a card's name."""
    cell: int
    """The width of a player's cell."""


def pad_lines(
    sheet: Sheet, look: Look, height: int, odds: CellOdds | None = None, in_every_cell: bool = False
) -> list[Text]:
    """Draw the pad in the fewest blocks that fit in `height` lines, or else in as many as the width allows.

    Any `odds` are shown in the envelope's column, or in every open cell if `in_every_cell` is true.
    """
    places = [place for place in sheet.sizes if place != ENVELOPE and not (place == FACE_UP and sheet.face_up)]

    def cell(card: str, place: str, width: int) -> Text:
        if place == ENVELOPE and card in sheet.face_up:
            return Text(" up", "dim")
        if odds and (in_every_cell or place == ENVELOPE) and sheet.cells[card][place].value == "unknown":
            text = _chance_cell(odds[card][place])
            return text[1:] if text.cell_len > width else text
        return _pad_mark(sheet, card, place, width, look)

    drawn: list[Text] = []
    for shape in _shapes(sheet, len(places), look.width, narrowest_cell=4 if in_every_cell else 3):
        widths = dict.fromkeys(places, shape.cell) | {ENVELOPE: ENVELOPE_WIDTH}
        fit_name = partial(_shortened, width=shape.card - 1, ellipsis=look.unicode)
        layout = _Layout(_pad_heading(places, shape), shape.card, widths, fit_name, rule_under_heading=False)
        blocks = [_grid_lines(sheet, cards, layout, cell, look) for cards in _split(sheet, shape.blocks)]
        width = shape.card + shape.cell * len(places) + ENVELOPE_WIDTH + GAP
        drawn = [_row([(part or Text(), width) for part in parts]) for parts in zip_longest(*blocks)]
        if len(drawn) <= height:
            break
    return drawn


def _shapes(sheet: Sheet, places: int, width: int, narrowest_cell: int) -> list[_Shape]:
    """List the layouts that fit `width`, starting with a single block of cards."""
    longest = min(WIDEST_PAD_CARD, max(cell_len(_label(card)) for card in sheet.cells)) + 1
    shapes = []
    for blocks in (1, 2, 3):
        room = (width + GAP) // blocks - GAP - ENVELOPE_WIDTH
        cell = max(narrowest_cell, min(WIDEST_CELL, (room - longest) // places))
        card = min(longest, room - cell * places)
        if blocks == 1 or card >= min(longest, NARROWEST_CARD):
            shapes.append(_Shape(blocks, max(card, min(longest, NARROWEST_CARD)), cell))
    return shapes


def _split(sheet: Sheet, blocks: int) -> list[list[str]]:
    """Divide the cards into blocks. Categories are kept whole unless that costs more than one extra line."""
    cards = list(chain(*sheet.categories))
    each = ceil(len(cards) / blocks)
    *borders, _ = accumulate(map(len, sheet.categories))
    for cuts in reversed(list(combinations(borders, blocks - 1))):
        whole = [cards[start:end] for start, end in pairwise((0, *cuts, len(cards)))]
        if max(map(len, whole)) <= each + 1:
            return whole
    return [cards[at : at + each] for at in range(0, len(cards), each)]


def _pad_heading(places: list[str], shape: _Shape) -> list[Text]:
    """Draw the places' names. If one is wider than its column, the names alternate between two lines."""
    names = [_label(place) for place in places]
    lines = 1 if max(map(cell_len, names)) < shape.cell else 2
    short = [set_cell_size(name, lines * shape.cell - 1).rstrip() for name in names]
    for name in set(short):
        if short.count(name) > 1:  # Names that look alike are told apart by seat number.
            short = [f"{other[:-1]}{at + 1}" if other == name else other for at, other in enumerate(short)]
    columns = [*short, "env"]
    heading = []
    for line in range(lines):
        mine = [(Text(name, "bold"), lines * shape.cell) for name in columns[line::lines]]
        heading.append(_row([(Text(), shape.card + 1 + line * shape.cell), *mine]))
    return heading


def _pad_mark(sheet: Sheet, card: str, place: str, width: int, look: Look) -> Text:
    cell = sheet.cells[card][place]
    if cell.value == "unknown":
        newest = str(cell.clues[-1]) if cell.clues else ""
        if not newest:
            return Text(f" {look.mark('unknown')}", "dim")
        return Text(f" {look.small(newest if len(newest) < width else '?')}", CLUE_STYLE)
    sign = Text(look.mark(cell.value), "bold green" if cell.value == "yes" else "")
    return Text.assemble(("[", NEW_STYLE), sign, ("]", NEW_STYLE)) if sheet.is_new(cell) else Text.assemble(" ", sign)


def pad_legend(sheet: Sheet, look: Look, kind_of_odds: str = "") -> Text:
    """Explain the signs, and name the kind of any odds that stand in the envelope's column."""
    clue = "said yes" if sheet.answering == YES_OR_NO else "maybe shown"
    signs = [
        f"{look.mark('yes')} has",
        f"{look.mark('no')} lacks",
        "[] new",
        f"{look.small('12')} {clue} in event 12",
        f"env envelope, {kind_of_odds}" if kind_of_odds else "env envelope",
    ]
    return Text("  ".join(signs), "dim")


# The narrow grid, which stands beside the board


def narrow_lines(sheet: Sheet, look: Look, width: int) -> list[Text]:
    """Draw the grid in `width` columns, with each place headed by its first two letters."""
    places = list(sheet.sizes)
    each = 4 if width >= 13 + 4 * len(places) else 3
    margin = min(14, width - each * len(places))
    heading = _row([(Text(), margin), *((plain(f" {place[:2]}", "bold"), each) for place in places)])
    layout = _Layout([heading], margin, dict.fromkeys(places, each), partial(_shortened, width=margin, ellipsis=False))
    return _grid_lines(sheet, chain(*sheet.categories), layout, _mark_cells(sheet, look), look)
