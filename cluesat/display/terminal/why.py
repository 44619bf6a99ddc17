"""The reason for a mark."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cluesat.apps.sheet import Listing, Reason
from cluesat.display.terminal.look import CLUE_STYLE, plain
from cluesat.display.wording import explanation_heading


def listing_screen(listing: Listing) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style=CLUE_STYLE, min_width=3)
    for number, line in listing.lines:
        table.add_row(str(number), plain(line))
    return table


def reason_screen(reason: Reason) -> Group:
    explanation = reason.explanation
    parts: list[RenderableType] = [plain(explanation_heading(explanation), "bold"), Text()]
    if reason.rests_on.lines:
        parts += [Text("It rests on", "bold"), listing_screen(reason.rests_on), Text()]
    for depth, step in zip(explanation.depths, explanation.steps, strict=True):
        line = Table.grid()
        line.add_row("  " * depth + "- ", plain(step))
        parts.append(line)
    return Group(*parts)
