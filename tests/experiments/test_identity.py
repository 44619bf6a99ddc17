"""A player is its source and its parameters, and a deck is its cards."""

import dataclasses
import importlib
import json
import shutil
import sys
import types
from functools import partial

import numpy as np
import pytest

import cluesat
from cluesat.players.standard import Basic, MostCrosses
from tests.games import ROOT

STORED = ROOT / "tests/data/formats"
MINE = "from cluesat.players.standard import Basic\n\n\nclass Mine(Basic):\n    pass\n"
WITH_NEIGHBOURS = """
import random
from helper import Parent

class P(Parent):
    def ask(self, seat):
        import late.part
        assert random.Random and late.part.PARENT == Parent.__name__
        return super().ask(seat)
"""
SMALL = cluesat.Deck(("Ann", "Zoë", "Cat"), ("Axe", "Bow", "Club"), ("Attic", "Barn", "Cellar"))


def run(levels, games=2, **more):
    return cluesat.bench(levels, games=games, **{"jobs": 1, "out": "run"} | more)


def turns(results):
    return [row.mean_turns for row in results.rows]


def manifest(home):
    return json.loads((home / "run/manifest.json").read_text())


def write_player(folder, parent, name="p"):
    (folder / "late").mkdir(parents=True)
    (folder / f"{name}.py").write_text(WITH_NEIGHBOURS)
    (folder / "helper.py").write_text(f"from cluesat.players.standard import {parent} as Parent")
    (folder / "late/part.py").write_text(f"PARENT = {parent!r}")


class Tuned(Basic):
    def __init__(self, level="basic", extra=None):
        self.level = level


def closure(level):
    return lambda: Tuned(level)


def local_class(chosen):
    class Local(Basic):
        level = chosen

    return Local


def capturing_class(chosen):
    class Local(Basic):
        def __init__(self):
            self.level = chosen

    return Local


@dataclasses.dataclass
class Factory:
    level: str

    def __call__(self):
        return Tuned(self.level)


@pytest.mark.parametrize(("name", "jobs"), [("p", 1), ("p", 2), ("random", 2), ("numpy", 1), ("p.v2", 2)])
def test_each_file_is_its_own_module_with_its_own_neighbours(home, name, jobs):
    write_player(home / "v1", "Basic", name)
    write_player(home / "v2", "MostCrosses", name)
    found = turns(run(f"v1/{name}.py:P,v2/{name}.py:P", jobs=jobs, out=None))
    assert found == turns(run("basic,most-crosses", out=None))
    assert found[0] != found[1]


def test_a_file_that_is_edited_is_loaded_again(home):
    write_player(home, "Basic")
    run("p.py:P", out=None)
    (home / "p.py").write_text("from cluesat.players.standard import MostCrosses as P")
    assert turns(run("p.py:P", out=None)) == turns(run("most-crosses", out=None))


@pytest.mark.parametrize(
    "make",
    [
        lambda level: level,
        lambda level: partial(Tuned, level),
        lambda level: partial(Tuned, level=cluesat.RuleSet(level)),
        lambda level: partial(Tuned, extra={"weights": np.full(2000, len(level)), "cards": {"a", "b"}}),
        lambda level: eval(f"lambda: Tuned({level!r})"),
        lambda level: eval("lambda: Tuned(level)", {"Tuned": Tuned, "level": level}),
        lambda level: type("Made", (Basic,), {"level": level}),
        lambda level: Factory(level).__call__,
        closure,
        local_class,
        capturing_class,
        Factory,
    ],
)
def test_under_one_label_the_same_parameters_resume_and_others_are_refused(home, make):
    run({"x": make("basic")})
    before = (home / "run/manifest.json").read_bytes()
    with pytest.raises(cluesat.InputError, match="different experiment, with another player as x"):
        run({"x": make("perfect")})
    assert (home / "run/manifest.json").read_bytes() == before
    assert turns(run({"x": make("basic")}, games=3)) == turns(run("basic", games=3, out=None))


def test_a_built_in_name_is_no_disguise(home):
    run("basic")
    with pytest.raises(cluesat.InputError, match=r"another player as basic \(basic, not most-crosses\)"):
        run({"basic": MostCrosses})


def test_another_rival_is_refused(home):
    run("basic", against=partial(Tuned, "basic"))
    with pytest.raises(cluesat.InputError, match="with other parameters"):
        run("basic", against=partial(Tuned, "perfect"))


@pytest.mark.parametrize("name", ["p.py:P", "p:P"])
def test_one_name_from_two_folders_is_two_players(home, monkeypatch, name):
    write_player(home / "v1", "Basic")
    write_player(home / "v2", "MostCrosses")
    monkeypatch.chdir(home / "v1")
    run(name, out=home / "run")
    monkeypatch.chdir(home / "v2")
    with pytest.raises(cluesat.InputError, match=r"\.\./v1/p\.py:P, not \.\./v2/p\.py:P"):
        run(name, out=home / "run")


