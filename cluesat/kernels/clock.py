"""The clock by which games are timed. It stands still while a kernel is compiled or loaded."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from time import thread_time


class _Stopped(threading.local):
    seconds = 0.0


_stopped = _Stopped()


def playing_time() -> float:
    """This thread's processor time, in seconds."""
    return thread_time() - _stopped.seconds


@contextmanager
def clock_stopped() -> Iterator[None]:
    start = thread_time()
    try:
        yield
    finally:
        _stopped.seconds += thread_time() - start
