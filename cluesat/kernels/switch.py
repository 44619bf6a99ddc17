"""Whether the kernels are in use. They are loaded when a run would gain by it, and from then on always used."""

import os
import threading
import time  # Python in a browser has no `thread_time`, so that is looked up only when it is used.
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path

from cluesat.errors import InputError
from cluesat.extras import need
from cluesat.model.words import quoted

SETTING = "CLUESAT_KERNELS"
SECONDS_TO_LOAD = 1.0
SECONDS_TO_COMPILE = {"games": 7.0, "witnesses": 3.0, "scores": 1.5, "layers": 2.0}
"""By module."""

_FOLDER = Path(__file__).parent


class _State:
    loaded = False
    setting: str | None = None


def are_on() -> bool:
    if _State.setting is None:
        _read_setting()
    return _State.loaded


def are_allowed() -> bool:
    are_on()
    return _State.setting != "never"


def turn_on() -> bool:
    """False if numba is missing or will not load, as beside a numpy that is newer than it knows."""
    if are_allowed() and not _State.loaded:
        try:
            import_module("numba")
        except (ImportError, OSError):
            return False
        _State.loaded = True
    return _State.loaded


def seconds_to_start(modules: Iterable[str]) -> float:
    """About how long a process waits for these modules' kernels. A cache anywhere but beside them is not seen."""
    uncached = [name for name in modules if not any(_FOLDER.glob(f"__pycache__/{name}.*{source_stamp()}*.nbi"))]
    return SECONDS_TO_LOAD + sum(SECONDS_TO_COMPILE[name] for name in uncached)


@cache
def source_stamp() -> str:
    source = b"".join(file.read_bytes() for file in sorted(_FOLDER.glob("*.py")))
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


# The clock that times games stands still while a kernel is compiled or loaded.


class _Stopped(threading.local):
    seconds = 0.0


_stopped = _Stopped()


def playing_time() -> float:
    """This thread's processor time, in seconds."""
    return time.thread_time() - _stopped.seconds


@contextmanager
def clock_stopped() -> Iterator[None]:
    start = time.thread_time()
    try:
        yield
    finally:
        _stopped.seconds += time.thread_time() - start
