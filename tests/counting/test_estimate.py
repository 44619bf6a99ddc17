from collections import Counter
from itertools import product
from math import factorial, prod
from random import Random

import numpy as np
import pytest

import cluesat
from cluesat import Notebook
from cluesat.counting import counter as count
from cluesat.counting import guide
from cluesat.counting.estimate import Estimate
from tests import twins
from tests.games import FRIDAY, ROOT, large_deck, position, simulated, small_game
from tests.scale import scaled, seeds

FAULTS = ROOT / "tests/data/faults"
FEW_STEPS = 6_000


@pytest.fixture
def estimating(monkeypatch):
    monkeypatch.setattr(count, "LAYER_STEPS", 0)
    monkeypatch.setattr(count, "ESTIMATE_STEPS", FEW_STEPS)


def deals_of_an_opening(notebook):
    hands = notebook.game.table.sizes
    return prod(map(len, notebook.deck.categories)) * factorial(sum(hands)) // prod(map(factorial, hands))


@pytest.mark.slow
def test_its_margins_cover_the_closed_form_and_it_errs_both_ways(estimating):
    tally = Counter()
    openings = Random(1).sample(list(product(range(4, 9), range(4, 9), range(6, 12), range(4, 11))), 110)
    for *sizes, players in openings:
        notebook = Notebook.new([f"P{n}" for n in range(players)], edition=large_deck(sizes), hands="in order")
        odds, truth = cluesat.odds(notebook), deals_of_an_opening(notebook)
        assert not odds.exact
        assert odds.deals_error < 0.3
        table = notebook.game.table
        worst = max(
            abs(odds[card, player] - (1 - 1 / len(cards)) * size / sum(table.sizes))
            for cards in notebook.deck.categories
            for card, (player, size) in product(cards, zip(table.players, table.sizes, strict=True))
        )
        tally["count"] += abs(truth / odds.deals - 1) <= odds.deals_error
        tally["cells"] += worst <= odds.error
        tally["envelopes"] += max(abs(p - 1 / prod(sizes)) for _, p in odds.envelopes) <= odds.envelopes_error
        tally["low"] += odds.deals < truth
    assert min(tally["count"], tally["cells"], tally["envelopes"]) >= 0.9 * len(openings)
    assert 0.3 < tally["low"] / len(openings) < 0.7


def test_its_margins_cover_the_exact_odds_in_the_midst_of_games():
    tally = Counter()
    for seed in seeds(50):
        history = simulated(seed, 4 + seed % 3, "basic")
        notebook = Notebook(history.seen_by([None, "P1"][seed % 2])).at(min(3 + seed % 9, len(history.events) // 2))
        truth, guess = cluesat.odds(notebook), Estimate(notebook.view, FEW_STEPS)
        shares, margin = guess.envelopes
        true_shares = {notebook.deck.mask(cards): p for cards, p in truth.envelopes}
        assert shares.keys() == true_shares.keys()
        assert guess.error < 0.2
        tally["count"] += abs(truth.deals / guess.count - 1) <= guess.count_error
        tally["cells"] += np.abs(guess.chances - truth.fitting.chances).max() <= guess.error
        tally["envelopes"] += max(abs(shares[cards] - p) for cards, p in true_shares.items()) <= margin
    assert min(tally.values()) >= scaled(45)


@pytest.mark.parametrize("most_states", [6_000, 5])
def test_at_any_table_it_lists_the_possible_envelopes_and_draws_fitting_deals(estimating, monkeypatch, most_states):
    monkeypatch.setattr(guide, "MOST_STATES", most_states)
    estimated = 0
    for seed in seeds(70):
        game = small_game(seed)
        odds, deals = cluesat.odds(Notebook(game)), twins.fitting_deals(game)
        envelopes = {tuple(card for card in game.table.deck.cards if where[card] == "envelope") for where in deals}
        assert {cards for cards, p in odds.envelopes if p > 0} == envelopes
        assert sum(p for _, p in odds.envelopes) == pytest.approx(1)
        assert all(where in deals for where in odds.draw(20))
        assert odds.deals == pytest.approx(len(deals), rel=0.1)
        for card, place in product(game.table.deck.cards, game.table.places):
            share = sum(where[card] == place for where in deals) / len(deals)
            assert odds[card, place] == (share if share in (0, 1) else pytest.approx(share, abs=0.08))
            assert (0 < odds[card, place] < 1) == (0 < share < 1)
        estimated += not odds.exact
    assert estimated >= scaled(51)


def test_a_position_always_gives_the_same_estimate(estimating):
    one, other = (cluesat.odds(position("6-players-turn-4")).to_dict() for _ in range(2))
    assert one == other
    assert min(one["error"], one["deals_error"], one["envelopes_error"]) > 0


@pytest.mark.slow
def test_a_large_opening_is_within_its_margin():
    notebook = cluesat.load(FAULTS / "estimate-outside-margin.clue")
    odds = cluesat.odds(notebook)
    assert abs(deals_of_an_opening(notebook) / odds.deals - 1) <= odds.deals_error < 0.03


@pytest.mark.slow
def test_no_possible_envelope_is_left_out(cli):
    odds = cli("odds", FAULTS / "estimate-omits-envelopes.clue", "--json").json
    assert (odds["exact"], len(odds["envelopes"])) == (False, 743)
    assert 0 < odds["envelopes_error"] < 0.01


@pytest.mark.slow
def test_a_hundred_wrong_accusations_rule_out_their_envelopes_and_no_more():
    notebook = cluesat.load(FAULTS / "odds-no-finish-100-wrong.clue")
    odds = cluesat.odds(notebook)
    left = set(product(*notebook.deck.categories)) - {event.cards for event in notebook.events}
    assert {cards for cards, _ in odds.envelopes} == left
    assert odds.deals == pytest.approx(deals_of_an_opening(notebook) * len(left) / 9702, rel=odds.deals_error)


@pytest.mark.slow
def test_ten_piles_and_unknown_hands_are_estimated():
    notebook = cluesat.load(FAULTS / "odds-no-finish-10-piles-40-turns.clue")
    odds = cluesat.odds(notebook)
    assert odds.error < 0.03
    assert all(twins.true_of(event, deal) for deal in odds.draw(50) for event in notebook.events)


def test_envelopes_that_are_too_many_to_count_are_estimated_beside_exact_cells():
    truth = cluesat.odds(cluesat.load(FRIDAY))
    assert truth.envelopes_error == 0
    counter = count.Counter()
    guess = cluesat.Odds(cluesat.load(FRIDAY), counter)
    assert guess.exact
    counter.budget.left = 0
    assert guess.deals == truth.deals
    assert 0 < guess.envelopes_error < 0.02
    assert dict(guess.envelopes) == pytest.approx(dict(truth.envelopes), abs=guess.envelopes_error)


def test_tilted_deals_of_an_estimate_come_with_the_chances_that_the_tilt_gives():
    view = cluesat.load(FRIDAY).view
    every = count.deals_to_draw(view).sample(1000, Random(1))
    tilt = np.random.default_rng(1).uniform(0.1, 1, (21, 5))
    weights = tilt[np.arange(21), every].prod(axis=1)
    drawn = Estimate(view, 300_000).tilted(tilt).draw(40_000, Random(1))
    for place in range(5):
        assert (drawn == place).mean(axis=0) == pytest.approx(weights @ (every == place) / weights.sum(), abs=0.03)
