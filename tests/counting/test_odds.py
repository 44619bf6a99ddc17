import json
from collections import Counter
from itertools import product
from math import factorial, log2
from random import Random

import numpy as np
import pytest

import cluesat
from cluesat import Notebook
from cluesat.counting import exact
from cluesat.counting.counter import deals_to_draw
from tests import twins
from tests.games import FRIDAY, POSITIONS, large_deck, notes, simulated, small_game
from tests.scale import seeds


def envelope_of(where, deck):
    return tuple(card for card in deck.cards if where[card] == "envelope")


@pytest.mark.parametrize("numbers_at_once", [1, 2**23])
def test_counts_equal_brute_force(numbers_at_once, monkeypatch):
    monkeypatch.setattr(exact, "MOST_NUMBERS_AT_ONCE", numbers_at_once)
    for seed in seeds(120):
        game = small_game(seed + numbers_at_once)
        odds, deals, deck = cluesat.odds(Notebook(game, "basic")), twins.fitting_deals(game), game.table.deck
        assert (odds.exact, odds.deals) == (True, len(deals))
        for card, place in product(deck.cards, game.table.places):
            assert odds[card, place] == pytest.approx(sum(w[card] == place for w in deals) / len(deals), abs=1e-12)
        shares = {cards: n / len(deals) for cards, n in Counter(envelope_of(w, deck) for w in deals).items()}
        assert dict(odds.envelopes) == pytest.approx(shares)
        assert [p for _, p in odds.envelopes] == pytest.approx(sorted(shares.values(), reverse=True))


def test_known_positions():
    for case in POSITIONS:
        odds, expect = cluesat.odds(cluesat.loads(json.dumps(case["game"]))), case["expect"]
        assert odds.deals == expect["deals"]
        for card, counts in expect["deals_with"].items():
            assert [odds[card, p] for p in expect["places"]] == pytest.approx([n / odds.deals for n in counts])
            assert sum(p for cards, p in odds.envelopes if card in cards) == pytest.approx(counts[-1] / odds.deals)


def fresh(sizes, players):
    return Notebook.new([f"P{n}" for n in range(players)], edition=large_deck(sizes))


def test_a_fresh_deck_past_2_to_the_63_follows_the_formula():
    odds = cluesat.odds(fresh((13, 14, 16), 5))
    assert odds.deals == 13 * 14 * 16 * factorial(40) // factorial(8) ** 5 > 2**63
    assert odds.exact
    deals = odds.draw(2000)
    assert all(sorted(Counter(deal.values()).values()) == [3, 8, 8, 8, 8, 8] for deal in deals)
    for card in ("s0", "r15"):
        assert sum(deal[card] == "P4" for deal in deals) / 2000 == pytest.approx(odds[card, "P4"], abs=0.03)


def test_drawn_deals_are_uniform():
    tested = 0
    for seed in range(40):
        game = small_game(seed)
        deals = {frozenset(where.items()) for where in twins.fitting_deals(game)}
        if 20 <= len(deals) <= 150:
            drawn = Counter(frozenset(d.items()) for d in cluesat.odds(Notebook(game)).draw(40 * len(deals), seed))
            assert set(drawn) == deals
            chi_square, freedom = sum((n - 40) ** 2 / 40 for n in drawn.values()), len(deals) - 1
            assert abs(chi_square - freedom) < 4 * (2 * freedom) ** 0.5
            tested += 1
    assert tested > 5


def test_the_two_counters_agree_where_cp_sat_finishes():
    from cluesat.counting.cpsat import enumerate_deals

    compared = 0
    for seed in range(8):
        notebook = Notebook(simulated(seed, 3 + seed % 4).seen_by("P1"))
        for turn in range(notebook.turn - 8, notebook.turn):
            view = notebook.at(turn).view
            if (listed := enumerate_deals(view, 120, seed)).complete:
                assert sorted(deals_to_draw(view).sample(120, Random(0)).tolist()) == sorted(listed.deals.tolist())
                compared += 1
    assert compared > 10


def test_states_wider_than_a_machine_word_count_exactly():
    notebook = fresh((5, 5, 5), 2)
    wrong = Random(1).sample(list(product(*notebook.deck.categories)), 70)
    for trio in wrong:
        notebook.record(cluesat.Accusation("P0", trio, False))
    odds = cluesat.odds(notebook)
    assert (odds.exact, odds.deals) == (True, (125 - 70) * factorial(12) // factorial(6) ** 2)


def test_advice_is_exact_on_few_deals_and_repeats_with_its_seed():
    notebook = cluesat.load(FRIDAY)
    advice, odds = cluesat.suggest(notebook, top=324), cluesat.odds(notebook)
    assert advice.exact
    assert advice.bits_now == pytest.approx(-sum(p * log2(p) for _, p in odds.envelopes))
    left = np.array([question.bits_left for question in advice.suggestions])
    assert (np.diff(left) > -1e-8).all()
    assert left[-1] == pytest.approx(advice.bits_now)
    assert cluesat.suggest(notes(), "library", seed=3) == cluesat.suggest(notes(), "Library", seed=3)
    assert {question.cards[2] for question in cluesat.suggest(notes(), "library").suggestions} == {"Library"}


@pytest.mark.parametrize("answering", ["first", "everyone"])
def test_an_earlier_player_may_answer_before_a_known_holder(answering):
    notebook = notes(f"answering: {answering}", "Dan has Lounge")
    odds = cluesat.odds(notebook)
    question = next(
        q for q in cluesat.suggest(notebook, "Lounge", top=36).suggestions if q.cards[:2] == ("Green", "Rope")
    )
    earlier = odds["Green", "Bob"] + odds["Green", "Cat"]
    assert question.shows["Bob"] == pytest.approx(odds["Green", "Bob"], abs=0.02)
    assert question.shows["Dan"] == pytest.approx(1 - earlier * (answering == "first"), abs=0.02)
    assert question.unanswered == 0


def test_with_the_envelope_proved_the_advice_is_to_accuse():
    advice = cluesat.suggest(notes("ann green wrench lounge -"))
    assert (advice.accuse, advice.suggestions, advice.bits_now) == (("Green", "Wrench", "Lounge"), (), 0)
