import numpy as np
import pytest

from cluesat import ClueError, Notebook
from tests import twins
from tests.games import POSITIONS, named, position, small_game
from tests.scale import scaled, seeds

enumeration = pytest.importorskip("cluesat.counting.cpsat")
enumerate_deals = enumeration.enumerate_deals


def test_cp_sat_lists_exactly_the_fitting_deals_when_it_finishes():
    finished = 0
    for seed in seeds(80):
        game = small_game(seed)
        sample, truth = enumerate_deals(Notebook(game).view, 120, seed), twins.fitting_deals(game)
        assert len(np.unique(sample.deals, axis=0)) == len(sample.deals) == min(120, len(truth))
        assert all(where in truth for where in named(sample.deals, game.table))
        assert sample.complete == (len(truth) < 120)
        finished += sample.complete
    assert scaled(20) < finished < scaled(80)


@pytest.mark.parametrize("name", ["4-players-turn-4", "6-players-turn-8", "30-cards-pigeonhole"])
def test_an_unfinished_sample_is_well_spread(name):
    expect, notebook = next(case["expect"] for case in POSITIONS if case["name"] == name), position(name)
    deals = enumerate_deals(notebook.view, 120, 1).deals
    shares = (deals[:, :, None] == np.arange(len(notebook.places))).mean(axis=0)
    truth = [[count / expect["deals"] for count in expect["deals_with"][card]] for card in notebook.deck.cards]
    assert np.abs(shares - truth).max() < 0.25


def test_a_setting_that_cp_sat_does_not_know_is_not_passed_over(monkeypatch):
    monkeypatch.setattr(enumeration, "PARAMETERS", f"no_such_setting: 1 {enumeration.PARAMETERS}")
    with pytest.raises(ClueError, match="lacks a setting"):
        enumerate_deals(position("4-players-turn-4").view, 120, 1)
