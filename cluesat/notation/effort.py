"""How much work the names of one file may take to read, however many lines it has."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.budget import Budget, OverBudget

MOST_STEPS = 10_000_000
MOST_STEPS_ON_HINTS = 1_000_000


class _Budgets(NamedTuple):
    names: Budget
    hints: Budget


_budgets: ContextVar[_Budgets | None] = ContextVar("budgets", default=None)


@contextmanager
def one_file() -> Iterator[None]:
    """The lines that are read inside share a budget. A line read alone is bounded by its own length."""
    token = _budgets.set(_Budgets(Budget(MOST_STEPS), Budget(MOST_STEPS_ON_HINTS)))
    try:
        yield
    finally:
        _budgets.reset(token)


def spend_on_names(steps: float) -> None:
    if budgets := _budgets.get():
        try:
            budgets.names.spend(steps)
        except OverBudget:
            raise InputError("the file's names take too long to tell apart. Write them in full, with commas") from None


def affords_hint(steps: float) -> bool:
    """Whether to look for a near name. Each line of a title is first tried as an event, and its hint never shown."""
    if budgets := _budgets.get():
        try:
            budgets.hints.spend(steps)
        except OverBudget:
            return False
    return True
