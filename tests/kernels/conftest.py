import pytest

from cluesat.experiments.match import Match


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    monkeypatch.setattr("cluesat.display.documents._plots", lambda results: [])


@pytest.fixture
def by_python(monkeypatch):
    """The numbers of the games that the Python engine plays from now on."""
    games, play = [], Match.record_of
    monkeypatch.setattr(Match, "record_of", lambda self, game: games.append(game) or play(self, game))
    return games
