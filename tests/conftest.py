"""This file sets up the quick run and the whole run, and holds the fixtures that several packages' tests share."""

import io
import json
import os
import shutil
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from cluesat.cli.app import run
from cluesat.extras import installed
from cluesat.kernels import switch
from tests import scale
from tests.processes import need_for_browsing

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Each core has a worker already.

NEEDING_EXTRAS = (
    "tests/test_notebooks.py",
    "tests/web",
    "tests/kernels",
    "tests/display/test_browser.py",
    "tests/display/test_plots.py",
    "tests/experiments/test_cluster.py",
    "tests/experiments/test_environment.py",
)
"""Only --all collects these, which import Playwright, Jupyter, matplotlib, Dask, numba or PettingZoo."""


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the slow tests, and each seeded loop in full")


def pytest_configure(config):
    if config.getoption("--all"):
        os.environ[scale.SETTING] = "1"
    settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=scale.scaled(200))
    settings.load_profile("seeded")


def pytest_ignore_collect(collection_path):
    return True if not scale.is_whole() and any(map(collection_path.match, NEEDING_EXTRAS)) else None


def pytest_collection_modifyitems(items):
    if not scale.is_whole():
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Return a function that runs a command line in this process, on a console of 80 columns."""
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("LINES", raising=False)
    monkeypatch.setattr("typer.get_app_dir", lambda name: tmp_path / "settings")

    def call(*arguments, stdin=""):
        monkeypatch.setattr(
            sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode(errors="surrogateescape")), encoding="utf-8")
        )
        return Ran(run([str(argument) for argument in arguments]), *capsys.readouterr())

    return call


USERS_PLAYERS = """
import os
import cluesat
from cluesat.players.standard import Basic

class Mine(Basic):
    def ask(self, seat):
        print("thinking")
        return super().ask(seat)

class Raises(Basic):
    def ask(self, seat):
        if {"Rope", "Hall"} <= set(seat.hand):
            raise KeyError("oops")
        return super().ask(seat)

class Dies(Basic):
    def ask(self, seat):
        os._exit(1)

class Shy(Basic):
    def accuse(self, seat):
        return None

class Mute(cluesat.Player):
    pass

class Stranger:
    def ask(self, seat):
        return []
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Work in a user's folder, which has some players in `mine.py`."""
    (tmp_path / "mine.py").write_text(USERS_PLAYERS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.fixture
def no_plots(monkeypatch):
    """Leave the plots out of reports, since drawing them is slow."""
    monkeypatch.setattr("cluesat.display.documents._plots", lambda results: [])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    """Skip a test that turns out to need OR-Tools, where that is not installed."""
    try:
        return (yield)
    except Exception as error:
        if not installed("smart") and ("needs the smart extra" in str(error) or "named 'ortools'" in str(error)):
            pytest.skip("needs OR-Tools")
        raise


@pytest.fixture(autouse=True)
def kernels_as_at_the_start(monkeypatch):
    """Reset the kernel switch. Loaded kernels stay in use, so one test would otherwise affect the next."""
    monkeypatch.setattr(switch._State, "loaded", False)
    monkeypatch.setattr(switch._State, "setting", None)


@pytest.fixture
def use_kernels(monkeypatch):
    """Return a function that sets the kernels to "always", "never" or "auto".

    Without numba, it skips a test that wants the kernels.
    """

    def use(setting):
        if setting != "never":
            pytest.importorskip("numba")
        monkeypatch.setenv(switch.SETTING, setting)
        switch._State.loaded = False
        switch._State.setting = None

    return use


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    need_for_browsing(path, "no chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
