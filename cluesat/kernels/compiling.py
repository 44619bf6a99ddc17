"""The decorators that compile a function, and sets of cards as 64 bits.

A kernel's state is in numpy records, whose fields are arrays of the largest size that a game can need. A record is
passed as one pointer, which is quicker both to compile and to run than a tuple of arrays. numba cannot type `:=`.
"""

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
from numba import int64, njit, typeof, types
from numba.core import cgutils, event
from numba.extending import intrinsic
from numpy.typing import NDArray

from cluesat.kernels.switch import NotCompiled, clock_stopped, source_stamp

F = TypeVar("F", bound=Callable[..., Any])

Numbers = NDArray[np.int64]
"""These also hold sets of cards, with a bit for each. The 64th card is the sign, so a set may be negative."""
Floats = NDArray[np.float64]
Record = Any
Records = NDArray[Any]


def record(**fields: str | tuple[str | int, ...]) -> np.dtype[Any]:
    """Define a record. Each field is a numpy type, or a tuple of a type and the shape of an array."""
    kinds = [(name, kind) if isinstance(kind, str) else (name, kind[0], kind[1:]) for name, kind in fields.items()]
    return np.dtype(kinds, align=True)


def card_sets(sets: list[int]) -> Numbers:
    return np.array(sets, np.uint64).view(np.int64)


def kernel(function: F) -> F:
    """Compile a function that Python calls. Its code is kept on disk if there is anywhere to write."""
    # numba watches only the function's own file, and not those of what it calls. The name is part of the cache's.
    function.__qualname__ += f"_{source_stamp()}"
    try:
        compiled = _jit(function, cache=True, nogil=True, _nrt=True)
    except RuntimeError:
        compiled = _jit(function, nogil=True, _nrt=True)

    @wraps(compiled, updated=())
    def call(*arguments: Any) -> Any:
        if (form := tuple(map(type, arguments))) not in forms_called:
            with no_interrupt_lost(), clock_stopped():
                compiled.compile(tuple(map(typeof, arguments)))
            forms_called.add(form)
        return compiled(*arguments)

    forms_called = set[tuple[type, ...]]()
    call._numba_type_ = typeof(compiled)  # type: ignore[attr-defined]  # This lets another kernel call it.
    return cast(F, call)


def inner(function: F) -> F:
    """Compile a function that only kernels call. It may make no array, and so need not count references."""
    return cast(F, _jit(function, _nrt=False, no_cpython_wrapper=True))


def inner_with_arrays(function: F) -> F:
    """Compile a function that only kernels call, and that makes arrays for its own use."""
    return cast(F, _jit(function, _nrt=True, no_cpython_wrapper=True))


def _jit(function: Callable[..., Any], **options: bool) -> Any:
    compiled = njit(function, error_model="numpy", fastmath={"contract"}, no_cfunc_wrapper=True, **options)
    # Left to itself, numba compiles a function again for each constant that it is called with.
    typed_call = compiled.get_call_template
    compiled.get_call_template = lambda arguments, keywords: typed_call([*map(types.unliteral, arguments)], keywords)
    return compiled


class _Refusal(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        raise NotCompiled

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def only_from_cache() -> Iterator[None]:
    """Raise `NotCompiled` if this block calls a kernel that would have to be compiled."""
    with event.install_listener("numba:compile", _Refusal()):
        yield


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


# Sets of cards


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    """Make a function of one number out of one of LLVM's instructions."""

    def typed(context: Any, cards: Any) -> Any:
        return int64(int64), lambda context, builder, signature, arguments: emit(builder, arguments[0])

    return cast(Callable[[int], int], intrinsic(typed))


_FALSE = cgutils.false_bit  # This asks for a result that is defined for 0 too.
size = _instruction(lambda builder, cards: builder.ctpop(cards))
"""Count the cards of a set."""
lowest_number = _instruction(lambda builder, cards: builder.cttz(cards, _FALSE))
"""Return the number of a set's first card."""
leading_zeros = _instruction(lambda builder, number: builder.ctlz(number, _FALSE))


@inner
def nth(cards: int, skipped: int) -> int:
    """Return the set of the one card that has so many others before it."""
    for _ in range(skipped):
        cards &= cards - 1
    return cards & -cards
