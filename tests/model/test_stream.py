import random
import sys

import pytest

import cluesat
from cluesat.model.stream import Stream


def draws(generator):
    cards = list(range(30))
    generator.shuffle(cards)
    samples = [
        generator.sample(range(size), count) for size, count in ((3, 3), (30, 5), (85, 6), (86, 6), (8000, 1500))
    ]
    ranges = [generator.randrange(3), generator.randrange(2**80), generator.randrange(9, -4, -3)]
    return cards, samples, ranges, generator.randint(1, 6), generator.choice("abcde"), generator.random()


@pytest.mark.skipif(sys.version_info >= (3, 15), reason="a later Python is free to differ")
def test_it_draws_as_pythons_own_generator_did():
    for seed in ("1/1/deal", "é", *map(str, range(40))):
        assert draws(Stream(seed)) == draws(random.Random(seed))


def test_a_change_in_pythons_algorithms_changes_no_game(monkeypatch):
    def played():
        games = [cluesat.simulate(1, "bluffer,basic,smart-exact", board=board, first=first) for board, first in WAYS]
        notebook = games[0].notebook().at(1)
        return [game.history for game in games], cluesat.suggest(notebook), cluesat.State.from_notebook(notebook).hands

    before = played()
    for name in ("choice", "shuffle", "sample", "randint", "randrange", "_randbelow", "_randbelow_with_getrandbits"):
        monkeypatch.setattr(random.Random, name, None)
    assert played() == before


WAYS = ((False, "scarlett"), (True, "roll"))
