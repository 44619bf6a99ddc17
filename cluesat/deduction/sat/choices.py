"""The SAT solvers and the encodings of cardinality that `search` can use. Every pair gives the same marks."""

from functools import cache
from typing import NamedTuple

from pysat.solvers import SolverNames

from cluesat.errors import InputError
from cluesat.model.words import key, listed
from cluesat.notation.names import Lexicon

NATIVE = "native"
ENCODINGS = (NATIVE, "seqcounter", "sortnetwrk", "cardnetwrk", "totalizer", "mtotalizer", "kmtotalizer")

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
    solver: str
    encoding: str


USUAL_SAT = Sat("minicard", NATIVE)


def sat_of(solver: str | None, encoding: str | None) -> Sat:
    """From the usual names of those that were chosen."""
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
    """By any of python-sat's names for it."""
    for name, reason in _UNFIT_SOLVERS.items():
        if key(typed) in (name, *getattr(SolverNames, name, ())):
            raise InputError(f"the solver {name} {reason}. Choose {listed(installed_solvers(), 'or')}")
    return _solvers().find(typed)


def find_encoding(typed: str) -> str:
    if key(typed) in _UNFIT_ENCODINGS:
        raise InputError(
            f"the encoding {key(typed)} counts only to one, and hands hold more. Choose {listed(ENCODINGS, 'or')}"
        )
    return Lexicon("encoding", ENCODINGS).find(typed)


@cache
def _solvers() -> Lexicon:
    names = installed_solvers()
    return Lexicon("solver", names, {other: name for name in names for other in getattr(SolverNames, name)})
