"""The two decorators that compile a function, and sets of cards as 64 bits."""

import signal
import threading
from _thread import interrupt_main
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from traceback import walk_stack
from types import FrameType
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit, typeof
from numpy.typing import NDArray

from cluesat.kernels.switch import clock_stopped, source_stamp

F = TypeVar("F", bound=Callable[..., Any])

Numbers = NDArray[np.int64]
"""Also for sets of cards, a bit a card. The 64th card is the sign, so sets are never compared for size."""
Words = NDArray[np.uint32]
Floats = NDArray[np.float64]


def kernel(function: F) -> F:
    """For a function that Python calls. Its compiled code is kept on disk if there is anywhere to write."""
    # numba watches only the function's own file, and not those of what it calls. The name is part of the cache's.
    function.__qualname__ += f"_{source_stamp()}"
    try:
        compiled = njit(function, cache=True, nogil=True)
    except RuntimeError:
        compiled = njit(function, nogil=True)

    @wraps(compiled)
    def call(*arguments: Any) -> Any:
        if not compiled.overloads:
            with no_interrupt_lost(), clock_stopped():
                compiled.compile(tuple(map(typeof, arguments)))
        return compiled(*arguments)

    return cast(F, call)


_SWALLOWERS = ("_raw_object_cache", "__del__")
"""The prefixes of the names of LLVM's callbacks and of destructors. Python prints and drops an exception in one."""
SECONDS_LATER = 0.01


@contextmanager
def no_interrupt_lost() -> Iterator[None]:
    """Make sure that a Ctrl-C in this block is raised. One that would be swallowed is sent again a moment later."""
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


def inner(function: F) -> F:
    """For one that only kernels call. It may make no array, and so need not count references to those it is given."""
    return cast(F, njit(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True))


@inner
def size(cards: int) -> int:
    count = 0
    while cards:
        cards &= cards - 1
        count += 1
    return count


@inner
def nth(cards: int, skipped: int) -> int:
    """The set of the one card that has so many others before it."""
    for _ in range(skipped):
        cards &= cards - 1
    return cards & -cards


@inner
def number_of(card: int) -> int:
    """From the set of one card."""
    return size(card - 1)
