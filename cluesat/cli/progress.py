"""The sign that a slow command is still at work."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, RLock, Thread

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.25


class _Sign:
    """The last line of the terminal, which is rubbed out before anything else is printed."""

    def __init__(self) -> None:
        self.lock = RLock()
        self._width = 0

    def draw(self, text: str) -> None:
        with self.lock, suppress(OSError):
            print(f"\r{text:{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(text)

    def rub_out(self) -> None:
        with self.lock, suppress(OSError):
            if self._width:
                print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
            self._width = 0


_SIGN = _Sign()


@contextmanager
def working(what: str) -> Iterator[None]:
    """After a second, show this and the seconds so far on standard error, if that is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    start = time.monotonic()
    done = Event()

    def keep_drawing() -> None:
        pause = QUIET_SECONDS
        while not done.wait(pause):
            _SIGN.draw(f"{what}... {int(time.monotonic() - start)} s")
            pause = REDRAW_SECONDS

    drawer = Thread(target=keep_drawing, daemon=True)
    drawer.start()
    try:
        yield
    finally:
        done.set()
        drawer.join()
        _SIGN.rub_out()


@contextmanager
def sign_aside() -> Iterator[None]:
    """Have the terminal free of the sign, to print on it or to be typed on."""
    with _SIGN.lock:
        _SIGN.rub_out()
        yield
