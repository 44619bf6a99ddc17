import sys

import pytest

PLAYERS = """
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
    """A user's folder, with `mine.py` in it."""
    (tmp_path / "mine.py").write_text(PLAYERS)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.fixture
def impatient(monkeypatch):
    """For an address at which no scheduler will answer."""
    monkeypatch.setattr("cluesat.experiments.pools.CONNECT_SECONDS", 0.2)


@pytest.fixture(autouse=True)
def no_plots(request, monkeypatch):
    """Drawing is slow, and few tests look at it."""
    if "plots" not in request.node.name:
        monkeypatch.setattr("cluesat.display.documents._plots", lambda results: [])
