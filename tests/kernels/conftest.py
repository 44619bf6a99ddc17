import pytest

from cluesat.experiments.worker import GameRunner


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    monkeypatch.setattr("cluesat.display.documents._plots", lambda results: [])


@pytest.fixture
def by_python(monkeypatch):
    """Return a list that collects the numbers of the games that the Python engine plays from now on."""
    games, play = [], GameRunner.record_of
    monkeypatch.setattr(GameRunner, "record_of", lambda self, game: games.append(game) or play(self, game))
    return games
