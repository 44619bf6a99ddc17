"""Prints a reply a screenful at a time, so that none of it scrolls away unread."""

from collections.abc import Callable

from rich.console import RenderableType
from rich.segment import SegmentLines

from cluesat.cli.common import console
from cluesat.cli.progress import working
from cluesat.display.terminal.look import Look, look_of


class Pager:
    """`more` waits at the end of a page, and gives whatever is typed there."""

    def __init__(self, more: Callable[[], str]) -> None:
        self._more = more
        self._used = 0

    def show(self, draw: Callable[[Look], RenderableType]) -> str:
        """A part that does not fit on the page starts a new one. Anything typed stops it, and is returned."""
        out = console()
        page = max(1, out.height - 1)
        with working("Drawing"):
            lines = out.render_lines(draw(look_of(out)), pad=False)
        while lines:
            if self._used and self._used + len(lines) > page:
                if typed := self._more():
                    return typed
                self._used = 0
            out.print(SegmentLines(lines[:page], new_lines=True), end="")
            self._used += len(lines[:page])
            del lines[:page]
        return ""
