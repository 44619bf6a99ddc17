"""A kernel gives the games of the Python engine."""

import sys

import pytest

import cluesat
from cluesat.kernels import switch
from cluesat.players.standard import Clauses
from tests.games import deck_of
from tests.kernels.runs import random_run, records_of

pytest.importorskip("numba")


@pytest.mark.parametrize("seed", range(1, 46))
def test_whole_games_are_the_same_for_any_rules_edition_and_table(seed, use_kernels, by_python):
    run = random_run(seed, games=4)
    use_kernels("always")
    compiled = records_of(run)
    assert len(by_python) < len(compiled)
    use_kernels("never")
    assert compiled == records_of(run)


def test_a_league_of_mixed_tables_is_the_same_and_python_plays_only_those_with_a_stranger(use_kernels, by_python):
    entrants = ["basic", "counting", "clauses", "bluffer", "smart-exact", "perfect(solver=minicard)"]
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
    cluesat.bench("basic", games=1, jobs=1)
    monkeypatch.setattr(switch, "RULES", tuple(rule for rule in switch.RULES if rule != "last-of-clue"))
    cluesat.bench([Mine, "counting", "clauses"], games=1, jobs=1)
    assert by_python == [1, 3]


def test_a_game_that_the_kernel_gives_up_is_played_by_python(use_kernels, by_python, monkeypatch):
    from cluesat.kernels import games, rules

    def giving_up(table, keys, lengths, endings, *others):
        play_games(table, keys, lengths, endings, *others)
        endings["turns"][::2] = 1
        endings["fired"][::2, 1] |= rules.TOO_HARD

    run = {"levels": "perfect", "games": 12}
    play_games = games.play_games
    monkeypatch.setattr(games, "play_games", giving_up)
    use_kernels("always")
    compiled = records_of(run)
    assert 0 < len(by_python) < 12
    use_kernels("never")
    assert compiled == records_of(run)


@pytest.mark.parametrize(
    "run",
    [
        {"levels": "perfect(solver=minicard)"},
        {"levels": "bluffer(encoding=native)"},
        {"levels": "smart-exact(solver=cadical195)"},
        {"levels": "smart-exact(level=clauses)"},
        {"levels": "perfect", "inference": True},
    ],
    ids=str,
)
def test_a_named_solver_and_a_study_of_inference_use_the_real_solver(run, use_kernels, by_python):
    use_kernels("always")
    cluesat.bench(**run, games=2, jobs=1)
    assert by_python == [1, 2]


def test_deals_keep_their_seeds_as_their_numbers_grow_longer(use_kernels):
    def games(setting):
        use_kernels(setting)
        results = cluesat.bench("most-crosses(level=counting)", players=2, games=1040, jobs=1)
        return [(game["turns"], game["winner"]) for game in results.games]

    assert games("always") == games("never")


def test_no_python_runs_for_each_game(use_kernels):
    calls = []
    use_kernels("always")
    cluesat.bench("perfect", against="basic", games=4, jobs=1)
    sys.setprofile(lambda frame, event, argument: calls.append(event))
    try:
        cluesat.bench("perfect", against="basic", games=100_000, jobs=1)
    finally:
        sys.setprofile(None)
    assert calls.count("call") + calls.count("c_call") < 100_000


@pytest.mark.parametrize(
    ("player", "games"), [("perfect", 20), ("bluffer", 6), ("smart", 2), ("smart-exact", 12), ("expert", 1)]
)
@pytest.mark.parametrize("table", [{"players": 3}, {"players": 5, "edition": "master-detective"}], ids=["3", "5"])
def test_the_built_in_players_play_the_same(player, games, table, use_kernels):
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
