"""What counts as a player's fault, and what a game does about one.

A fault is an illegal move, an exception, or a reply that comes too late. `runner.py` catches each, and follows a
`FaultPolicy`.
"""

import signal
import threading
from collections.abc import Callable
from itertools import takewhile
from numbers import Real
from time import monotonic
from traceback import walk_stack
from types import FrameType
from typing import Any, NamedTuple, TypeVar

from cluesat.errors import InputError, PlayerError
from cluesat.model.arguments import described, text
from cluesat.model.words import key, listed, quoted

T = TypeVar("T")

STOP, FORFEIT, RANDOM = ON_FAULT = ("stop", "forfeit", "random")
MOST_SECONDS = 86_400
RETRY_SECONDS = 0.05


class Fault(PlayerError):
    """A fault that needs no traceback. Its message goes on from the player's name, as in "made an illegal move"."""


class FaultPolicy(NamedTuple):
    """What a fault does, and how long a player may take over one decision."""

    on_fault: str = STOP
    move_seconds: float | None = None


def fault_policy(on_fault: object = STOP, move_seconds: object = None) -> FaultPolicy:
    """Check a caller's arguments, and return their policy."""
    chosen = key(text(on_fault, "on_fault"))
    if chosen not in ON_FAULT:
        raise InputError(f"on_fault is {listed(ON_FAULT, 'or')}, not {quoted(on_fault)}", "on_fault")
    if move_seconds is None:
        return FaultPolicy(chosen)
    seconds: Any = move_seconds if isinstance(move_seconds, Real) and not isinstance(move_seconds, bool) else 0
    if not 0 < seconds <= MOST_SECONDS:
        wanted = f"a number above 0 and at most {MOST_SECONDS:,}"
        raise InputError(f"move_seconds is {wanted}, not {described(move_seconds)}", "move_seconds")
    return FaultPolicy(chosen, float(seconds))


class TooSlow(BaseException):
    """A player is past its time. This is no `Exception`, so that the player's own `except` lets it through."""


def within(seconds: float, decision: Callable[..., T], *arguments: Any) -> T:
    """Call a player's code, and raise TooSlow if it takes longer than this.

    The call is interrupted where a signal can do that, which is in the main thread and not on Windows. Elsewhere it is
    judged when it returns.
    """
    started = monotonic()
    if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
        handler = signal.signal(signal.SIGALRM, _interrupt)
        timer = signal.setitimer(signal.ITIMER_REAL, seconds, RETRY_SECONDS)
        try:
            result = decision(*arguments)
        finally:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, handler or signal.SIG_DFL)
    else:
        result = decision(*arguments)
    if monotonic() - started > seconds:
        raise TooSlow
    return result


def _interrupt(number: int, frame: FrameType | None) -> None:
    """Raise TooSlow in a player's code. An import is left to end first, since half a module would spoil later games."""
    callers = (caller.f_code for caller, _ in walk_stack(frame))
    inside = list(takewhile(lambda code: code is not within.__code__, callers))
    if inside and not any(code.co_filename.startswith("<frozen importlib") for code in inside):
        raise TooSlow
