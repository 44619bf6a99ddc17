"""The screens of the companion and of practice in a terminal.

`part_screen` draws any part of an app's reply. The screen after each line fits 80 by 24: it uses the pad from `grid`,
and drops its least needed lines. Practice shows the board, at two columns a square, where there is room.
"""

from collections.abc import Iterable
from functools import partial
from itertools import zip_longest

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cluesat.apps.companion import Overview
from cluesat.apps.offers import Offers
from cluesat.apps.practice import BoardView, CardToShow, Hint, Log, Screen, Told
from cluesat.apps.protocol import Help, Remark
from cluesat.apps.review import Review
from cluesat.apps.sheet import Chances, Listing, Reason, Sheet
from cluesat.display.advice import gamble_in_brief, recommendation
from cluesat.display.board import DARK_INK, TOKEN_COLOURS
from cluesat.display.grid import clue_lines, narrow_lines, pad_legend, pad_lines
from cluesat.display.practice import hint_line, hint_tables, log_line, status
from cluesat.display.review import review_tables
from cluesat.display.terminal import (
    CLUE_STYLE,
    FooterLine,
    Look,
    cropped,
    figures_screen,
    fitted,
    labelled,
    lines,
    listing_screen,
    plain,
    reason_screen,
)
from cluesat.display.text import envelope_sentence, envelopes_kind, envelopes_table, odds_kind, percent
from cluesat.game.history import Walk
from cluesat.model.board import Board, row_and_column, square_name
from cluesat.model.words import counted, listed
from cluesat.notation.board import the_board
from cluesat.strategy.advice import Advice


def part_screen(part: object, look: Look) -> RenderableType:
    """Draw one part of an app's reply."""
    match part:
        case Remark():
            return lines(*part.text.split("\n"))
        case Help():
            return _help_screen(part)
        case Sheet():
            return notes_screen(part, look)
        case Chances():
            return chances_screen(part, look)
        case Reason():
            return reason_screen(part, with_level=False)
        case Listing():
            return listing_screen(part)
        case Advice() | Hint() | CardToShow():
            return figures_screen(hint_tables(part), look)
        case Overview():
            return companion_screen(part, look)
        case Offers():
            return offers_screen(part)
        case BoardView():
            return board_screen(part.screen, look)
        case Screen():
            return practice_screen(part, look)
        case Log():
            return log_screen(part.entries)
        case Review():
            return figures_screen(review_tables(part), look)
    raise TypeError(f"a terminal does not draw {type(part).__name__}")


def _help_screen(help: Help) -> Group:
    table = Table.grid(padding=(0, 2))
    for typed, meaning in help.rows:
        table.add_row(plain(typed, "bold"), plain(meaning))
    title = [plain(help.title, "bold underline")] if help.title else []
    return Group(*title, table, plain(help.note))


# The companion


KEYS = "h hint   o odds   n notes   l list   u undo   r review   ? help"
ENVELOPES_LISTED = 3


def companion_screen(overview: Overview, look: Look) -> Text:
    """Draw the screen that follows each line. What matters most comes last, so it stays in view longest."""
    kind = odds_kind(overview.chances.exact) if overview.chances else ""
    legend = cropped(pad_legend(overview.sheet, look, kind), look)
    rows = [FooterLine(legend, drop_order=1), FooterLine(Text(), drop_order=5)]
    if dummies := overview.sheet.dummies:
        rows.append(FooterLine(labelled("Dummies" if dummies[1:] else "Dummy", listed(dummies), look), drop_order=4))
    if overview.shown:
        rows.append(FooterLine(labelled("Shown", _cards_shown(overview.shown), look), drop_order=3))
    if overview.why_no_odds:
        rows.append(FooterLine(labelled("Odds", overview.why_no_odds, look)))
    rows.append(FooterLine(_advice_line(overview, look)))
    if overview.advice and (gamble := gamble_in_brief(overview.advice)):
        rows.append(FooterLine(labelled("Gamble", gamble, look), drop_order=2))
    rows += [FooterLine(labelled(label, text, look, "yellow")) for label, text in overview.news]
    rows.append(FooterLine(cropped(Text(KEYS, "dim"), look), drop_order=4))
    odds = overview.chances.cells if overview.chances else None
    return fitted(partial(pad_lines, overview.sheet, look, odds=odds), rows, look)


