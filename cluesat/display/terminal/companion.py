"""What the companion shows after each line."""

from rich.text import Text

from cluesat.apps.companion.screen import Overview
from cluesat.display.advising import recommendation
from cluesat.display.terminal.look import Look, lines, plain
from cluesat.display.terminal.notebook import legend, mark_cells
from cluesat.display.terminal.odds import chance_cell
from cluesat.display.terminal.sheet import sheet_lines
from cluesat.display.wording import percent
from cluesat.model.table import ENVELOPE
from cluesat.model.words import counted

LABEL_WIDTH = 8


def labelled(label: str, text: str, style: str = "") -> Text:
    return Text.assemble((f"{label} ".ljust(LABEL_WIDTH), "bold"), plain(text, style))


def companion_screen(overview: Overview, look: Look) -> Text:
    """The notebook with the envelope's chances, then the lines that matter most, which stay in view longest."""
    odds = overview.chances
    sheet = odds.sheet
    marks = mark_cells(sheet, look)

    def cell(card: str, place: str, width: int) -> Text:
        is_open = place == ENVELOPE and sheet.cells[card][place].value == "unknown"
        return chance_cell(odds.cells[card][place]) if is_open else marks(card, place, width)

    found = [Text(), *sheet_lines(sheet, cell, look), *legend(sheet, look), Text()]
    if sheet.verdict.solution:
        found.append(labelled("Accuse", f"{', '.join(sheet.verdict.solution)}. It is proved.", "bold green"))
    elif overview.advice:
        what, why, is_accusation = recommendation(overview.advice)
        found.append(labelled("Advice", what, "bold yellow" if is_accusation else "bold"))
        found += [labelled("", why, "italic")] if why else []
    else:
        cards, chance = odds.likeliest[0]
        others = f"of {counted(odds.envelopes, 'envelope')}{'' if odds.exact else ', estimated'}"
        found.append(labelled("Likely", f"{', '.join(cards)}: {percent(chance, 1)}, the best {others}"))
    if overview.shown:
        told = (f"{', '.join(cards)} to {asker}" for asker, cards in overview.shown.items())
        found.append(labelled("Shown", "; ".join(told)))
    return lines(*found)
