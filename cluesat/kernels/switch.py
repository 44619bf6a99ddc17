"""Whether the kernels are in use. They are loaded when a run would gain by it, and from then on always used."""

import os
import signal
import threading
import time  # Python in a browser has no `thread_time`, so that is looked up only when it is used.
from _thread import interrupt_main
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from traceback import walk_stack
from types import FrameType

from cluesat.errors import InputError
from cluesat.extras import need
from cluesat.model.words import quoted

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


# Ctrl-C during compilation


_SWALLOWERS = ("_raw_object_cache", "__del__")
"""How the names of LLVM's callbacks and of destructors start. An exception in one is printed, and then lost."""
SECONDS_LATER = 0.01


@contextmanager
def no_interrupt_lost() -> Iterator[None]:
    """A Ctrl-C that would be lost is pressed again a moment later."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return

    def answer(number: int, frame: FrameType | None) -> None:
        if any(caller.f_code.co_name.startswith(_SWALLOWERS) for caller, _ in walk_stack(frame)):
            threading.Timer(SECONDS_LATER, interrupt_main).start()
        else:
            usual(number, frame)

    signal.signal(signal.SIGINT, answer)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


# The kernels are loaded when a run would gain by it, and from then on they are always used.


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
