"""How much work a proof may take, and the refusal of one that takes more."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from cluesat.errors import ClueError
from cluesat.model.budget import Budget

MOST_STEPS = 10_000_000
LEAST_STEPS = 1_500_000
"""What each task is sure of, however much those before it took of a budget that they share."""

_shared: ContextVar[Budget | None] = ContextVar("shared", default=None)


class TooHard(ClueError):
    """A proof would take more work than is allowed."""


def allowance() -> Budget:
    """The budget of one task: to load a game, record an event, check that a deal fits, or give a reason."""
    budget = _shared.get()
    if budget is None:
        return Budget(MOST_STEPS)
    top_up(budget)
    return budget


def top_up(budget: Budget) -> None:
    """Make sure that the next task can start."""
    budget.left = max(budget.left, LEAST_STEPS)


@contextmanager
def one_budget() -> Iterator[Budget]:
    """The tasks inside share a budget, so that a command of several takes little longer than one."""
    budget = allowance()
    token = _shared.set(budget)
    try:
        yield budget
    finally:
        _shared.reset(token)
