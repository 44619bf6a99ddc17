"""The changes that were made to a game's events, to take back and to make again."""

from collections.abc import Callable
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.events import Event
from cluesat.model.game import Game


class Edit(NamedTuple):
    """From one number on some events go, or some come, or both."""

    number: int
    gone: tuple[Event, ...]
    come: tuple[Event, ...]

    def inverse(self) -> "Edit":
        return Edit(self.number, self.come, self.gone)

    def made_to(self, events: list[Event]) -> list[Event]:
        before = events[: self.number - 1]
        after = events[self.number - 1 + len(self.gone) :]
        return [*before, *self.come, *after]


def last_line_of(game: Game) -> Edit:
    """The edit that added the game's last event, and any others that were read from the same line."""
    if not game.events:
        raise InputError("there is nothing to undo")
    origins = game.origins[len(game.events) - 1 :]
    first = game.origins.index(origins[0]) if origins else len(game.events) - 1
    return Edit(first + 1, (), game.events[first:])


class Changes:
    """When none is left to take back, the game's last line is next."""

    def __init__(self) -> None:
        self._done: list[Edit] = []
        self._undone: list[Edit] = []

    def note(self, edit: Edit) -> None:
        self._done.append(edit)
        self._undone.clear()

    def note_added(self, number: int, events: tuple[Event, ...]) -> None:
        """At the end. A single event need not be kept, unless something else has changed."""
        if self._done or len(events) > 1:
            self._done.append(Edit(number, (), events))
        self._undone.clear()

    def undo(self, game: Game, make: Callable[[Edit], None]) -> None:
        last = self._done[-1] if self._done else last_line_of(game)
        make(last.inverse())
        del self._done[-1:]
        self._undone.append(last)

    def redo(self, make: Callable[[Edit], None]) -> None:
        if not self._undone:
            raise InputError("there is nothing to redo")
        make(self._undone[-1])
        self._done.append(self._undone.pop())

    def copy(self) -> "Changes":
        twin = Changes()
        twin._done = list(self._done)
        twin._undone = list(self._undone)
        return twin
