"""One incremental SAT solver from PySAT, kept up to date with a grid.

A grid only gains facts, so its clauses are added as they come and learned clauses stay valid. Each question is a call
under assumptions, with a limit on conflicts. The solver's propagations and conflicts are charged to a `Budget`.
Every choice of solver and of cardinality encoding gives the same marks.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

import pysat.solvers
from pysat.solvers import Minicard, SolverNames, pysolvers

from cluesat.deduction.cnf import (
    ENCODINGS,
    NATIVE,
    at_most_constraints,
    counting_clauses,
    last_variable,
    literals_of,
    negated,
    true_cells,
    variables,
)
from cluesat.deduction.facts import Condition
from cluesat.deduction.grid import Grid
from cluesat.deduction.layout import Layout
from cluesat.errors import InputError
from cluesat.model.cards import members
from cluesat.model.limits import (
    STEPS_A_CELL_TO_ASK,
    STEPS_A_CELL_TO_START,
    STEPS_A_CLAUSE,
    STEPS_A_CONFLICT_A_CELL,
    STEPS_A_LITERAL,
    STEPS_A_PROPAGATION,
    Budget,
)
from cluesat.model.words import key, listed
from cluesat.notation.names import Lexicon

# Choosing a solver and an encoding

WITH_NATIVE = ("minicard", "gluecard3", "gluecard4")
SOLVERS = (
    *WITH_NATIVE,
    *("cadical153", "cadical195", "cadical300", "glucose3", "glucose4", "glucose42"),
    *("maplechrono", "maplecm", "maplesat", "mergesat3", "minisat22"),
)

_NO_BUDGET = "cannot be stopped after so many conflicts, as each proof must be, to keep to its budget"
_UNFIT_SOLVERS = {
    "kissat404": "is not incremental: it answers once, and a notebook asks again at each event",
    "lingeling": _NO_BUDGET,
    "cadical103": _NO_BUDGET,
    "cryptosat": "is not part of python-sat, and does not count the work that it does",
}
_UNFIT_ENCODINGS = ("pairwise", "bitwise", "ladder")


class Sat(NamedTuple):
    """A choice of SAT solver and of cardinality encoding, by PySAT's names."""

    solver: str
    encoding: str


USUAL_SAT = Sat("minicard", NATIVE)


def sat_of(solver: str | None, encoding: str | None) -> Sat:
    """Complete a choice of solver and encoding with the defaults, and refuse a pair that cannot work."""
    solver = solver or USUAL_SAT.solver
    encoding = encoding or (NATIVE if solver in WITH_NATIVE else "seqcounter")
    if encoding == NATIVE and solver not in WITH_NATIVE:
        raise InputError(
            f"only {listed(WITH_NATIVE)} count natively. For {solver}, choose {listed(ENCODINGS[1:], 'or')}"
        )
    return Sat(solver, encoding)


def installed_solvers() -> tuple[str, ...]:
    return tuple(name for name in SOLVERS if hasattr(SolverNames, name))


def find_solver(typed: str) -> str:
    """Return the usual name of a solver, given any of PySAT's names for it."""
    for name, reason in _UNFIT_SOLVERS.items():
        if key(typed) in (name, *getattr(SolverNames, name, ())):
            raise InputError(f"the solver {name} {reason}. Choose {listed(installed_solvers(), 'or')}")
    return _solvers().find(typed)


def find_encoding(typed: str) -> str:
    """Return the usual name of a cardinality encoding."""
    if key(typed) in _UNFIT_ENCODINGS:
        raise InputError(
            f"the encoding {key(typed)} counts only to one, and hands hold more. Choose {listed(ENCODINGS, 'or')}"
        )
    return Lexicon("encoding", ENCODINGS).find(typed)


@cache
def _solvers() -> Lexicon:
    names = installed_solvers()
    return Lexicon("solver", names, {other: name for name in names for other in getattr(SolverNames, name)})


# Running the solver


class _Minicard(Minicard):  # type: ignore[misc]
    """Minicard, freed without running any Python, where a Ctrl-C would be printed as a traceback and then lost."""

    _free: Callable[[], object] = tuple
    __del__ = property(attrgetter("_free"))

    def __init__(self) -> None:
        super().__init__()
        self._free = partial(pysolvers.minicard_del, self.minicard)
        # Each of these methods only passes its arguments on, and to skip that saves a tenth of a call's cost.
        self.add_atmost = partial(pysolvers.minicard_add_am, self.minicard)
        self.add_clause = partial(pysolvers.minicard_add_cl, self.minicard)
        self.set_phases = partial(pysolvers.minicard_setphases, self.minicard)
        self.conf_budget = partial(pysolvers.minicard_cbudget, self.minicard)
        self.accum_stats = partial(pysolvers.minicard_acc_stats, self.minicard)
        self.get_model = partial(pysolvers.minicard_model, self.minicard)

    def append_formula(self, clauses: Iterable[Sequence[int]]) -> None:
        for clause in clauses:
            self.add_clause(clause)

    def solve_limited(self, assumptions: list[int], expect_interrupt: bool) -> bool | None:
        answer: bool | None = pysolvers.minicard_solve_lim(self.minicard, assumptions, False, expect_interrupt)
        return answer


