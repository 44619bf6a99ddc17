"""Every public call has an example in its docstring, and every such example runs."""

import doctest
import inspect
import shutil

import pytest

import cluesat
from tests.games import ROOT

NEEDING_EXTRAS = {"explore", "pettingzoo_env", "plot", "practice"}
NAMES = [pytest.param(name, marks=pytest.mark.slow) if name in NEEDING_EXTRAS else name for name in cluesat.__all__]


@pytest.mark.parametrize("name", NAMES)
def test_the_examples_run(name, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    public = getattr(cluesat, name)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    if inspect.isfunction(public) or inspect.isclass(public):
        for test in doctest.DocTestFinder().find(public, name, globs={"cluesat": cluesat}):
            runner.run(test)
    assert runner.failures == 0
    assert runner.tries or not inspect.isfunction(public)
