"""The signs and colours that a console can show."""

import os
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from cluesat.deduction.levels import Level
from cluesat.model.words import visible

LEVEL_STYLES = {Level.BASIC: "blue", Level.COUNTING: "green", Level.CLAUSES: "magenta", Level.PERFECT: "red"}
CLUE_STYLE = "cyan"
NEW_STYLE = "bold yellow"
BAR_STYLE = "cyan"
ANY_HEIGHT = 10_000
"""That of a pipe or a file."""


@dataclass(frozen=True)
class Look:
    width: int
    colour: bool
    unicode: bool
    height: int = ANY_HEIGHT

    def sign(self, fancy: str, plain: str) -> str:
        return fancy if self.unicode else plain

    def mark(self, value: str) -> str:
        return {"yes": self.sign("✓", "Y"), "no": self.sign("✗", "x"), "unknown": self.sign("·", ".")}[value]

    def small(self, text: str) -> str:
        return self.sign(text.translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")), text)

    def rule(self, width: int) -> str:
        return self.sign("─", "-") * width

    def bar(self, share: float, width: int) -> Text:
        whole, eighths = divmod(round(8 * width * share), 8)
        return Text(self.sign("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), "#" * round(width * share)), BAR_STYLE)


def look_of(console: Console) -> Look:
    colour = console.color_system is not None and not console.no_color
    has_height = console.is_terminal or "LINES" in os.environ
    return Look(console.width, colour, not console.options.ascii_only, console.height if has_height else ANY_HEIGHT)


def plain(text: object, style: str = "") -> Text:
    """A user's words as text and nothing more."""
    return Text(visible(str(text)), style)


def lines(*parts: Text | str) -> Text:
    return Text("\n").join(part if isinstance(part, Text) else plain(part) for part in parts)


def flowed(items: list[Text], width: int, gap: str = "   ") -> list[Text]:
    """Items side by side, on as few lines as hold them whole."""
    rows: list[Text] = []
    for item in items:
        if rows and rows[-1].cell_len + len(gap) + item.cell_len <= width:
            rows[-1].append(gap).append(item)
        else:
            rows.append(Text().append(item))
    return rows
