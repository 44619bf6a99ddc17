"""A limit on work, counted in steps and not in seconds, so that an answer does not depend on the machine."""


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
