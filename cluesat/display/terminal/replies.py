"""Each part of an app's reply, as a terminal shows it."""

from rich.console import Group, RenderableType
from rich.table import Table

from cluesat.apps.companion.screen import News, Overview
from cluesat.apps.practice.hints import CardToShow
from cluesat.apps.practice.review import Review
from cluesat.apps.practice.screen import Log, Screen
from cluesat.apps.replies import Help, Remark
from cluesat.apps.sheet import Chances, Listing, Reason, Sheet
from cluesat.display.practice.terminal import log_screen, practice_screen
from cluesat.display.practice.words import hint_tables, review_tables
from cluesat.display.terminal.companion import companion_screen, labelled
from cluesat.display.terminal.look import Look, plain
from cluesat.display.terminal.notebook import notebook_screen
from cluesat.display.terminal.odds import odds_screen
from cluesat.display.terminal.tables import figures_screen
from cluesat.display.terminal.why import listing_screen, reason_screen
from cluesat.strategy.advice import Advice, Belief


def part_screen(part: object, look: Look) -> RenderableType:
    match part:
        case Remark():
            return plain(part.text)
        case Help():
            return _help_screen(part)
        case Sheet():
            return notebook_screen(part, look)
        case Chances():
            return odds_screen(part, look)
        case Reason():
            return reason_screen(part)
        case Listing():
            return listing_screen(part)
        case Advice() | Belief() | CardToShow():
            return figures_screen(hint_tables(part), look)
        case Overview():
            return companion_screen(part, look)
        case News():
            return labelled(part.label, part.text, "yellow")
        case Screen():
            return practice_screen(part, look)
        case Log():
            return log_screen(part.entries)
        case Review():
            return Group("", figures_screen(review_tables(part), look))
    raise TypeError(f"a terminal does not draw {type(part).__name__}")


def _help_screen(help: Help) -> Group:
    table = Table.grid(padding=(0, 3))
    for typed, meaning in help.rows:
        table.add_row(plain(typed, "bold"), meaning)
    return Group(table, "The start of a name is enough, and Tab completes it.")
