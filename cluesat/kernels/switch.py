"""This module decides whether the kernels are in use, and accounts for the time that they take to start.

Loading numba takes about a second, and compiling takes several. So the kernels are turned on only for a long run, and
they then stay on. `CLUESAT_KERNELS` may be set to `always` or `never` instead. Games are timed by
`playing_time`, which leaves the compiler's time out. This module does not import numba.
"""

import os
import threading
import time  # Python in a browser has no `thread_time`, so that is looked up only when it is used.
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path

from cluesat.errors import InputError
from cluesat.extras import need
from cluesat.model.words import quoted

SETTING = "CLUESAT_KERNELS"

RULES = (
    *("one-place", "last-place", "one-answer", "last-answer", "full-hand", "last-cards"),
    *("last-of-clue", "clues-fill-hand", "search", "wrong-accusation", "seen"),
)
"""The rules that the kernels know, in the order of their bits. A player with any other rule stays with Python."""


class NotCompiled(Exception):
    """A kernel is not in the cache."""


class _State:
    loaded = False
    setting: str | None = None
    holds = 0


def are_on() -> bool:
    """Tell whether the kernels are in use."""
    if _State.setting is None:
        _read_setting()
    return _State.loaded and not _State.holds


@contextmanager
def held_off() -> Iterator[None]:
    """Use no kernel while a block runs, even if they are on, since one may be compiled in the middle of a move."""
    _State.holds += 1
    try:
        yield
    finally:
        _State.holds -= 1


def are_allowed() -> bool:
    """Tell whether `CLUESAT_KERNELS` lets the kernels be turned on."""
    are_on()
    return _State.setting != "never"


def turn_on() -> bool:
    """Turn the kernels on if they are allowed, and tell whether they are on.

    They stay off if numba is missing or fails to load, as it does beside a numpy that is too new for it.
    """
    if are_allowed() and not _State.loaded:
        try:
            import_module("numba")
        except (ImportError, OSError):
            return False
        _State.loaded = True
    return _State.loaded


@cache
def source_stamp() -> str:
    """Return a digest of all the kernels' source, which changes whenever their cache must be rebuilt."""
    source = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    return sha256(source).hexdigest()[:12]


def _read_setting() -> None:
    setting = os.environ.get(SETTING) or "auto"
    if setting not in ("auto", "always", "never"):
        raise InputError(f"{SETTING} is auto, always or never, not {quoted(setting)}")
    if setting == "always":
        need("fast", f"{SETTING}=always")
    _State.setting = setting
    if setting == "always":
        turn_on()


class _Stopped(threading.local):
    seconds = 0.0


_stopped = _Stopped()


def playing_time() -> float:
    """Return this thread's processor time in seconds, less the time spent compiling or loading kernels."""
    return time.thread_time() - _stopped.seconds


@contextmanager
def clock_stopped() -> Iterator[None]:
    """Leave the time that a block takes out of `playing_time`."""
    start = time.thread_time()
    try:
        yield
    finally:
        _stopped.seconds += time.thread_time() - start
