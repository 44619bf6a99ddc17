from itertools import combinations, product
from random import Random

import numpy as np
import pytest

from cluesat import Notebook
from cluesat.counting.counter import deals_to_draw
from cluesat.strategy import scores
from cluesat.strategy.scores import all_suggestions, asking_weights, outcomes
from tests import twins
from tests.games import named, notes, small_game
from tests.scale import seeds


@pytest.mark.parametrize("dense", [0, 2**21])
def test_scores_equal_playing_each_suggestion_out(dense, monkeypatch):
    monkeypatch.setattr(scores, "LARGEST_DENSE_TALLY", dense)
    for seed in seeds(200, at_least=30):
        game = small_game(seed)
        view, table = Notebook(game).view, game.table
        deals = deals_to_draw(view).sample(40, Random(seed))
        weights, suggestions = asking_weights(deals, table, "A", game.events, 0.3), all_suggestions(table)
        questions = (
            combinations(table.deck.cards, table.questions) if table.questions else product(*table.deck.categories)
        )
        expected = [twins.naive_bits_left(named(deals, table), weights, table, "A", cards) for cards in questions]
        assert scores.doubt_left(deals, weights, view.layout, "A") == pytest.approx(expected, abs=1e-9)
        assert outcomes(deals, weights, view.layout, "A", suggestions).bits_left() == pytest.approx(expected, abs=1e-9)


def test_a_deal_counts_for_less_each_time_an_opponent_named_their_own_card():
    notebook = notes("Bob asks Green, Rope, Hall", "Bob asks Green, Wrench, Hall", "Ann asks Plum, Rope, Hall")
    table = notebook.game.table
    deals = deals_to_draw(notebook.view).sample(50, Random(1))
    expected = np.array([0.3 ** (2 * (w["Green"] == "Bob") + (w["Wrench"] == "Bob")) for w in named(deals, table)])
    assert asking_weights(deals, table, "Ann", notebook.events, 0.3) == pytest.approx(expected / expected.sum())
