import json
from itertools import count
from math import sqrt
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import cluesat
from cluesat.experiments import inference
from cluesat.kernels import switch
from cluesat.players.standard import Basic
from tests.scale import scaled

PUBLISHED = {"basic": 30.00, "counting": 27.30, "clauses": 21.72, "perfect": 21.46, "smart": 11.49}


@pytest.mark.parametrize("level", PUBLISHED)
def test_each_level_takes_the_published_number_of_turns(cli, level):
    """The row's own interval and the slack beyond it both widen as the games get fewer."""
    if level == "smart":
        pytest.importorskip("ortools")
    games = scaled(120, at_least=10 if level == "smart" else 60)
    slack = 0.3 * sqrt(120 / games)
    (row,) = cli("bench", "--levels", level, "--games", games, "--jobs", 1, "--json").json["rows"]
    low, high = row["turns_ci"]
    assert low - slack < PUBLISHED[level] < high + slack
    assert high - low < 40 / sqrt(games)
    assert (row["games"], row["win_rate"], row["wrong_accusations"], row["unfinished"]) == (games, None, 0, 0)
    assert sum(row["seat_wins"]) == pytest.approx(1)


def test_the_published_levels_are_compared_by_default(cli):
    pytest.importorskip("ortools")
    rows = cli("bench", "--games", 1, "--players", 2, "--jobs", 1, "--json").json["rows"]
    assert [row["player"] for row in rows] == list(PUBLISHED)


def test_a_games_seconds_are_those_of_its_own_thread(home, monkeypatch):
    """With clocks that tick at each look: the process's by an hour, as if other threads were busy."""
    for module in (switch, inference):
        clocks = SimpleNamespace(process_time=count(step=3600).__next__, thread_time=count().__next__)
        monkeypatch.setattr(module, "time", clocks)
    cluesat.bench("basic", games=1, jobs=1, inference=True, out="run")
    record = json.loads((home / "run/games.jsonl").read_text())
    assert (record["seconds"], record["study"]["levels"]["basic"]["seconds"]) == (1, 4)


FEW = {"games": 2, "jobs": 1}


def test_bench_takes_numpy_generators_and_paths(home):
    rows = cluesat.bench("basic,perfect", players=3, seed=5, **FEW).rows
    numbers = {"players": np.int8(3), "seed": np.int64(5), "games": np.uint8(2), "jobs": np.int32(1)}
    names = ["basic", "perfect"]
    for levels in (np.array(names), iter(names), pd.Series(names), pd.Series(names, index=names)):
        assert cluesat.bench(levels, board=np.False_, out=home / "run", progress=False, **numbers).rows == rows
    assert cluesat.load_results(b"run").rows == rows


def test_simulate_takes_numpy_and_generators():
    played = cluesat.simulate(np.int64(3), iter([Basic, "perfect"]), players=np.int8(2), deal=np.int8(2))
    assert played.history == cluesat.simulate(3, "basic,perfect", deal=2).history
    assert played.notebook(np.int64(2)).me == "P2"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"levels": {"basic", "perfect"}}, "levels is a set"),
        ({"levels": "basic,Basic"}, 'levels has "basic" twice'),
        ({"levels": {1: "basic", "1": "basic"}}, 'levels has "1" twice'),
        ({"levels": {10**5000: "basic"}}, "a label has more than"),
        ({"board": "no"}, "board is True or False"),
        ({"inference": "no"}, "inference is True or False"),
        ({"progress": True}, "progress is a function"),
        ({"scheduler": 8786, "jobs": None}, "scheduler is text"),
        ({"out": True}, "out is the name of a file"),
        ({"out": ""}, "cannot be the name of a file"),
    ],
)
def test_bench_refuses_what_has_no_one_meaning(home, arguments, words):
    with pytest.raises(cluesat.InputError, match=words):
        cluesat.bench(**{"levels": "basic"} | FEW | arguments)


def test_simulate_never_seats_fewer_than_were_asked_for():
    with pytest.raises(cluesat.InputError, match="levels names 2 players for 5 seats"):
        cluesat.simulate(levels="basic,perfect", players=5)
    assert [len(cluesat.simulate(1, "basic", players=players).hands) for players in (None, 5)] == [4, 5]


def test_a_folder_that_is_no_path_is_refused():
    with pytest.raises(cluesat.InputError, match="folder is the name of a file"):
        cluesat.load_results(None)


@pytest.mark.parametrize("name", ["x.md", "x.JSON", "x.clue"])
def test_a_report_is_saved_only_under_a_name_that_fits_a_page(home, name):
    results = cluesat.bench("basic", **FEW)
    with pytest.raises(cluesat.InputError, match=r"End the name in \.html"):
        results.save_report(home / name)
    results.save_report(home / "x.HTML")
    assert [path.name for path in home.glob("x.*")] == ["x.HTML"]


@pytest.mark.slow
def test_jobs_beside_a_scheduler_is_not_dropped_without_a_word(cli, impatient):
    with pytest.warns(UserWarning, match="jobs counts local workers"), pytest.raises(cluesat.InputError):
        cluesat.bench("basic", jobs=2, scheduler="nonsense://")
    assert "--jobs counts local workers" in cli("bench", "--jobs", 2, "--scheduler", "nonsense://").err
