"""A kernel gives the games of the Python engine."""

from random import Random

import numpy as np
import pytest

import cluesat
from cluesat.experiments import worker
from cluesat.players.standard import Clauses
from tests.games import deck_of
from tests.kernels.runs import random_run, records_of

pytest.importorskip("numba")


@pytest.mark.parametrize("seed", range(45))
def test_whole_games_are_the_same_for_any_rules_edition_and_table(seed, use_kernels, by_python):
    run = random_run(seed, games=4)
    use_kernels("always")
    compiled = records_of(run)
    assert len(by_python) < len(compiled)
    use_kernels("never")
    assert compiled == records_of(run)


def test_a_league_of_mixed_tables_is_the_same_and_python_plays_only_those_with_a_stranger(use_kernels, by_python):
    entrants = ["basic", "counting", "clauses", "bluffer(level=clauses)", "perfect"]
    run = {"entrants": entrants, "players": 3, "games": 60}
    use_kernels("always")
    compiled = records_of(run, cluesat.league)
    assert 0 < len(by_python) < len(compiled)
    use_kernels("never")
    assert compiled == records_of(run, cluesat.league)


def test_the_figures_are_the_same_when_no_transcript_is_kept(use_kernels):
    def figures(setting):
        use_kernels(setting)
        results = cluesat.bench(["basic", "clauses"], against="counting", players=[3, 5], games=120, jobs=1)
        return results.rows, results.differences

    assert figures("always") == figures("never")


def test_a_subclass_or_a_rule_that_the_kernel_lacks_is_left_to_python(use_kernels, by_python, monkeypatch):
    class Mine(Clauses):
        pass

    use_kernels("always")
    monkeypatch.setattr(worker, "COMPILED_RULES", worker.COMPILED_RULES - {"last-of-clue"})
    cluesat.bench([Mine, "counting", "clauses"], games=1, jobs=1)
    assert by_python == [1, 3]


def test_a_game_that_the_kernel_gives_up_is_played_by_python(use_kernels, by_python, monkeypatch):
    from cluesat.kernels import games, rules

    def giving_up(table, seeded, columns, seatings, endings):
        play_games(table, seeded, columns, seatings, endings)
        endings.turns[::2] = 1
        endings.fired[::2, 1] |= rules.TOO_HARD

    run = {"levels": "clauses", "games": 12}
    play_games = games.play_games
    monkeypatch.setattr(games, "play_games", giving_up)
    use_kernels("always")
    compiled = records_of(run)
    assert 0 < len(by_python) < 12
    use_kernels("never")
    assert compiled == records_of(run)


def test_the_kernel_is_trusted_with_exactly_its_own_rules():
    from cluesat.kernels.rules import LABELS

    assert set(LABELS) == worker.COMPILED_RULES


def test_generators_are_seeded_as_pythons_are():
    from cluesat.kernels.twister import seeded

    random = Random(1)
    lengths = np.array([1, 2, 17, 25, 40])
    keys = np.array([[random.getrandbits(32) for _ in range(40)] for _ in lengths], np.uint32)
    for key, length, column in zip(keys, lengths, seeded(keys, lengths).T, strict=True):
        seed = int.from_bytes(key[:length].astype("<u4").tobytes(), "little")
        assert tuple(column.tolist()) == Random(seed).getstate()[1][:-1]


@pytest.mark.parametrize(
    ("player", "games"), [("perfect", 20), ("bluffer", 6), ("smart", 2), ("smart-exact", 4), ("expert", 1)]
)
@pytest.mark.parametrize("table", [{"players": 3}, {"players": 5, "edition": "master-detective"}], ids=["3", "5"])
def test_the_players_that_kernels_only_help_play_the_same(player, games, table, use_kernels):
    run = {"levels": player, "games": games} | table
    use_kernels("always")
    compiled = records_of(run)
    use_kernels("never")
    assert compiled == records_of(run)


@pytest.mark.parametrize(
    "rules",
    [{"questions": 3}, {"answering": "yes-or-no"}, {"dummies": [2]}, {"edition": deck_of((3, 3, 4, 3))}],
    ids=lambda rules: next(iter(rules)),
)
def test_every_game_with_a_house_rule_is_left_to_python(rules, use_kernels, by_python):
    run = {"levels": "clauses,perfect,smart-exact(samples=10)", "games": 1} | rules
    use_kernels("always")
    with_kernels = records_of(run)
    assert by_python == [1, 2, 3]
    use_kernels("never")
    assert with_kernels == records_of(run)
