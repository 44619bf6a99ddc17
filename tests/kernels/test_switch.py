"""When the kernels are loaded, and what happens where they cannot be."""

import os
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

import cluesat
from cluesat import extras
from cluesat.experiments.fast import Slower
from cluesat.kernels import switch
from tests.games import ROOT


class Enough(Exception):
    pass


def start_of_a_run(player, games):
    """Only as far as its first game."""

    def stop(done, total):
        raise Enough

    with pytest.raises(Enough):
        cluesat.bench(player, games=games, jobs=1, progress=stop)


@pytest.fixture
def no_numba(monkeypatch):
    monkeypatch.setenv(switch.SETTING, "auto")
    monkeypatch.setattr(extras, "find_spec", lambda name: None if name == "numba" else find_spec(name))
    monkeypatch.setitem(sys.modules, "numba", None)


def test_a_small_run_does_not_load_numba():
    program = "import sys, cluesat; cluesat.bench(games=2, jobs=1); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], env=os.environ | {switch.SETTING: ""}).returncode == 0


def test_a_long_run_loads_the_kernels_and_then_a_small_one_uses_them(use_kernels, by_python):
    use_kernels("auto")
    cluesat.bench("clauses", games=2, jobs=1)
    assert by_python == [1, 2]
    start_of_a_run("clauses", 999)
    assert by_python == [1, 2, 1]
    start_of_a_run(["clauses", "perfect"], 500)
    cluesat.bench("basic", games=2, jobs=1)
    assert by_python == [1, 2, 1]


def test_a_games_seconds_leave_out_the_wait_for_the_compiler(monkeypatch):
    pytest.importorskip("numba")
    from cluesat.kernels import compiling, switch

    ticks = iter([1.0, 8.0, 10.0])
    monkeypatch.setattr(switch, "_stopped", switch._Stopped())
    monkeypatch.setattr("time.thread_time", lambda: next(ticks))
    double = compiling.kernel(eval("lambda number: 2 * number"))
    assert (double(1), double(2), switch.playing_time()) == (2, 4, 3.0)


def test_never_means_never(use_kernels, by_python):
    use_kernels("never")
    start_of_a_run("clauses", 100_000)
    assert by_python == [1]


def test_without_numba_only_a_long_run_says_what_it_would_gain_and_only_once(no_numba, recwarn):
    start_of_a_run("clauses", 1000)
    assert not recwarn
    start_of_a_run(["basic", "clauses"], 1_000_000)
    (warning,) = recwarn
    assert (warning.category, warning.filename) == (Slower, __file__)
    assert "much shorter" in str(warning.message)
    assert 'pip install ".[fast]"' in str(warning.message)


def test_a_numba_that_will_not_load_leaves_the_games_to_python(use_kernels, by_python, monkeypatch):
    def refusing(name):
        raise ImportError("Numba needs an older NumPy")

    use_kernels("auto")
    monkeypatch.setattr(switch, "import_module", refusing)
    start_of_a_run("clauses", 100_000)
    assert by_python == [1]


@pytest.mark.parametrize(("setting", "cause"), [("always", "pip install numba"), ("yes", "auto, always or never")])
def test_a_setting_that_cannot_be_met_is_refused_before_any_game(setting, cause, no_numba, cli, monkeypatch):
    monkeypatch.setenv(switch.SETTING, setting)
    ran = cli("bench", "--levels", "basic", "--games", 1, "--jobs", 1)
    assert (ran.status, cause in ran.err) == (2, True)


@pytest.mark.slow
def test_a_thousand_games_compile_once_and_say_so_even_with_nowhere_to_keep_the_code(tmp_path):
    pytest.importorskip("numba")
    shutil.copytree(ROOT / "cluesat", tmp_path / "cluesat", ignore=shutil.ignore_patterns("__pycache__"))
    command = [sys.executable, "-m", "cluesat", "bench", "--levels", "perfect", "--games", "1000", "--jobs", "2"]
    # A file in the way stops even root, whom permissions do not.
    (tmp_path / "home").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))

    def says_compiling(*more):
        environment = os.environ | nowhere | {switch.SETTING: ""}
        done = subprocess.run(
            [*command, *more], cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        assert "21." in done.stdout
        return done.stderr.count("Compiling")

    assert [says_compiling(), says_compiling()] == [1, 0]
    shutil.rmtree(tmp_path / "cluesat/kernels/__pycache__")
    (tmp_path / "cluesat/kernels/__pycache__").touch()
    assert says_compiling("--jobs", "1") == 1


def test_ctrl_c_in_a_destructor_is_not_lost_while_compiling():
    pytest.importorskip("numba")
    from cluesat.kernels.compiling import no_interrupt_lost

    class Doomed:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), no_interrupt_lost():
            Doomed()
            for _ in range(1000):
                time.sleep(0.01)
    finally:
        signal.signal(signal.SIGINT, before)
