"""The odds of every cell."""

from rich.console import Group
from rich.text import Text

from cluesat.apps.sheet import Chances
from cluesat.display.tables import envelopes_table
from cluesat.display.terminal.look import Look, lines, plain
from cluesat.display.terminal.sheet import sheet_lines
from cluesat.display.terminal.tables import figures_screen
from cluesat.display.wording import odds_heading, percent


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
