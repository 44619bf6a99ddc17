import json

import pytest

import cluesat
from cluesat import ClueError, RuleSet
from cluesat.apps.practice_game import PracticeGame
from cluesat.players.builtin import BUILT_IN
from cluesat.players.specs import find_player

BOTS = """
import cluesat
from cluesat.players.standard import Basic

class Bot(Basic):
    def __init__(self, level="basic", notes=None):
        self.level = level
        if notes is not None:
            assert notes == [1, "a,b)"]
            notes.append("changed")
"""


def games(player, seeds=range(6), **options):
    return [cluesat.simulate(seed, player, players=3 + seed % 4, **options).history for seed in seeds]


@pytest.mark.parametrize(
    ("spec", "same", "other"),
    [
        ("counting(without=full-hand+last-cards)", "basic", "counting"),
        ("basic(with=full-hand+last-cards)", "counting", "basic"),
        ("clauses(with=search,solver=cadical195,encoding=totalizer)", "perfect", "counting"),
        ("most-crosses(level=perfect,solver=minicard)", "most-crosses", "most-crosses(level=basic)"),
    ],
)
def test_a_spec_plays_the_games_of_the_player_that_it_amounts_to(spec, same, other):
    assert games(spec) == games(same) != games(other)
    assert games(spec, [1], board=True) == games(same, [1], board=True)


@pytest.mark.parametrize("name", ["smart", "smart-exact"])
def test_smart_has_its_defaults_and_heeds_other_values(name):
    usual = games(name, [1, 4])
    assert games(f"{name}(weight=0.3,samples=120)", [1, 4]) == usual
    for parameter in ("samples=8", "weight=1", "level=basic"):
        assert games(f"{name}({parameter})", [1, 4]) != usual


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("Smart_Exact ( Weight = .50, samples=3e1 )", "smart-exact(samples=30,weight=0.5)"),
        ("smart-exact(weight=1.0)", "smart-exact(weight=1)"),
        ("basic()", "basic"),
        ("clauses(without=last-cards+full-hand+search)", "clauses(without=full-hand+last-cards)"),
        ("bluffer(level=basic(with=last-cards),with=full-hand)", "bluffer(level=basic,with=full-hand+last-cards)"),
        ("expert(solver=g4)", "expert(solver=glucose4)"),
    ],
)
def test_a_spec_has_one_usual_spelling(typed, label):
    assert find_player(typed).label == find_player(label).label == label


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("smrat", "Did you mean smart"),
        ("smart(sample=3)", "Did you mean samples"),
        ("smart(samples=0)", "whole number from 1 to 10,000"),
        ("smart(samples=2.5)", "whole number from 1 to 10,000"),
        ("smart(weight=nan)", "number from 0 to 1"),
        ("basic(samples=3)", "a parameter of smart and smart-exact"),
        ("expert(without=search)", "Those of expert are solver and encoding"),
        ("clauses(without=clues-fil-hand)", "Did you mean clues-fill-hand"),
        ("bluffer(level=expert)", "no level"),
        ("bots.py:Bot(levle=basic)", "Did you mean level"),
        ("bots.py:Bot(level=print(1))", "nothing is evaluated"),
    ],
)
def test_a_bad_spec_is_refused_before_any_game(cli, tmp_path, monkeypatch, spec, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots.py").write_text(BOTS)
    ran = cli("bench", "--levels", f"basic,{spec}", "--out", "run")
    assert (ran.status, ran.out, cause in ran.err) == (2, "", True), ran.err
    assert not (tmp_path / "run").exists()


def test_a_users_class_gets_keyword_arguments_of_its_own_in_each_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots.py").write_text(BOTS)
    typed = 'bots.py:Bot(notes=[1, "a,b)"], level="clauses")'
    assert games(typed) == games("bots.py(level=clauses)") == games("clauses")
    assert cluesat.simulate(1, typed).levels[0] == "bots.py:Bot(level=clauses,notes=[1,'a,b)'])"
    (tmp_path / "bots.py").write_text(BOTS + "class Other(Bot): pass")
    with pytest.raises(ClueError, match="defines Bot and Other"):
        games("bots.py")


def test_the_list_of_players_has_defaults_that_change_nothing(cli):
    listed = cli("players", "--json").json
    assert [player["name"] for player in listed["players"]] == list(BUILT_IN)
    assert tuple(rule["name"] for rule in listed["rules"]) == RuleSet().labels
    for player in listed["players"]:
        spelled_out = ",".join(f"{name}={value}" for name, value in player["parameters"].items())
        assert find_player(f"{player['name']}({spelled_out})").maker is find_player(player["name"]).maker
    screen = cli("players").out
    assert all(one["name"] in screen for kind in ("players", "parameters", "rules") for one in listed[kind])


def test_practice_takes_specs_and_saves_them_in_a_newer_version(tmp_path):
    file = tmp_path / "game.json"
    PracticeGame.open(file, against="bluffer(without=search,level=perfect),basic", level="basic(with=full-hand)")
    assert json.loads(file.read_text())["version"] == 2
    again = PracticeGame.open(file)
    assert again.set_up.against == ("bluffer(level=perfect,without=search)", "basic")
    assert again.notebook.rules == RuleSet("basic", add=["full-hand"])
