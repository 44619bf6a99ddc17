from dataclasses import replace

import pytest

import cluesat
from cluesat.game.state import replayed
from tests.transcripts import Erratic


@pytest.mark.parametrize("table", [{}, {"edition": "master-detective"}, {"board": True, "first": "roll"}], ids=str)
def test_a_replay_ends_where_the_game_did(table):
    for seed in range(10):
        game = cluesat.simulate(seed, [Erratic, "basic", Erratic], **table)
        state = replayed(game.history)
        assert (state.over, state.winner, state.turns) == (True, game.winner, game.turns)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda h: replace(h, turns=h.turns[:-1], walks=h.walks[:-1]), "not those of a whole game"),
        (lambda h: replace(h, walks=(h.walks[0]._replace(end="Kitchen"), *h.walks[1:])), "turn 1: Kitchen is 23 steps"),
        (lambda h: replace(h, deal=h.deal._replace(hands=h.deal.hands[::-1])), r"turn \d+: "),
    ],
)
def test_a_record_that_breaks_a_rule_is_refused(damage, cause):
    with pytest.raises(cluesat.InputError, match=cause):
        replayed(damage(cluesat.simulate(1, "basic", board=True).history))
