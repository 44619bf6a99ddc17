"""What a run tells whoever is waiting for it."""

import sys
from contextlib import suppress
from time import monotonic
from typing import Literal

from cluesat.experiments.results import Progress
from cluesat.model.arguments import function

MINUTE = 60
FIRST_LOOK_SECONDS = 10


class Watcher:
    """Hears of a run's progress after each batch, and shows nothing."""

    def __call__(self, done: int, total: int) -> None:
        """Hear how many games there are so far. The first call has those that a folder already held."""

    def say(self, line: str) -> None:
        """Tell the person something."""


class TimeLeft(Watcher):
    """Prints the time left on standard error once a minute, if a run will take longer than that."""

    def __init__(self) -> None:
        self._started: float | None = None
        self._done_before = 0
        self._due = FIRST_LOOK_SECONDS

    def __call__(self, done: int, total: int) -> None:
        if self._started is None or not self._done_before:
            self._started = monotonic()
            self._done_before = done
        elif done > self._done_before:
            spent = monotonic() - self._started
            left = spent * (total - done) / (done - self._done_before)
            if spent >= self._due and spent + left > MINUTE and done < total:
                self._due = int(spent) + MINUTE
                self.say(f"{done:,} of {total:,} games, about {duration(left)} left")

    def say(self, line: str) -> None:
        with suppress(OSError):  # A log that is full or closed must not cost the run.
            print(line, file=sys.stderr, flush=True)


class _GameByGame(Watcher):
    """Calls a user's function for each game, and once for all those that a folder already held."""

    def __init__(self, callback: Progress) -> None:
        self._callback = callback
        self._done: int | None = None

    def __call__(self, done: int, total: int) -> None:
        for count in range(max(1, done) if self._done is None else self._done + 1, done + 1):
            self._callback(count, total)
        self._done = done

    def say(self, line: str) -> None:
        watcher_for(None).say(line)


def watcher_for(progress: Progress | Literal[False] | None) -> Watcher:
    """Read the argument `progress`."""
    if isinstance(progress, Watcher):
        return progress
    if progress is None or progress is False:
        return TimeLeft() if progress is None and is_watched() else Watcher()
    return _GameByGame(function(progress, "progress", ("done", "total")))


def is_watched() -> bool:
    """Tell whether a person is likely to be waiting, at a terminal or in Jupyter."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def duration(seconds: float) -> str:
    """Write a length of time roughly, as in "48 s" or "2 h 5 min"."""
    if seconds < 1.5 * MINUTE:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / MINUTE), 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"
