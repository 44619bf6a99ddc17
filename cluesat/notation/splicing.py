"""Changes to the text of a game that keep its comments, its title and the lines that need no change."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from cluesat.model.events import Event
from cluesat.model.game import Game
from cluesat.model.table import Table
from cluesat.notation.header import HEADER_LINES, header_of, label_of
from cluesat.notation.lines import write_event
from cluesat.notation.migrations import version_of
from cluesat.notation.text_file import lines_of, says_nothing
from cluesat.notation.tokens import comment_of


class Page:
    """The lines of a game file, in which each event has one of its own."""

    def __init__(self, text: str, events: int) -> None:
        self._ending = "\r\n" if "\r\n" in text else "\n"
        self._lines = lines_of(text)
        if self._lines[-1]:
            self._lines.append("")
        self._events = events

    @classmethod
    def of(cls, text: str, game: Game) -> "Page":
        """From any text, and the game just as it was read from it."""
        by_line = defaultdict[str, list[Event]](list)
        for origin, event in zip(game.origins, game.events, strict=True):
            by_line[origin].append(event)
        page = cls(text, len(by_line))
        for at, events in zip(page._places()[-2::-1], reversed(by_line.values()), strict=True):
            if len(events) > 1:
                page._lines[at : at + 1] = _written(events, game.table, [comment_of(page._lines[at])])
        page._events = len(game.events)
        return page

    @property
    def text(self) -> str:
        return self._ending.join(self._lines)

    def _places(self) -> list[int]:
        """Where each event is, and then the end. They are the last lines that say anything."""
        spoken = [at for at, line in enumerate(self._lines) if not says_nothing(line)]
        return [*spoken[len(spoken) - self._events :], len(self._lines) - 1]

    def splice(self, number: int, dropped: int, events: Sequence[Event], table: Table, comment: str = "") -> None:
        """Put events in from this number on, in place of so many."""
        *old, following = self._places()[number - 1 : number + dropped]
        comments = [comment_of(self._lines[at]) for at in old]
        for at in reversed(old):
            del self._lines[at]
        first = old[0] if old else following
        self._lines[first:first] = _written(events, table, [*comments, comment])
        self._events += len(events) - dropped

    def respell(self, game: Game) -> None:
        """Write every event out in full, for when the seating or a departure would change what a line means."""
        for at, event in zip(self._places(), game.events, strict=False):
            self._lines[at : at + 1] = _written([event], game.table, [comment_of(self._lines[at])])

    def set_header(self, before: Game, game: Game) -> None:
        """Only the lines that differ are written."""
        old, new = header_of(before), header_of(game)
        for name in HEADER_LINES.names:
            is_implied = name == "version" and name not in self._header_places()
            needs_stating = name == "hands" and before.table != game.table
            if (old.get(name) != new.get(name) or needs_stating) and not is_implied:
                self._set_header_line(name, new.get(name))

    def set_version(self, before: Game, game: Game) -> None:
        if version_of(before) != version_of(game):
            self.set_header(before, game)

    def _set_header_line(self, name: str, value: str | None) -> None:
        places = self._header_places()
        at = places.get(name, max(places.values()) + 1)
        comment = comment_of(self._lines.pop(at)) if name in places else ""
        if line := _with_comments("" if value is None else f"{name}: {value}", [comment]):
            self._lines.insert(at, line)

    def _header_places(self) -> dict[str, int]:
        labels = enumerate(label_of(line.strip()) for line in self._lines[: self._places()[0]])
        return {name: at for at, label in labels if label for name in HEADER_LINES.fits(label, starts=False)}


def _written(events: Sequence[Event], table: Table, comments: Iterable[str]) -> list[str]:
    first, *rest = [write_event(event, table) for event in events] or [""]
    return [*filter(None, [_with_comments(first, comments)]), *rest]


def _with_comments(line: str, comments: Iterable[str]) -> str:
    return "  ".join(dict.fromkeys(filter(None, [line, *comments])))
