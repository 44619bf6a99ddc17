from collections import defaultdict
from itertools import product
from math import log2

import numpy as np
import pytest

from cluesat import Notebook
from cluesat.counting.enumeration import enumerate_deals
from cluesat.deduction.notebook import engine_of
from cluesat.strategy import scores
from cluesat.strategy.scores import all_suggestions, asking_weights, outcomes
from tests import twins
from tests.games import POSITIONS, notes, position, small_game


def named(deals, table):
    return [{card: table.places[place] for card, place in zip(table.deck.cards, deal, strict=True)} for deal in deals]


def test_cp_sat_lists_exactly_the_fitting_deals_when_it_finishes():
    finished = 0
    for seed in range(80):
        game = small_game(seed)
        sample, truth = enumerate_deals(engine_of(Notebook(game)).grid, 120, seed), twins.fitting_deals(game)
        assert len(np.unique(sample.deals, axis=0)) == len(sample.deals) == min(120, len(truth))
        assert all(where in truth for where in named(sample.deals, game.table))
        assert sample.complete == (len(truth) < 120)
        finished += sample.complete
    assert 20 < finished < 80


@pytest.mark.parametrize("name", ["4-players-turn-4", "6-players-turn-8", "30-cards-pigeonhole"])
def test_an_unfinished_sample_is_well_spread(name):
    expect, notebook = next(case["expect"] for case in POSITIONS if case["name"] == name), position(name)
    deals = enumerate_deals(engine_of(notebook).grid, 120, 1).deals
    shares = (deals[:, :, None] == np.arange(len(notebook.places))).mean(axis=0)
    truth = [[count / expect["deals"] for count in expect["deals_with"][card]] for card in notebook.deck.cards]
    assert np.abs(shares - truth).max() < 0.25


def naive_bits_left(deals, weights, table, asker, trio):
    joint = defaultdict(lambda: defaultdict(float))
    for where, weight in zip(deals, weights, strict=True):
        options = [held for p in table.after(asker) if (held := [(p, card) for card in trio if where[card] == p])]
        ways = list(product(*(options[:1] if table.answering == "first" else options)))
        for way in ways:
            joint[way][tuple(card for card in where if where[card] == "envelope")] += weight / len(ways)
    return -sum(p * log2(p / sum(row.values())) for row in joint.values() for p in row.values())


@pytest.mark.parametrize("dense", [0, 2**21])
def test_scores_equal_playing_each_suggestion_out(dense, monkeypatch):
    monkeypatch.setattr(scores, "LARGEST_DENSE_TALLY", dense)
    for seed in range(30):
        game = small_game(seed)
        engine, table = engine_of(Notebook(game)), game.table
        deals = enumerate_deals(engine.grid, 40, seed).deals
        weights, suggestions = asking_weights(deals, table, "A", game.events), all_suggestions(table.deck)
        expected = [
            naive_bits_left(named(deals, table), weights, table, "A", t) for t in product(*table.deck.categories)
        ]
        assert outcomes(deals, weights, engine.layout, "A", suggestions).bits_left() == pytest.approx(
            expected, abs=1e-9
        )


def test_a_deal_counts_for_less_each_time_an_opponent_named_their_own_card():
    notebook = notes("Bob asks Green, Rope, Hall", "Bob asks Green, Wrench, Hall", "Ann asks Plum, Rope, Hall")
    table = notebook.game.table
    deals = enumerate_deals(engine_of(notebook).grid, 50, 1).deals
    expected = np.array([0.3 ** (2 * (w["Green"] == "Bob") + (w["Wrench"] == "Bob")) for w in named(deals, table)])
    assert asking_weights(deals, table, "Ann", notebook.events) == pytest.approx(expected / expected.sum())
