"""The changes that were made to a game's events, to take back and to make again."""

from collections.abc import Callable
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.events import Event


class Edit(NamedTuple):
    """At one number an event goes, or one comes, or both."""

    number: int
    gone: Event | None
    come: Event | None

    def inverse(self) -> "Edit":
        return Edit(self.number, self.come, self.gone)

    def made_to(self, events: list[Event]) -> list[Event]:
        before = events[: self.number - 1]
        after = events[self.number if self.gone else self.number - 1 :]
        return [*before, self.come, *after] if self.come else [*before, *after]


class Changes:
    """When none is left to take back, the game's last event is next."""

    def __init__(self) -> None:
        self._done: list[Edit] = []
        self._undone: list[Edit] = []

    def note(self, edit: Edit) -> None:
        self._done.append(edit)
        self._undone.clear()

    def note_last_event(self, events: list[Event]) -> None:
        """It has just been added. Unless something else has changed, there is no need to keep that."""
        if self._done:
            self._done.append(Edit(len(events), None, events[-1]))
        self._undone.clear()

    def undo(self, events: list[Event], make: Callable[[Edit], None]) -> None:
        if not self._done and not events:
            raise InputError("there is nothing to undo")
        last = self._done[-1] if self._done else Edit(len(events), None, events[-1])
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
