"""The limits on input and on work.

Work is counted in steps and not in seconds, so that an answer does not depend on the machine. A task gets a `Budget`
and pays the prices at the end of this file. A proof that runs out of steps is refused with `TooHard`, and a count that
runs out becomes an estimate.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from cluesat.errors import ClueError

# The largest input


MAX_CARDS = 64
MIN_CATEGORIES = 2
MAX_CATEGORIES = 6
MAX_QUESTION_SIZE = 10
MIN_PLAYERS = 2
MAX_PLAYERS = 10
MAX_PILES = 10
MAX_EVENTS = 10_000
MAX_NAME_LENGTH = 200
MAX_SPOKEN_LENGTH = 2_000
MAX_TITLE_LINES = 100
MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_JSON_LINES_BYTES = 256 * 1024 * 1024
"""This limits an exam, and the replies to it."""

CARDS_STAY_PUT = "cluesat does not cover games in which cards change hands"
TOO_MANY_EVENTS = f"more than {MAX_EVENTS:,} events, which is the limit"

MAX_QUERY_DEPTH = 100
MAX_QUERY_EVENTS = 10_000
MAX_QUERY_LENGTH = 500_000

MAX_CLAUSES_A_FACT = 256
MAX_CLAUSES_OF_FACTS = 10_000
"""All the recorded claims of one game may take this many clauses. One that settles a cell is not counted."""

MAX_LISTED = 100_000
"""No list of envelopes or of legal actions is longer."""


# Budgets of work


class OverBudget(Exception):
    """A budget is spent. Whoever made it catches this, and then estimates, cuts the work short or refuses."""


class Budget:
    """The steps of work that are left. A step takes about a microsecond in `docs/performance.md`."""

    __slots__ = ("left",)

    def __init__(self, steps: float) -> None:
        self.left = steps

    def spend(self, steps: float) -> None:
        """Take some steps off the budget, and raise OverBudget if it had fewer."""
        self.left -= steps
        if self.left < 0:
            raise OverBudget

    @contextmanager
    def share(self, most: float) -> Iterator["Budget"]:
        """Lend at most `most` steps to one piece of work. What it uses comes off this budget, however it ends."""
        given = min(most, self.left)
        part = Budget(given)
        try:
            yield part
        finally:
            self.left -= given - max(0, part.left)


# The budget of a proof


MOST_STEPS = 10_000_000
LEAST_STEPS = 1_500_000
"""Each task gets at least this many steps, however much earlier tasks took of a shared budget."""

_shared: ContextVar[Budget | None] = ContextVar("shared", default=None)


class TooHard(ClueError):
    """A proof would take more work than is allowed."""


def allowance() -> Budget:
    """Return the budget of one task, such as loading a game, recording an event or giving a reason."""
    budget = _shared.get()
    if budget is None:
        return Budget(MOST_STEPS)
    top_up(budget)
    return budget


def top_up(budget: Budget) -> None:
    """Raise a budget to LEAST_STEPS, so that the next task can start."""
    budget.left = max(budget.left, LEAST_STEPS)


@contextmanager
def one_budget() -> Iterator[Budget]:
    """Make the tasks inside share a budget, so that a command of several takes little longer than one."""
    budget = allowance()
    token = _shared.set(budget)
    try:
        yield budget
    finally:
        _shared.reset(token)


# The budgets of counting.
POSITION_STEPS = 5_000_000
"""All the exact counts of one position share this budget."""
LAYER_STEPS = 3_000_000
"""The layers may take this much of it, which also bounds their memory."""
ESTIMATE_STEPS = 1_500_000
ROUGH_STEPS = 150_000
"""An estimate gets this smaller budget if deals are only drawn from it, or if it is one of many."""

# The budget for counting the deals of all the corrections of one game.
STEPS_ON_COUNTS = 20_000_000

# The prices of work, in steps. First, those of applying the rules to a grid.
STEPS_A_SETTLING = 30
STEPS_AN_EVENT = 1
STEPS_A_MARK = 6
STEPS_A_CLUE = 0.1

# The search for clues that share no card.
STEPS_A_BRANCH = 2
STEPS_A_CELL_PACKED = 0.3

# Simplifying one part of a condition.
STEPS_A_PART = 2

# Starting the SAT solver, adding clauses to it, and its own work.
STEPS_A_CELL_TO_START = 0.8
STEPS_A_CELL_TO_ASK = 0.15
STEPS_A_CLAUSE = 2
STEPS_A_LITERAL = 0.4
STEPS_A_PROPAGATION = 0.1
STEPS_A_CONFLICT_A_CELL = 0.007

# Looking over the stored models of the backbone.
STEPS_A_WITNESS = 0.6
STEPS_A_HOLDER_REACHED = 0.7

# One matching, with the settling of the grid that comes before it.
STEPS_A_CARD_MATCHED = 1.2
STEPS_A_HOLDER_MATCHED = 5

# Weighing one way to split a proof into cases.
STEPS_A_SPLIT = 5

# One layer of an exact count, besides its states.
STEPS_A_LAYER = 100

# One pair of states in an exact count of a query.
STEPS_A_PAIR = 0.1
