"""The errors that cluesat raises on purpose."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class ClueError(Exception):
    """The base of every error that cluesat raises on purpose."""


class InputError(ClueError):
    """Input that cannot be read, or that breaks a rule of the format or the game.

    `field` names the part of the input at fault, so that a reader can point to its line or JSON path.
    """

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class Contradiction(ClueError):
    """No deal fits the game.

    `events` cannot all be true, and none of them can be left out. The last is the first event that cannot
    follow those before it. `cures` are the events without any one of which the whole game would fit a deal.
    """

    def __init__(self, message: str, events: Sequence[int] = (), cures: Sequence[int] = ()) -> None:
        super().__init__(message)
        self.events = list(events)
        self.cures = list(cures)


class PlayerError(ClueError):
    """A player raised an exception or made an illegal move."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put `where` in front of the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
