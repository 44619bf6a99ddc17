import json
from itertools import count
from math import sqrt
from types import SimpleNamespace

import pytest

import cluesat
from cluesat.experiments import inference
from cluesat.kernels import switch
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
