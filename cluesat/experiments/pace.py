"""How long a run has left."""

import sys
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

Progress = Callable[[int, int], None]
"""It is told how many games are done, and of how many. Those that a folder already holds are told at once."""

MINUTE = 60
FIRST_LOOK_SECONDS = 10


class TimeLeft:
    """For a run of more than a minute, a line on standard error once the pace is known, and then each minute."""

    def __init__(self) -> None:
        self._started: float | None = None
        self._done_before = 0
        self._due = FIRST_LOOK_SECONDS

    def __call__(self, done: int, total: int) -> None:
        if self._started is None:
            self._started = monotonic()
            self._done_before = done
            return
        spent = monotonic() - self._started
        left = spent * (total - done) / (done - self._done_before)
        if spent >= self._due and spent + left > MINUTE and done < total:
            self._due = int(spent) + MINUTE
            with suppress(OSError):  # A log that is full or closed must not cost the run.
                print(f"{done:,} of {total:,} games, about {duration(left)} left", file=sys.stderr, flush=True)


def is_watched() -> bool:
    """Whether a person is likely to be waiting at a terminal or in Jupyter. Otherwise the library prints nothing."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def duration(seconds: float) -> str:
    if seconds < 1.5 * MINUTE:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / MINUTE), 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"
