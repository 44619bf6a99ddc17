"""A screen that leaves a line for the prompt: the notebook, and under it as many lines as there is room for."""

from collections.abc import Callable
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from cluesat.display.terminal.look import Look, lines, plain

LABEL_WIDTH = 8


class Row(NamedTuple):
    text: Text
    need: int = 0
    """0 if it must be shown. Otherwise, the higher it is the sooner it is left out."""


def labelled(label: str, text: str, look: Look, style: str = "") -> Text:
    """What does not fit goes on under the text, and not under the label."""
    start = Text(f"{label} ".ljust(LABEL_WIDTH), "bold")
    wrapped = plain(text, style).wrap(Console(), max(LABEL_WIDTH, look.width - start.cell_len))
    for line in wrapped:
        line.rstrip()
    return Text.assemble(start, Text("\n" + " " * start.cell_len).join(wrapped))


def cropped(text: Text, look: Look) -> Text:
    text.truncate(look.width, overflow="ellipsis" if look.unicode else "crop")
    return text


def fitted(pad: Callable[[int], list[Text]], rows: list[Row], look: Look) -> Text:
    """`pad` draws the notebook in at most so many lines, if it can."""
    console = Console(width=look.width)
    heights = [len(row.text.wrap(console, look.width)) for row in rows]
    room = look.height - 1
    grid = pad(room - sum(heights))
    kept = set(range(len(rows)))
    for at in sorted(kept, key=lambda at: -rows[at].need):
        if rows[at].need and len(grid) + sum(heights[at] for at in kept) > room:
            kept.remove(at)
    return lines(*grid, *(rows[at].text for at in sorted(kept)))
