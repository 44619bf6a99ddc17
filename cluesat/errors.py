"""The errors that cluesat raises on purpose."""

import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class ClueError(Exception):
    """The base of every error that cluesat raises on purpose."""


class InputError(ClueError):
    """Input that cannot be read, or that breaks a rule of the format or the game.

    The message names the line or the JSON path at fault. cluesat's readers find that by `field`, which may be empty.
    """

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class Contradiction(ClueError):
    """No deal fits the game. `cluesat.corrections` takes this error and lists the likeliest mistakes.

    Attributes:
        events: The numbers of some events that cannot all be true, none of which can be left out. The last is the first
            event that cannot follow those before it.
        cures: The numbers of the events whose removal, each alone, would make the whole game fit a deal.
        complete: False if the search was cut short. Some `events` may then play no part, and there may be more cures.
        game: The game that no deal fits.
    """

    def __init__(
        self,
        message: str,
        events: Sequence[int] = (),
        cures: Sequence[int] = (),
        complete: bool = True,
        game: Any = None,
    ) -> None:
        super().__init__(message)
        self.events = list(events)
        self.cures = list(cures)
        self.complete = complete
        self.game = game

    def to_dict(self) -> dict[str, Any]:
        """Return the error as plain values, as a command prints it with `--json`."""
        found = {"events": list(self.events), "cures": list(self.cures), "complete": self.complete}
        return {"error": type(self).__name__, "message": str(self), **found}


class PlayerError(ClueError):
    """A player cannot be imported, raised an exception or made an illegal move."""


class RuleError(ClueError):
    """A user's rule cannot be imported, raised an exception, yielded nonsense or made a mark that is wrong."""


@contextmanager
def located(where: str, then: str = ": ") -> Iterator[None]:
    """Put `where` in front of the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}{then}{error}") from None


@contextmanager
def blamed(what: str, advice: str = "", kind: type[ClueError] = PlayerError) -> Iterator[None]:
    """Turn whatever a user's own code raises inside, except Ctrl-C, into an error of this kind."""
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if kind is type(error) is RuleError:  # One rule has called another, which has been blamed already.
            raise
        raise kind(f"{what}: {blame(error)}" + (f". {advice}" if advice else "")) from error


def blame(error: BaseException) -> str:
    """Describe an exception, with the last place in a user's own code that it passed through."""
    ours = Path(__file__).parent, Path(traceback.__file__).parent
    theirs = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith("<frozen") and not any(map(Path(frame.filename).is_relative_to, ours))
    ]
    where = f" at {Path(theirs[-1].filename).name}, line {theirs[-1].lineno}" if theirs else ""
    return f"{'an error' if isinstance(error, ClueError) else type(error).__name__}{where}: {_message(error)}"


def _message(error: BaseException) -> str:
    try:
        return str.__str__(str(error))
    except KeyboardInterrupt:
        raise
    except BaseException:
        return "its message cannot be shown"
