"""What programs use keeps working, and what they saved keeps opening. A stored file is never edited or removed."""

import inspect
import json
import shutil
import subprocess
import sys
import typing

import pytest

import cluesat
from cluesat.apps.practice_game import PracticeGame
from cluesat.notation import migrations
from tests.games import ROOT, hinted_actions

DATA = ROOT / "tests/data"
STORED = DATA / "formats"


@pytest.mark.parametrize(
    "code",
    [
        "cluesat.Player, cluesat.Seat, cluesat.bench, cluesat.Advice, cluesat.explore",
        "cluesat.load('examples/friday.clue')._repr_html_()",
        "cluesat.loads(cluesat.dumps(cluesat.load('examples/friday.clue'))).proves('Bob has Green')",
        "cluesat.State.new(board=True).legal_actions()",
        "cluesat.simulate(1, 'perfect')",
    ],
)
def test_numpy_is_loaded_only_when_it_is_needed(code):
    script = f"import sys, cluesat; {code}; print(sorted({{'numpy', 'ortools', 'rich'}} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True).stdout.strip() == b"[]"


def test_every_version_of_every_format_has_a_stored_file():
    newest = {
        name.removesuffix("_VERSION").lower(): n for name, n in vars(migrations).items() if name.endswith("_VERSION")
    }
    wanted = {f"{kind}-{version}" for kind, last in newest.items() for version in range(1, last + 1)}
    assert wanted == {path.name.partition(".")[0] for path in STORED.iterdir()}


@pytest.mark.parametrize("name", ["game-1.json", "game-1.clue"])
def test_a_stored_game_opens_whole(cli, name):
    stored = json.loads((STORED / "game-1.json").read_text())
    written = cli("export", STORED / name, "--to", "json").json
    assert {key: written[key] for key in stored} == stored | {"version": 3}
    assert {event["type"] for event in stored["events"]} == {"suggestion", "accusation", "has", "lacks", "one_of"}


@pytest.mark.parametrize("name", ["game-3.json", "game-3.clue"])
def test_a_stored_game_of_version_3_opens_whole(name):
    first, second, third = cluesat.load(STORED / name).events
    assert (first.cards, second.answers[-1].player, third.cards) == (("White", None, "Lounge"), None, (None,) * 3)


def test_lifting_a_game_quotes_names_and_nothing_else():
    stored = "version: 1\nedition: classic\nplayers: Me, 2, 6\nhands: 6, 6, 6\n\n6 has Rope\n"
    assert cluesat.loads(stored).players == ("Me", "2", "6")


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_stored_game_whose_names_now_need_quotes_opens_whole_and_goes_on(cli, tmp_path, ending):
    (file := tmp_path / "g.clue").write_bytes(
        (STORED / "game-2.names.clue").read_bytes().replace(b"\n", ending.encode())
    )
    stored = cluesat.load(STORED / "game-2.names.json").game
    assert cluesat.load(file).game == stored
    assert cli("play", file, stdin="Plum lacks Draco\n").status == 0
    assert cluesat.load(file).events[:-1] == stored.events


@pytest.mark.parametrize("name", ["game-2.json", "game-2.clue"])
def test_a_stored_game_of_version_2_opens_whole(cli, name):
    stored = json.loads((STORED / "game-2.json").read_text())
    assert cli("export", STORED / name, "--to", "json").json == stored | {"version": 3}
    assert (stored["version"], stored["board"], stored["face_up"]) == (2, True, ["Ballroom", "Library", "Wrench"])
    assert [event["type"] for event in stored["events"]] == ["suggestion", "reveals", "leaves"]


def test_results_of_the_first_expert_open_and_take_no_more_games(cli, tmp_path):
    folder = shutil.copytree(DATA / "first-expert/results", tmp_path / "results")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    ran = cli("bench", "--levels", "expert", "--against", "most-crosses", "--games", 8, "--jobs", 1, "--out", folder)
    assert "its games were played by expert version 1, not" in ran.err
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert cluesat.load_results(folder).rows[0].games == 4


