"""Each part of an app's reply, as a terminal shows it."""

from rich.console import Group, RenderableType
from rich.table import Table

from cluesat.apps.companion.offers import Offers
from cluesat.apps.companion.screen import Overview
from cluesat.apps.practice.hints import CardToShow, Hint
from cluesat.apps.practice.screen import BoardView, Log, Screen
from cluesat.apps.replies import Help, Remark
from cluesat.apps.review import Review
from cluesat.apps.sheet import Chances, Listing, Reason, Sheet
from cluesat.display.practice.terminal import board_screen, log_screen, practice_screen
from cluesat.display.practice.words import hint_tables
from cluesat.display.reviewing import review_tables
from cluesat.display.terminal.companion import chances_screen, companion_screen, notes_screen, offers_screen
from cluesat.display.terminal.look import Look, lines, plain
from cluesat.display.terminal.tables import figures_screen
from cluesat.display.terminal.why import listing_screen, reason_screen
from cluesat.strategy.advice import Advice


def part_screen(part: object, look: Look) -> RenderableType:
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
