"""Sweeps, ablations, several table sizes and mixed tables. Each row is held against a plain run of its own."""

import json
import sys
from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

import cluesat
from cluesat import InputError, RuleSet
from cluesat.experiments import pools, worker
from cluesat.players.standard import Basic
from tests.processes import running, wait_for

SWEEP = "bench", "--levels", "bluffer,basic", "--sweep", "level=basic,clauses", "--players", "3,5"


def run(*levels, **options):
    return cluesat.bench(*levels, **{"games": 4, "jobs": 1} | options)


@pytest.fixture
def played(monkeypatch):
    """The rows and table sizes of the games that are played from now on."""
    found, play = Counter(), worker.GameRunner.record_of

    def counting(self, game):
        record = play(self, game)
        found[record.player, len(record.transcript.hands)] += 1
        return record

    monkeypatch.setattr(worker.GameRunner, "record_of", counting)
    return found


def test_each_setting_and_size_gives_the_row_of_its_own_run(cli):
    found = cli(*SWEEP, "--against", "basic", "--games", 6, "--jobs", 1, "--json").json
    labels = ["bluffer(level=basic)", "bluffer(level=clauses)", "basic"]
    alone = [run(labels, against="basic", players=players, games=6).to_dict() for players in (3, 5)]
    assert found["rows"] == json.loads(json.dumps(alone[0]["rows"] + alone[1]["rows"]))
    assert (found["plan"]["players"], [row["games"] for row in found["rows"]]) == ([3, 5], [6] * 3 + [10] * 3)
    assert list(found["lengths"]) == [f"{label}@{players}" for players in (3, 5) for label in labels]
    last = found["differences"][-1]
    assert (last["player"], last["baseline"]) == ("basic@5", "bluffer(level=clauses)@5")
    assert last["win_rate"] == alone[1]["differences"][-1]["win_rate"]


def test_sweeps_multiply_and_reach_a_class_of_your_own():
    class Mine(Basic):
        def __init__(self, level="basic", seed=7):
            self.level = level

    results = run({"mine": Mine, "plain": "clauses"}, sweep={"level": ["counting", "clauses"], "seed": range(2)})
    assert [row.player for row in results.rows][2:] == [
        "mine(level=clauses,seed=0)",
        "mine(level=clauses,seed=1)",
        "plain",
    ]
    assert results.rows[0].mean_turns != results.rows[2].mean_turns == results.rows[4].mean_turns
    assert results.games[1].items() >= {"level": "counting", "seed": 1, "parameter_seed": 1}.items()


def test_an_ablation_compares_each_rule_with_the_whole_level(cli):
    results = run("clauses", ablate=True, games=8)
    rules = RuleSet("clauses").labels[1:]
    assert [row.player for row in results.rows] == ["clauses", *(f"clauses(without={rule})" for rule in rules)]
    assert results.rows[7] == run("clauses(without=last-of-clue)", games=8).rows[0]
    assert [(pair.baseline, pair.player) for pair in results.differences] == [
        ("clauses", row.player) for row in results.rows[1:]
    ]
    games = [cluesat.simulate(1, "clauses", deal=deal) for deal in range(1, 9)]
    notebooks = [game.notebook(seat, "clauses") for game in games for seat in range(1, 5)]
    fired = {mark.rule for notebook in notebooks for mark in notebook.at(notebook.turn - 1).marks}
    assert results.never_fired == {"clauses": [rule for rule in rules if rule not in fired]}
    assert "| wrong-accusation | never fired |" in results.table()


def test_a_level_that_cannot_finish_is_counted_as_unfinished():
    hopeless = "basic(without=last-place+last-answer)"
    results = run(hopeless, players=3, games=2, inference_levels=["basic", hopeless])
    whole, weak = results.inference.levels
    assert (results.rows[0].unfinished, results.rows[0].mean_turns) == (2, 4 * 21 * 3)
    assert (whole.unfinished, weak.unfinished, weak.seats) == (0, 6, 6)
    assert "2 unfinished games" in results.table()
    weak = "basic(without=last-answer)"
    table = run(weak, players=3, games=2, ablate=True, inference_levels=weak).table("markdown", "differences")
    assert table.count("| last-place | 100% unfinished |") == 2


@pytest.mark.parametrize("board", [False, True])
def test_rule_sets_are_read_on_the_same_events(board):
    usual = run("perfect", inference=True, board=board).inference
    levels = "perfect(solver=glucose4),basic(with=full-hand+last-cards),basic"
    chosen = run("perfect", inference_levels=levels, board=board).inference
    for ours, theirs in zip(chosen.levels, [usual.levels[at] for at in (3, 1, 0)], strict=True):
        assert (ours.envelope_ci, ours.marks_by_turn, ours.unfinished) == (theirs.envelope_ci, theirs.marks_by_turn, 0)
    assert chosen.levels[2].later == pytest.approx(usual.levels[0].envelope_turn - usual.levels[3].envelope_turn)
    assert ("wrong-accusation" in chosen.levels[0].never_fired, chosen.leads) == (True, ())