def test_a_class_that_a_program_has_changed_is_another_player(home, monkeypatch):
    monkeypatch.syspath_prepend(home)
    mine = importlib.import_module("mine").Mine
    run(mine)
    mine.level = "perfect"
    with pytest.raises(cluesat.InputError, match="with other parameters"):
        run(mine)
    with pytest.raises(cluesat.PlayerError, match="another player when a worker imports it"):
        run(mine, jobs=2, out=None)


def test_the_same_player_resumes_by_any_name_and_an_edit_is_noted(cli, home):
    run(["basic", "mine.py:Mine"])
    for games, name in enumerate(["./mine.py:Mine", "mine:Mine", home / "mine.py:Mine"], 3):
        results = run([partial(Basic), name], games=games)
        assert [(row.player, row.games) for row in results.rows] == [("basic", games), ("mine.py:Mine", games)]
        assert len(results.software) == 1
    (home / "mine.py").write_text(MINE.replace("pass", "level = 'perfect'"))
    assert len(run("basic,mine:Mine", games=6).software) == 2


def test_a_class_that_is_typed_again_in_a_notebook_resumes_and_is_noted(home, monkeypatch):
    main = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)
    for games, answer in [(2, "seat.notebook.solution"), (3, "None or seat.notebook.solution or None")]:
        exec(MINE.replace("pass", f"def accuse(self, seat): return {answer}"), vars(main))
        results = run(main.Mine, games=games)
    assert len(results.software) == 2


def test_a_scripts_variable_that_its_class_reads_is_a_parameter(home, monkeypatch):
    main = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)
    exec(MINE.replace("pass", "def __init__(self): self.level = chosen"), vars(main))
    main.chosen = "basic"
    run(main.Mine)
    main.chosen = "perfect"
    with pytest.raises(cluesat.InputError, match="with other parameters"):
        run(main.Mine)


@pytest.mark.parametrize("whole_project", [False, True])
def test_a_folder_may_move_alone_or_with_its_players(home, monkeypatch, whole_project):
    run("mine.py:Mine")
    moved = shutil.copytree(home / "run", home / "elsewhere/run")
    if whole_project:
        shutil.copy(home / "mine.py", moved.parent)
        monkeypatch.chdir(moved.parent)
    assert run("./mine.py:Mine", games=3, out=moved).rows[0].games == 3


def test_only_a_folder_that_needs_it_has_the_second_version(home):
    run([Basic, "perfect"])
    assert (manifest(home)["version"], list(manifest(home))) == (1, ["version", "arguments", "software"])
    shutil.rmtree(home / "run")
    run({"x": "basic"})
    assert (manifest(home)["version"], manifest(home)["players"]) == (2, {"x": {"source": "basic"}})


def test_a_folder_of_the_first_version_resumes_and_its_games_unmask_another_player(cli, home):
    shutil.copytree(STORED / "results-1.custom", home / "run")
    (home / "mine.py").write_text(MINE)
    levels = {"x": "basic", "mine.py:Mine": "mine.py:Mine", "perfect": "perfect"}
    assert cli("report", "run", "--json").json["rows"][0]["games"] == 2
    for label in levels:
        with pytest.raises(cluesat.InputError, match=f"another player as {label}"):
            run(levels | {label: "most-crosses"}, players=3)
    results = run(levels, players=3, games=3)
    assert results.rows == run(levels, players=3, games=3, out=None).rows
    assert len({used["mine.py:Mine"] for used in results.software}) == 1


def test_a_folder_of_the_second_version_opens_without_running_its_players(cli, home):
    shutil.copytree(STORED / "results-2", home / "run")
    (home / "mine.py").write_text("raise SystemExit")
    assert cluesat.load_results("run").plan.edition == SMALL
    assert [row["player"] for row in cli("report", "run", "--json").json["rows"]] == ["x", "own"]
    assert "Zoë" in cli("simulate", "--replay", "run").out
    file = home / "run/manifest.json"
    file.write_text(file.read_text().replace('"Axe"', '"Ann"'))
    assert 'manifest.json, $.arguments.edition.weapons: the name "Ann" is already taken' in cli("report", "run").err


def test_a_deck_is_its_cards(cli, home):
    classic = cluesat.simulate().notebook().deck
    deck = dataclasses.replace(classic, rooms=("Hall", "Study"))
    games = [cluesat.simulate(edition=deck, deal=deal) for deal in (1, 2, 3)]
    run("perfect", edition=deck, jobs=2)
    assert turns(run("perfect", games=3, edition=deck)) == [sum(game.turns for game in games) / 3]
    assert "your own deck of 14 cards" in " ".join(cli("report", "run").out.split())
    assert cli("simulate", "--replay", "run", "--game", 2, "--json").status == 0
    with pytest.raises(cluesat.InputError, match="edition of your own, not classic"):
        run("perfect", games=3)
    with pytest.raises(cluesat.InputError, match="a deck of other cards"):
        run("perfect", games=3, edition=SMALL)
    run("perfect", out="classic")
    assert run("perfect", games=3, out="classic", edition=cluesat.Deck(*classic.categories)).plan.edition == "classic"