def _solve_cadical(solver: Any, name: str, assumptions: list[int], expect_interrupt: bool) -> bool | None:
    """Call CaDiCaL as `solve_limited` does, but leave Ctrl-C to Python.

    PySAT ignores `expect_interrupt` for CaDiCaL. Its own handler would raise `pysolvers.error` and leave SIGINT
    blocked, so we say that this is not the main thread, and then it installs none.
    """
    if hasattr(solver, "sync_vars"):
        solver.sync_vars()
    status: int = getattr(pysolvers, f"{name}_solve_lim")(solver.cadical, assumptions, False)
    answer = None if status == 0 else status > 0
    solver.status = answer  # `get_model` reads it.
    return answer


def _new_solver(layout: Layout, sat: Sat) -> Any:
    """Return a PySAT solver that has the table's cardinality constraints."""
    solver: Any = _Minicard() if sat.solver == "minicard" else pysat.solvers.Solver(sat.solver)
    if sat.solver.startswith("cadical"):
        solver.solve_limited = partial(_solve_cadical, solver.solver, sat.solver)
    if sat.encoding == NATIVE:
        for literals, most in at_most_constraints(layout):
            solver.add_atmost(literals, most)
    else:
        solver.append_formula(counting_clauses(layout, sat.encoding))
    return solver


class Solver:
    """A solver for the formula of one grid, which may gain facts but never lose any."""

    def __init__(self, layout: Layout, budget: Budget, sat: Sat) -> None:
        budget.spend(STEPS_A_CELL_TO_START * layout.size)
        self._size = layout.size
        self._native = sat.encoding == NATIVE
        self._solver = _new_solver(layout, sat)
        self._last_variable = layout.size if self._native else last_variable(layout, sat.encoding)
        self.idle_variables = 0
        """How many selector variables earlier queries have left behind."""
        self._crosses = 0
        self._clues: set[int] = set()
        self._wide: set[int] = set()
        self._wrong: set[int] = set()
        self._steps_paid = 0.0
        self._steps_a_conflict = STEPS_A_CONFLICT_A_CELL * layout.size
        self._steps_to_ask = STEPS_A_CELL_TO_ASK * layout.size

    def tell(self, grid: Grid) -> None:
        """Add the clauses that the grid has gained. The crosses of a settled grid imply its ticks."""
        if grid.no != self._crosses:
            self._cross_out(grid.no ^ self._crosses)
            self._crosses = grid.no
        if grid.clues and next(reversed(grid.clues)) not in self._clues:
            self._add(grid.clues, self._clues, +1, grid.budget)
        if grid.wide:  # One that has become a clue may stand among the old clues, where it would be missed.
            self._add(grid.wide, self._wide, +1, grid.budget)
        if grid.wrong and next(reversed(grid.wrong)) not in self._wrong:
            self._add(grid.wrong, self._wrong, -1, grid.budget)

    def _cross_out(self, cells: int) -> None:
        if self._native:
            self._solver.add_atmost(variables(cells), 0)
        else:
            self._solver.append_formula([literal] for literal in negated(cells))

    def _add(self, clauses: dict[int, int], told: set[int], sign: int, budget: Budget) -> None:
        """Add the clauses that are not yet in `told`. They are always the last ones."""
        newest_first = []
        for cells in reversed(clauses):
            if cells in told:
                break
            newest_first.append(cells)
        for cells in reversed(newest_first):
            literals = [sign * (cell + 1) for cell in members(cells)]
            budget.spend(STEPS_A_CLAUSE + STEPS_A_LITERAL * len(literals))
            told.add(cells)
            self._solver.add_clause(literals)

    def lean_toward(self, cells: int) -> None:
        """Set the phases of these cells, so that the solver tries them true first."""
        self._solver.set_phases(variables(cells))

    def conflicts_within(self, budget: Budget) -> int:
        """Estimate how many conflicts the budget can pay for, since a call cannot be stopped when it runs out."""
        conflicts = self._solver.accum_stats()["conflicts"]
        return int(max(0, budget.left) * conflicts / (self._steps_paid + 1))

    @contextmanager
    def supposing(self, condition: Condition, budget: Budget) -> Iterator[list[int]]:
        """Yield the assumptions under which a model meets a condition.

        Each part of the condition gets a selector variable that implies it. Afterwards every selector is made false,
        which satisfies its clauses for good.
        """
        first = self._last_variable + 1
        try:
            yield self._literals(condition, budget) if condition.needs_all else [self._variable_for(condition, budget)]
        finally:
            for variable in range(first, self._last_variable + 1):
                self._solver.add_clause([-variable])

    def _literals(self, condition: Condition, budget: Budget) -> list[int]:
        return literals_of(condition) + [self._variable_for(part, budget) for part in condition.parts]

    def _variable_for(self, condition: Condition, budget: Budget) -> int:
        """Return a new selector variable that implies the condition."""
        literals = self._literals(condition, budget)
        budget.spend(STEPS_A_CLAUSE * len(literals))
        self._last_variable = variable = self._last_variable + 1
        self.idle_variables += 1
        for clause in [[literal] for literal in literals] if condition.needs_all else [literals]:
            self._solver.add_clause([-variable, *clause])
        return variable

    def deal_with(self, assumptions: list[int], conflicts: int, budget: Budget) -> int | None:
        """Return a model under the assumptions as a deal, 0 if there is none, or None at the limit on conflicts."""
        self._solver.conf_budget(conflicts)
        answer = self._solver.solve_limited(assumptions, expect_interrupt=True)
        work = self._solver.accum_stats()
        steps = STEPS_A_PROPAGATION * work["propagations"] + self._steps_a_conflict * work["conflicts"]
        budget.spend(steps - self._steps_paid + self._steps_to_ask)
        self._steps_paid = steps
        if answer is True:
            return true_cells(self._solver.get_model()[: self._size])
        return 0 if answer is False else None
