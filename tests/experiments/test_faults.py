import json
import time

import pandas as pd
import pytest

import cluesat
from cluesat.kernels import switch
from cluesat.players.standard import Basic


class Clumsy(Basic):
    """Invents a card whenever it holds the Rope, and logs each time that it does."""

    def ask(self, seat):
        if "Rope" in seat.hand:
            seat.log(slips=1)
            return ["Plum", "Banana", "Hall"]
        return super().ask(seat)


class Logger(Basic):
    def start(self, seat):
        seat.log(cards=len(seat.hand), half=0.5, turns=1, logged_turns=2, **{"=é": 3})


def slips_by(games, column):
    return pd.DataFrame(games).groupby("player", sort=False)[column].sum().tolist()


@pytest.mark.parametrize("on_fault", ["forfeit", "random"])
@pytest.mark.parametrize("rules", [{}, {"dummies": [2]}, {"board": True}], ids=["usual", "dummy", "board"])
def test_a_row_counts_its_own_faults_apart_from_its_rivals(on_fault, rules):
    options = {"games": 8, "jobs": 1, "on_fault": on_fault, **rules}
    own = cluesat.bench({"clumsy": Clumsy, "basic": "basic"}, against="basic", **options)
    assert [row.faults for row in own.rows] == slips_by(own.games, "slips") == slips_by(own.games, "faults")
    assert own.rows[0].faults > 0 == own.rows[0].rival_faults == own.rows[0].wrong_accusations
    assert "| faults |" in own.table(only="rows")

    rivals = cluesat.bench("basic", against=Clumsy, **options)
    (row,) = rivals.rows
    assert row.faults == 0 < row.rival_faults == slips_by(rivals.games, "rival_faults")[0]
    assert "slips" not in rivals.games[0]
    assert "| rivals' faults |" in rivals.table(only="rows")


def test_a_league_counts_each_entrants_faults():
    results = cluesat.league({"a": "basic", "clumsy": Clumsy, "b": "clauses"}, games=9, jobs=1, on_fault="random")
    slips = sum(game["slips"] for game in results.games)
    assert {rating.player: rating.faults for rating in results.ratings} == {"a": 0, "clumsy": slips, "b": 0}
    assert slips > 0
    assert "| faults |" in results.table()


def test_without_faults_the_tables_do_not_mention_them():
    results = cluesat.bench("basic", games=2, jobs=1, on_fault="forfeit")
    assert "fault" not in results.table()
    assert [game["faults"] for game in results.games] == [0, 0]
    assert not results.games.outcomes.faults.names | results.games.outcomes.logged.names


def test_games_with_forfeits_can_be_studied_and_replayed(cli, home):
    results = cluesat.bench([Clumsy], games=2, jobs=1, on_fault="forfeit", inference_levels="basic", out="run")
    assert results.rows[0].faults == 2
    assert cli("simulate", "--replay", "run").status == 0


def test_logged_numbers_are_columns_that_survive_resuming(home):
    rows = {"logger": Logger, "basic": "basic"}
    cluesat.bench(rows, games=1, jobs=1, out="run")
    results = cluesat.bench(rows, games=2, jobs=1, out="run")
    expected = {"=é": 12, "cards": 18, "half": 2, "logged_turns": 8, "logged_logged_turns": 4}
    assert [{name: game[name] for name in expected} for game in results.games] == [
        expected,
        dict.fromkeys(expected, 0),
    ] * 2
    assert (
        list(cluesat.load_results("run").games)
        == list(results.games)
        == list(cluesat.bench(rows, games=2, jobs=1).games)
    )
    assert list(pd.read_csv("run/games.csv")["'=é"]) == [12, 0, 12, 0]


def test_a_new_name_in_every_game_is_refused_before_it_fills_the_memory():
    class Verbose(Basic):
        def start(self, seat):
            seat.log(**{f"n{seat.random.random()}": 1 for _ in range(30)})

    with pytest.raises(cluesat.ClueError, match="more than 500 different names"):
        cluesat.bench([Verbose], games=9, jobs=1)


def test_a_run_that_stopped_at_a_fault_goes_on_under_another_policy(cli, home):
    command = "bench", "--levels", "mine.py:Raises", "--games", 12, "--jobs", 1
    stopped = cli(*command, "--out", "run")
    assert "add --on-fault forfeit" in stopped.err
    assert (home / "run/games.jsonl").read_text()
    rows = cli(*command, "--out", "run", "--on-fault", "random", "--json").json["rows"]
    assert rows == cli(*command, "--on-fault", "random", "--json").json["rows"]
    assert rows == cli("report", "run", "--json").json["rows"]
    assert pd.read_csv("run/rows.csv").faults[0] == pd.read_csv("run/games.csv").faults.sum() == rows[0]["faults"] > 0
    assert "on fault random, not stop" in cli(*command, "--out", "run").err
    assert "on fault random, not forfeit" in cli(*command, "--out", "run", "--on-fault", "forfeit").err
    assert (
        "move seconds none, not 9.0" in cli(*command, "--out", "run", "--on-fault", "random", "--move-seconds", 9).err
    )


@pytest.mark.parametrize("command", [["bench"], ["league", "basic,clauses"], ["simulate"]])
def test_a_bad_policy_is_refused(cli, command):
    assert "stop, forfeit or random" in cli(*command, "--on-fault", "ignore").err
    assert "above 0" in cli(*command, "--move-seconds", "nan").err


def test_a_late_reply_is_a_fault_and_no_kernel_runs_meanwhile(monkeypatch):
    class Sleepy(Basic):
        def start(self, seat):
            seat.log(kernels=int(switch.are_on()))
            time.sleep(60)

    monkeypatch.setattr(switch._State, "loaded", True)
    results = cluesat.bench(["basic", Sleepy], players=2, games=1, jobs=1, on_fault="random", move_seconds=0.2)
    assert results.rows[1].faults >= 2
    assert results.games[1]["kernels"] == 0


def test_the_command_that_replays_a_fault_has_the_time_limit(cli, home):
    ran = cli("bench", "--levels", "mine.py:Raises", "--jobs", 1, "--move-seconds", 30)
    assert "mine.py:Raises --move-seconds 30.0" in ran.err


def test_a_folder_keeps_the_commands_that_made_and_extended_it(cli, home):
    command = "bench", "--levels", "basic(with=full-hand)", "--jobs", 1, "--out", "<run>", "--games"
    for games in (1, 2, "02"):  # The last finds nothing to play.
        cli(*command, games)
    cluesat.bench("basic(with=full-hand)", games=3, jobs=1, out="<run>")
    typed = "cluesat bench --levels 'basic(with=full-hand)' --jobs 1 --out '<run>' --games"
    called = "cluesat.bench was called from Python, with levels basic(with=full-hand); 3 games; players 4; seed 1"
    commands = [f"{typed} 1", f"{typed} 2", f"{called}; edition classic"]
    assert json.loads((home / "<run>/manifest.json").read_text())["commands"] == commands
    assert cluesat.load_results("<run>").commands == commands
    assert commands[0] in cli("report", "<run>").out
    page = (home / "<run>/report.html").read_text()
    assert ("&lt;run&gt;" in page, "<run>" in page) == (True, False)
