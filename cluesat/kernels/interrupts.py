"""Ctrl-C while the compiler is at work."""

import signal
import threading
from _thread import interrupt_main
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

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