def test_on_the_board_a_turn_is_a_go_whether_or_not_it_asks():
    game = cluesat.simulate(3, "perfect", board=True)
    (figures,) = run("perfect", seed=3, games=1, board=True, inference_levels="clauses").inference.levels
    turns = game.history.turns[:-1]
    assert not all(turns)
    for turn in (3, 9, len(turns)):
        events = sum(map(len, turns[:turn]))
        known = [len(game.notebook(seat, "clauses").at(events).marks) for seat in range(1, 5)]
        assert figures.marks_by_turn[turn] == sum(known) / 4


def test_chosen_levels_read_wrong_accusations():
    class Rash(Basic):
        def accuse(self, seat):
            left = seat.notebook.candidates
            return [cards[0] for cards in left] if sorted(map(len, left))[1] == 1 else None

    results = run(Rash, games=12, inference_levels="clauses")
    assert results.rows[0].wrong_accusations
    assert results.inference.levels[0].rules["wrong-accusation"] > 0


def test_rivals_take_every_seat_and_every_place_after_the_player():
    results = run("perfect", against="basic,counting,clauses", games=12)
    games = pd.DataFrame(results.games)
    for seat in range(1, 5):
        assert set(games[f"seat_{seat}"].value_counts().items()) == {(name, 3) for name in results.plan.labels}
    assert set(games[games.seat == 1].seat_2) == {"basic", "counting", "clauses"}
    for game in results.games:
        again = cluesat.simulate(1, [game[f"seat_{seat}"] for seat in range(1, 5)], deal=game["deal"])
        assert (again.turns, again.winner, again.levels[game["seat"] - 1]) == (game["turns"], game["winner"], "perfect")
    (thrice,) = run("perfect", against=["basic"] * 3, games=8).rows
    assert replace(thrice, against="basic") == run("perfect", against="basic", games=8).rows[0]


def test_the_games_go_into_pandas_as_they_go_into_the_csv(cli, home):
    cli(*SWEEP, "--games", 5, "--jobs", 1, "--out", "run")
    results = cluesat.load_results("run")
    games = pd.DataFrame(results.games)
    saved = pd.read_csv("run/games.csv")
    assert list(saved)[10:] == ["seconds", "players", "seed", "level", "faults"]
    full = ["game", "player", "players", "seed", "deal", "turns", "winner", "finished"]
    assert games[full].equals(saved[full])
    assert games.level.fillna("").tolist()[:3] == saved.level.fillna("").tolist()[:3] == ["basic", "clauses", ""]
    means = games.groupby(["players", "player"], sort=False).turns.mean()
    assert means.tolist() == pytest.approx([row.mean_turns for row in results.rows])
    assert [results.games[at] for at in range(-30, 0)] == results.games[:] == list(results.games)


@pytest.mark.slow
def test_a_killed_sweep_resumes_to_the_rows_of_one_worker_and_of_two(cli, home):
    command, games = [*SWEEP, "--games", 50], home / "run/games.jsonl"
    with running(sys.executable, "-m", "cluesat", *command, "--jobs", 2, "--out", "run"):
        wait_for(lambda: games.exists() and games.stat().st_size > 30_000)
    assert games.read_bytes().count(b"\n") < 300
    assert "cut short" in " ".join(cli("report", "run").out.split())
    resumed = cli(*command, "--jobs", 2, "--out", "run", "--json").json
    straight = cli(*command, "--jobs", 1, "--json").json
    assert (resumed["rows"], resumed["differences"]) == (straight["rows"], straight["differences"])


def test_a_study_cut_short_gives_the_figures_of_its_whole_deals(home):
    run("basic,clauses", games=3, inference=True, out="run")
    file = home / "run/games.jsonl"
    file.write_text("".join(file.read_text().splitlines(keepends=True)[:-1]))
    found, wanted = cluesat.load_results("run"), run("basic,clauses", games=2, inference=True)
    assert found.rows == wanted.rows
    assert [level.marks_by_turn for level in found.inference.levels] == [
        level.marks_by_turn for level in wanted.inference.levels
    ]


