import signal
import sys
import time
from subprocess import PIPE, Popen

import pytest

from cluesat import Contradiction, InputError, Notebook, RuleSet
from cluesat.deduction.cnf import ENCODINGS, NATIVE
from cluesat.deduction.solver import WITH_NATIVE, installed_solvers
from tests import twins
from tests.games import ROOT, large_deck, marks, simulated, small_game
from tests.scale import is_whole, seeds


@pytest.fixture(scope="module")
def positions():
    """Small games with the marks of brute force, and whole ones with those of the usual solver."""
    small = [small_game(seed) for seed in seeds(10)]
    whole = [simulated(6, players=6).seen_by("P1"), simulated(2).seen_by(None)]
    known = [(game, twins.agreed_marks(game, twins.fitting_deals(game))) for game in small]
    return known + [(game, marks(Notebook(game))) for game in whole]


@pytest.mark.parametrize("solver", installed_solvers()[:: 1 if is_whole() else 4])
def test_every_solver_and_encoding_gives_the_same_marks(positions, solver):
    for encoding in ENCODINGS if solver in WITH_NATIVE else set(ENCODINGS) - {NATIVE}:
        notebooks = [Notebook(game, f"perfect(solver={solver},encoding={encoding})") for game, _ in positions]
        assert [marks(notebook) for notebook in notebooks] == [known for _, known in positions], encoding
        assert notebooks[0].rules.sat == (solver, encoding)
        assert any(mark.rule == "search" for notebook in notebooks for mark in notebook.marks)


@pytest.mark.parametrize("solver", installed_solvers())
def test_every_solver_gives_way_on_a_pigeonhole(solver):
    """Ten cards can be only in three hands of three."""
    sizes = {"A": 3, "B": 3, "C": 3, "D": 18}
    notebook = Notebook.new(sizes, edition=large_deck((10, 10, 10)), level=RuleSet(solver=solver))
    crowded = [*notebook.deck.suspects[:5], *notebook.deck.weapons[:5]]
    for card in crowded[:9]:
        notebook.record(f"D lacks {card}")
        notebook.record(f"envelope lacks {card}")
    assert notebook[crowded[9], "A"].value == "no"
    notebook.record(f"D lacks {crowded[9]}")
    with pytest.raises(Contradiction):
        notebook.record(f"envelope lacks {crowded[9]}")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("perfect(solver=kissat404)", "is not incremental"),
        ("perfect(solver=Kissat)", "is not incremental"),
        ("perfect(solver=lingeling)", "cannot be stopped"),
        ("perfect(solver=cadical159)", "Did you mean cadical1"),
        ("perfect(encoding=totaliser)", "Did you mean totalizer"),
        ("perfect(encoding=pairwise)", "counts only to one"),
        ("perfect(solver=glucose4,encoding=native)", "count natively"),
        ("clauses(solver=glucose4)", "for the rule search"),
    ],
)
def test_a_solver_or_encoding_that_cannot_work_is_refused_with_the_reason(spec, cause):
    with pytest.raises(InputError, match=cause):
        RuleSet(spec)


def test_any_of_python_sats_names_gives_the_usual_one():
    assert str(RuleSet("perfect(encoding=Totalizer,solver=cd19)")) == "perfect(solver=cadical195,encoding=totalizer)"


INTERRUPTED = """
import signal, sys
from itertools import combinations
from cluesat.deduction.layout import layout_of
from cluesat.deduction.solver import Solver, sat_of
from cluesat.model.limits import Budget
from tests.games import notes

signal.signal(signal.SIGINT, signal.default_int_handler)
solver = Solver(layout_of(notes().game.table), Budget(1e9), sat_of(sys.argv[1], None))
pigeons = [[5000 + 20 * pigeon + hole for hole in range(14)] for pigeon in range(15)]
clashes = [[-one[hole], -other[hole]] for one, other in combinations(pigeons, 2) for hole in range(14)]
solver._solver.append_formula(pigeons + clashes)
try:
    print("solving", flush=True)
    while True:
        solver.deal_with([], 5000, Budget(1e12))
except KeyboardInterrupt:
    print("blocked" if signal.SIGINT in signal.pthread_sigmask(signal.SIG_BLOCK, []) else "interrupted")
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
@pytest.mark.parametrize("solver", [name for name in installed_solvers() if name.startswith(("minicard", "cadical"))])
def test_ctrl_c_in_the_solver_is_a_keyboard_interrupt(solver):
    with Popen([sys.executable, "-c", INTERRUPTED, solver], cwd=ROOT, stdout=PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "solving\n"
            time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[0] == "interrupted\n"
        finally:
            process.kill()
