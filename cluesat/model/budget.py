"""A limit on work, counted in steps and not in seconds, so that an answer does not depend on the machine."""

from collections.abc import Iterator
from contextlib import contextmanager


class OverBudget(Exception):
    """Whoever made the budget catches this, and then estimates, cuts short or refuses."""


class Budget:
    """By habit a step is about a microsecond's work on the machine that `docs/performance.md` describes."""

    __slots__ = ("left",)

    def __init__(self, steps: float) -> None:
        self.left = steps

    def spend(self, steps: float) -> None:
        self.left -= steps
        if self.left < 0:
            raise OverBudget

    @contextmanager
    def share(self, most: float) -> Iterator["Budget"]:
        """A smaller budget for one piece of work. What that uses comes off this one, however it ends."""
        given = min(most, self.left)
        part = Budget(given)
        try:
            yield part
        finally:
            self.left -= given - max(0, part.left)