def test_a_folder_takes_another_player_more_deals_and_another_size_and_plays_only_those(cli, home, played):
    run("basic,clauses", out="run")
    first = (home / "run/games.jsonl").read_text()
    played.clear()
    run("basic,mine:Mine,clauses", out="run")
    assert played == {("mine:Mine", 4): 4}
    played.clear()
    levels = "counting,basic,mine:Mine,clauses"
    results = run(levels, players=[3, 4], games=5, out="run")
    assert sum(played.values()) == 4 * 5 + 5 + 3
    assert (home / "run/games.jsonl").read_text().startswith(first)
    fresh = run(levels, players=[3, 4], games=5, out="fresh")
    for again in (results, cluesat.load_results("run")):
        assert (again.rows, again.differences, len(again.software)) == (fresh.rows, fresh.differences, 1)
        assert pd.DataFrame(again.games).drop(columns="game").equals(pd.DataFrame(fresh.games).drop(columns="game"))
    assert "(mine:Mine)" in cli("simulate", "--replay", "run", "--game", 9).out


@pytest.mark.parametrize(
    ("levels", "options", "cause"),
    [
        ("counting,clauses,perfect", {}, "To add a player, name these too"),
        ("basic(with=full-hand),clauses", {}, "another player as basic"),
        ("basic,clauses", {"ablate": True}, "ablate off, not on"),
        ("basic,clauses", {"players": [3, 5]}, "players 4, not 3,5"),
    ],
)
def test_a_folder_keeps_all_its_rows(home, levels, options, cause):
    run("basic,clauses", out="run")
    with pytest.raises(InputError, match=cause):
        run(levels, out="run", **options)


def test_opening_a_folder_runs_none_of_its_players(cli, home):
    run("mine:Mine", sweep="level=basic,clauses", out="run")
    (home / "mine.py").write_text("open('ran', 'w')")
    assert cli("report", "run").status == cli("simulate", "--replay", "run").status == 0
    assert not (home / "ran").exists()


@pytest.mark.parametrize(
    "damage",
    [
        {"blocks": [{"players": 4, "levels": ["basic"], "first_deal": 1, "last_deal": 3}]},
        {"blocks": [{"players": 7, "levels": [], "first_deal": 1, "last_deal": 4}]},
        {"players": [4, 5]},
        {"variants": [{"whole": 5}]},
        {"variants": [{"whole": 0}]},
        {"league": True},
        {"sweep": ["samples"]},
        {"inference_levels": ["basic(without=mine.py:rule)"]},
    ],
)
def test_a_damaged_plan_is_named(cli, home, damage):
    run("basic", out="run")
    file = home / "run/manifest.json"
    manifest = json.loads(file.read_text())
    file.write_text(json.dumps(manifest | {"arguments": manifest["arguments"] | damage}))
    ran = cli("report", "run")
    assert (ran.status, "manifest.json, $.arguments" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--levels", "basic,perfect", "--sweep", "samples=1,2"), "a parameter of smart and smart-exact"),
        (("--levels", "smart-exact", "--sweep", "sampels=1,2"), "Did you mean samples"),
        (("--levels", "smart-exact", "--sweep", "samples=10,0"), "from 1 to 10,000"),
        (("--levels", "smart-exact", "--sweep", "samples=10,1e1"), "twice"),
        (("--levels", "basic", "--sweep", "solver=glucose4"), "with the rule search"),
        (("--sweep", "players=3,4"), "--players 3,4,5"),
        (("--sweep", "samples"), "NAME=VALUE"),
        (("--levels", "smart-exact", "--sweep", "samples=" + ",".join(map(str, range(1, 600)))), "limit of 500 rows"),
        (("--levels", "expert", "--ablate"), "fits none"),
        (("--players", "3,3"), "each once"),
        (("--players", "3,x"), "as in 3,4,5"),
        (("--players", "3,11"), "10"),
        (("--against", "basic,basic,basic,basic"), "Set players to 5"),
        (("--inference-levels", "clauses(without=serch)"), "Did you mean search"),
        (("--format", "latx"), "Did you mean latex"),
    ],
)
def test_a_study_that_cannot_work_is_refused_before_any_game(cli, home, arguments, cause):
    ran = cli("bench", *arguments, "--out", "run")
    assert (ran.status, cause in ran.err, (home / "run").exists()) == (2, True, False), ran.err


@pytest.mark.parametrize(
    ("seconds_a_game", "lines"),
    [(0.5, []), (1.5, ["8 of 80 games, about 2 min left", "48 of 80 games, about 48 s left"])],
)
def test_a_run_of_over_a_minute_shows_the_time_left(cli, monkeypatch, seconds_a_game, lines):
    clock = iter(range(-1, 1000))
    monkeypatch.setattr("cluesat.experiments.progress.monotonic", lambda: next(clock) * seconds_a_game)
    monkeypatch.setattr(pools, "MAX_BATCH_GAMES", 1)
    assert cli("bench", "--levels", "basic", "--players", 2, "--games", 80, "--jobs", 1).err.splitlines() == lines