def _cards_shown(shown: dict[str, list[str]]) -> str:
    """Say who has seen which cards. Those who have seen the same are named together, to save lines."""
    askers_by_cards: dict[str, list[str]] = {}
    for asker, cards in shown.items():
        askers_by_cards.setdefault(", ".join(cards), []).append(asker)
    return "; ".join(f"{cards} to {listed(askers)}" for cards, askers in askers_by_cards.items())


def _advice_line(overview: Overview, look: Look) -> Text:
    verdict = overview.sheet.verdict
    if overview.winner and verdict.solution:
        return labelled(
            "Over", f"{overview.winner} won with {', '.join(verdict.solution)}. Type r for the review.", look, "bold"
        )
    if overview.advice:
        what, _, is_accusation = recommendation(overview.advice)
        return labelled("Advice", what, look, "bold green" if is_accusation else "bold")
    if verdict.solution or not overview.chances:
        return labelled("Known", envelope_sentence(verdict), look)
    odds = overview.chances
    cards, chance = odds.likeliest[0]
    likeliest = f"{', '.join(cards)}: {envelopes_kind(odds)} {percent(chance, 1)}"
    return labelled("Likely", f"{likeliest}, the best of {counted(odds.envelopes, 'envelope')}", look)


def notes_screen(sheet: Sheet, look: Look) -> Text:
    below = [*clue_lines(sheet)[1:], plain(envelope_sentence(sheet.verdict), "bold")]
    legend = cropped(pad_legend(sheet, look), look)
    return lines(*pad_lines(sheet, look, look.height - 2 - len(below)), legend, *below)


def chances_screen(odds: Chances, look: Look) -> Group:
    grid = pad_lines(odds.sheet, look, look.height - 6 - ENVELOPES_LISTED, odds.cells, in_every_cell=True)
    kind = odds_kind(odds.exact).capitalize()
    heading = plain(f"{kind}, if every deal that fits is as likely as any other", "bold")
    likeliest = envelopes_table(odds)
    return Group(
        lines(heading, *grid), figures_screen([likeliest._replace(rows=likeliest.rows[:ENVELOPES_LISTED])], look)
    )


def offers_screen(offers: Offers) -> Group:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold yellow", justify="right", min_width=3)
    for key, text in offers.rows:
        table.add_row(key, plain(f"{text}."))
    heading = offers.question or "Press the key for what happened. The likeliest is first."
    return Group(Text(heading, "bold"), table, plain(offers.otherwise))


# Practice


TO_TYPE = {"move": "a room, a square, toward ROOM", "ask": "ask SUSPECT WEAPON", "show": "show CARD"}
"""What to type for each kind of action that needs more than its name."""

MARGIN = 3
LINES_AROUND_BOARD = 9
NEAREST_ROOMS = 4
ROOM_STYLE, OPEN_ROOM_STYLE, REACH_STYLE = "grey85 on grey27", "bold grey100 on dark_green", "bold green"


class _Canvas:
    """The board as a grid of characters, each with its style."""

    def __init__(self, board: Board) -> None:
        self.rows = [[(" ", "")] * (2 * board.width) for _ in range(board.height)]

    def write(self, row: int, column: int, text: str, style: str = "") -> None:
        self.rows[row][column : column + len(text)] = [(sign, style) for sign in text]

    def square(self, square: str, text: str, style: str = "") -> None:
        row, column = row_and_column(square)
        self.write(row, 2 * column, text, style)


