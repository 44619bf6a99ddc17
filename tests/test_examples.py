"""The example programs run, the benchmarks import, and what runs passes a type checker."""

import importlib
import re
import subprocess
import sys

import pytest

from tests.games import ROOT
from tests.typed_calls import calls

BENCHMARKS = sorted(path.relative_to(ROOT) for path in (ROOT / "benchmarks").rglob("[!_]*.py"))


def printed_by(name):
    return subprocess.run([sys.executable, ROOT / "examples" / name], capture_output=True, text=True, check=True).stdout


def test_the_store_keeps_a_game_and_nothing_of_an_edit_that_is_refused():
    assert printed_by("game_store.py").splitlines() == [
        "Refused, as events [1, 2] cannot both be true",
        "Event 2 is still: Bob has Green",
        "Can Cat have Green or Rope? False",
    ]


@pytest.mark.slow
def test_the_learner_beats_random_play():
    at_random, learnt = map(int, re.search(r"(\d+) at random, and (\d+)", printed_by("learner.py")).groups())
    assert at_random < 5
    assert learnt > 80


def test_the_calls_that_mypy_checks_also_run(tmp_path):
    assert len(calls(tmp_path)) == 4


@pytest.mark.slow
@pytest.mark.parametrize("path", BENCHMARKS, ids=str)
def test_a_benchmark_finds_all_that_it_imports(path):
    importlib.import_module(".".join(path.with_suffix("").parts))
