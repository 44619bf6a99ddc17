from itertools import product
from math import log2
from random import Random

import pytest

import cluesat
from cluesat.apps.practice_game import PracticeGame
from cluesat.apps.review import review_of
from cluesat.display.review import review_tables
from tests.games import hinted_actions, named, notes
from tests.scale import scaled, seeds
from tests.twins import naive_bits_left


@pytest.mark.slow
def test_the_review_finds_the_first_event_with_a_proof_and_tells_every_question_and_move():
    proved = 0
    for seed in range(3):
        game = PracticeGame.open(None, seed=seed, against="basic,basic", level="basic")
        actions = list(hinted_actions(game))
        review = game.review()
        whole = cluesat.Notebook(game.notebook.game)
        first = next((event for event in range(whole.turn + 1) if whole.at(event).solution), None)
        assert (review.event if review.proof else None) == first
        proved += first is not None
        assert [asked.own.cards for asked in review.questions] == [one.cards for one in actions if one.kind == "ask"]
        ends = [moved.walk.end for moved in review.moves if moved.walk.dice]
        assert ends == [one.to for one in actions if one.kind == "move"]
        assert all(moved.in_reach.share >= moved.there.share for moved in review.moves if moved.there)
    assert proved


def test_a_review_scores_questions_as_playing_each_out_on_every_deal_does():
    compared = 0
    for seed in seeds(3):
        notebook = cluesat.simulate(seed, "basic", players=3).notebook(1)
        table = notebook.game.table
        for event, own, best, _ in review_of(notebook.game).questions:
            odds = cluesat.odds(notebook.at(event - 1))
            if best and odds.deals <= 300:
                deals = named(odds.fitting.sample(300, Random(0)), table)
                doubt = -sum(p * log2(p) for _, p in odds.envelopes)
                trios = product(*notebook.deck.categories[:2], own.cards[2:])
                weights = [1 / len(deals)] * len(deals)
                truth = {trio: 1 - naive_bits_left(deals, weights, table, "P1", trio) / doubt for trio in trios}
                assert (own.share, best.share) == pytest.approx((truth[own.cards], max(truth.values())))
                compared += 1
    assert compared > scaled(3, at_least=0)


@pytest.mark.slow
def test_how_the_winner_knew_is_exact_in_practice_and_sampled_at_a_table():
    game = cluesat.simulate(2, "perfect", players=3)
    loser = game.winner % 3 + 1
    record = game.notebook(loser).game
    theirs = game.notebook(game.winner).at(len(record.events) - 1)
    exact, sampled = review_of(record, game.history).win, review_of(record).win
    assert (exact.proved, exact.tried) == (1, 1)
    assert [known.event for known in exact.cards] == [theirs[card, "envelope"].turn for card in game.envelope]
    assert 0 < sampled.proved <= sampled.tried == 40


def test_a_question_after_the_proof_and_a_wrong_accusation_are_told():
    lines = ["ann green wrench lounge -", "ann plum rope hall -", "ann accuses white wrench lounge wrong"]
    tables = review_tables(review_of(notes(*lines, "bob accuses green wrench lounge right").game))
    told = " ".join(str(table) for table in tables)
    assert all(words in told for words in ("after event 1", "you had the proof", "had ruled out", "How Bob could"))