def _board_lines(screen: Screen, look: Look) -> list[Text]:
    board = the_board()
    canvas = _Canvas(board)
    suspects = list(screen.tokens)
    reach = set(screen.reach)
    styles = {room: OPEN_ROOM_STYLE if room in reach else ROOM_STYLE for room in board.rooms}
    tokens = {
        suspect: f"bold {'#000000' if number in DARK_INK else '#ffffff'} on {TOKEN_COLOURS[number]}"
        for number, suspect in enumerate(suspects)
    }
    for square in board.bit:
        canvas.square(square, *(("()", REACH_STYLE) if square in reach else (look.mark("unknown"), "dim")))
    for square, room in board.room_of.items():
        canvas.square(square, "  " if look.colour else look.sign("░░", "::"), styles[room])
    for room, inside_square, outside in board.doors:
        (row, column), (out_row, out_column) = row_and_column(inside_square), row_and_column(outside)
        arrow = {(-1, 0): "^^", (1, 0): "vv", (0, 1): "> ", (0, -1): " <"}[row - out_row, column - out_column]
        for at, sign in enumerate(arrow):
            if sign != " ":
                canvas.write(row, 2 * column + at, sign, f"{styles[room]} yellow")
    for room in board.rooms:
        top, bottom, left, right = board.extent(room)
        middle = left + right + 1
        name = f"({room})" if room in reach and len(room) < 11 else room
        inside = [suspect for suspect in suspects if screen.tokens[suspect] == room]
        words = name.split() if len(name) > 10 else [name]
        row = (top + bottom - len(words)) // 2
        for word in words:
            canvas.write(row, middle - (len(word) + 1) // 2, word, styles[room])
            row += 1
        for at, suspect in enumerate(inside):
            canvas.write(
                row + at // 3, middle - 3 * min(3, len(inside)) // 2 + at % 3 * 3, suspect[:2], tokens[suspect]
            )
    for suspect, spot in screen.tokens.items():
        if spot in board.bit:
            canvas.square(spot, suspect[:2], tokens[suspect])
    letters = Text(" " * MARGIN + "".join(f"{square_name(0, column)[0]} " for column in range(board.width)), "dim")
    return [letters, *(Text.assemble((f"{n:>2} ", "dim"), *row) for n, row in enumerate(canvas.rows, 1))]


def _table_lines(screen: Screen, look: Look) -> Text:
    board = _board_lines(screen, look)
    if look.width >= 80:
        beside = look.width - (MARGIN + 2 * the_board().width + 1)
        notes = narrow_lines(screen.sheet, look, beside)
        board = [Text.assemble(a, " ", b or "") for a, b in zip_longest(board, notes)]
    else:
        board += narrow_lines(screen.sheet, look, look.width)
    players = ", ".join(f"{name} ({'out' if name in screen.out else who})" for name, who in screen.players.items())
    weapons = ", ".join(f"{weapon} in {room}" for weapon, room in screen.weapons.items())
    return lines("", *board, plain(players, "dim"), *([plain(weapons, "dim")] if weapons else []))


def log_screen(entries: Iterable[Walk | Told]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(justify="right", style=CLUE_STYLE, min_width=2)
    for number, line in map(log_line, entries):
        table.add_row(number, plain(line))
    return table


def practice_screen(screen: Screen, look: Look) -> RenderableType:
    """Draw a practice game, with the board if there is room for it and otherwise with the pad."""
    news = screen.log.entries[screen.news_from :]
    below = [plain(status(screen), "bold yellow")]
    if screen.hint:
        below.append(labelled("Advice", hint_line(screen.hint), look))
    if look.height >= the_board().height + len(news) + LINES_AROUND_BOARD:
        return Group(_table_lines(screen, look), log_screen(news), *below, *_options(screen, "hint"))
    told = [entry for entry in screen.log.entries if isinstance(entry, Told)][-len(screen.players) :]
    rows = [
        FooterLine(Text.assemble((f"{one.number:>2} ", CLUE_STYLE), one.brief), drop_order)
        for drop_order, one in enumerate(told[::-1])
    ]
    where = (
        []
        if screen.over or screen.me in screen.out
        else [FooterLine(cropped(plain(_whereabouts(screen), "dim"), look))]
    )
    rows = [*rows[::-1], *where, *map(FooterLine, [*below, *_options(screen, "board", "hint")])]
    return fitted(partial(pad_lines, screen.sheet, look), rows, look)


def _options(screen: Screen, *looks: str) -> list[Text]:
    options = [f"{kind} (Enter)" if kind == screen.usual else TO_TYPE.get(kind, kind) for kind in screen.legal]
    return [] if screen.over else [plain(f"Type {listed([*options, *looks], 'or')}.", "dim")]


def _whereabouts(screen: Screen) -> str:
    board = the_board()
    spot = screen.tokens[screen.me]
    steps = {room: board.distances(room)[spot] for room in board.rooms if room != spot}
    nearest = sorted(steps, key=steps.__getitem__)[:NEAREST_ROOMS]
    at = f"{'In' if spot in board.rooms else 'On'} {spot}"
    return f"{at}. Steps to {', '.join(f'{room} {steps[room]}' for room in nearest)}."


def board_screen(screen: Screen, look: Look) -> Text:
    """Draw the board alone. If it is too tall, leave out the rows furthest from the person's token."""
    board = the_board()
    letters, *rows = _board_lines(screen, look)
    spot = screen.tokens[screen.me]
    own_row = board.extent(spot)[0] if spot in board.rooms else row_and_column(spot)[0]
    room = max(1, look.height - 2)
    top = max(0, min(own_row - room // 2, len(rows) - room))
    return lines(letters, *rows[top : top + room])