def test_a_practice_game_against_the_first_expert_goes_on(tmp_path):
    game = PracticeGame.open(shutil.copy(DATA / "first-expert/practice.json", tmp_path))
    earlier = game.state.history.events
    assert [event.cards for event in earlier] == [("Scarlett", "Lead Pipe", "Ballroom")]
    list(hinted_actions(game))
    assert (game.state.over, game.state.history.events[:1]) == (True, earlier)


def test_stored_results_open_whole(cli, tmp_path):
    folder = shutil.copytree(STORED / "results-1", tmp_path / "results")
    games = [json.loads(line) for line in (folder / "games.jsonl").read_text().splitlines()]
    (row,) = cli("report", folder, "--json").json["rows"]
    assert (row["games"], row["mean_turns"]) == (3, sum(game["turns"] for game in games) / 3)
    told = " ".join(cli("simulate", "--replay", folder, "--game", 1).out.split())
    assert all(line in told for turn in games[0]["transcript"]["turns"] for line in turn)
    assert "P1 (Plum, perfect)" in told


def test_a_stored_study_ablation_and_league_open_whole():
    study, ablation, league = (
        cluesat.load_results(STORED / f"results-2.{kind}") for kind in ("study", "ablation", "league")
    )
    assert [(row.players, row.mean_turns) for row in study.rows] == [(2, 3), (2, 3), (3, 7), (3, 6)]
    assert (len(study.inference.levels), study.games[-1]["level"], study.games[-1]["seat_1"]) == (4, "clauses", "basic")
    assert ablation.never_fired == {"basic": ["last-place", "one-answer"]}
    assert [(rating.games, rating.win_rate) for rating in league.ratings] == [(4, 0.5)] * 2


def test_stored_results_of_version_3_open_whole():
    results = cluesat.load_results(STORED / "results-3")
    assert [(row.player, row.games) for row in results.rows] == [("bot.py:Bot", 2), ("expert-safe", 2)]


def test_stored_results_of_version_4_keep_their_house_rules():
    results = cluesat.load_results(STORED / "results-4")
    plan = results.plan
    assert (plan.edition.headings, plan.questions, plan.dummies) == (("ghosts", "lairs"), 2, (2,))
    assert (plan.answering, [game["turns"] for game in results.games]) == ("yes-or-no", [3, 1])


def test_a_practice_game_of_version_1_goes_on_in_the_newest_version(tmp_path):
    file = shutil.copy(DATA / "first-expert/practice.json", tmp_path)
    before = json.loads((tmp_path / "practice.json").read_text())
    list(hinted_actions(PracticeGame.open(file)))
    after = json.loads((tmp_path / "practice.json").read_text())
    assert (before["version"], after["version"]) == (1, migrations.PRACTICE_VERSION)
    assert (after["practice"], after["actions"][: len(before["actions"])]) == (before["practice"], before["actions"])


def test_a_stored_practice_game_keeps_its_specs():
    game = PracticeGame.open(STORED / "practice-2.json")
    assert (str(game.notebook.rules), game.set_up.against[0]) == ("basic(with=full-hand)", "bluffer(level=clauses)")
    assert game.state.turn.asked.cards == ("White", "Rope", "Lounge")


def test_a_stored_practice_game_has_the_same_deal_dice_and_end():
    state = PracticeGame.open(STORED / "practice-1.json").state
    assert (state.history.suspects[state.winner - 1], state.turns) == ("Mustard", 22)
    assert state.envelope == ("White", "Revolver", "Hall")
    assert [walk.dice for walk in state.history.walks[:3]] == [(4, 1), (3, 4), (6, 2)]


def types_in(hint):
    parts = hint if isinstance(hint, list) else typing.get_args(hint)
    return {hint} if isinstance(hint, type) and not parts else {one for part in parts for one in types_in(part)}


def test_every_type_that_a_public_function_names_is_public():
    public = {name: getattr(cluesat, name) for name in cluesat.__all__}
    late = dict.fromkeys(["Source", "Axes", "Figure", "ClueEnv", "ExplorerWidget", "PracticeWidget"], object)
    functions = filter(inspect.isfunction, public.values())
    hints = [hint for one in functions for hint in typing.get_type_hints(one, localns=public | late).values()]
    ours = {one for hint in hints for one in types_in(hint) if one.__module__.startswith("cluesat")}
    assert len(ours) > 10
    assert ours <= {value for value in public.values() if isinstance(value, type)}
