"""A player is its source files and its parameters, and a deck is its cards."""

import dataclasses
import importlib
import json
import linecache
import shutil
import subprocess
import sys
import types
from functools import partial

import numpy as np
import pytest

import cluesat
from cluesat.notation.migrations import RESULTS_VERSION
from cluesat.players.standard import Basic, MostCrosses
from tests.games import ROOT

pytestmark = pytest.mark.usefixtures("no_plots")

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


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write(home, files):
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)


def bot(level, top=""):
    """The text of a player that works out its level as it is made."""
    *before, last = level.split("; ")
    body = "; ".join([*before, f"self.level = {last}"])
    return f"{top}\n" + MINE.replace("Mine", "Bot").replace("pass", f"def __init__(self, file=None): {body}")


@pytest.fixture(autouse=True)
def own_modules_are_forgotten(tmp_path):
    yield
    for name, module in list(sys.modules.items()):
        if str(tmp_path) in str(getattr(module, "__dict__", {}).get("__file__")):
            del sys.modules[name]


@pytest.fixture
def cell(home, monkeypatch):
    """A function that runs a cell as Jupyter does, and returns the notebook's module."""
    main = types.ModuleType("__main__")
    monkeypatch.setitem(sys.modules, "__main__", main)

    def run_cell(text):
        name = f"/ipykernel/{hash(text)}.py"
        monkeypatch.setitem(linecache.cache, name, (len(text), None, text.splitlines(keepends=True), name))
        exec(compile(text, name, "exec"), vars(main))
        return main

    return run_cell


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
        lambda level: type("Made", (Basic,), {"level": level}),
        lambda level: Factory(level).__call__,
        local_class,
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
    with pytest.raises(cluesat.InputError, match=r"mine\.py:Mine has changed"):
        run(mine)
    with pytest.raises(cluesat.PlayerError, match="another player when a worker imports it"):
        run(mine, jobs=2, out=None)


def test_the_same_player_resumes_by_any_name(home):
    run(["basic", "mine.py:Mine"])
    for games, name in enumerate(["./mine.py:Mine", "mine:Mine", home / "mine.py:Mine"], 3):
        results = run([partial(Basic), name], games=games)
        assert [(row.player, row.games) for row in results.rows] == [("basic", games), ("mine.py:Mine", games)]
        assert len(results.software) == 1


LEVEL = 'LEVEL = "basic"'
RULE = 'import cluesat\n\n@cluesat.rule("mine")\ndef mine(notebook):\n    assert "basic"\n    return []\n'
READ = "from pathlib import Path"
PROJECTS = {
    "its own file": ("bot.py", {"bot.py": bot('"basic"')}),
    "a helper": ("helper.py", {"bot.py": bot("LEVEL", "from helper import LEVEL"), "helper.py": LEVEL}),
    "a late import": ("helper.py", {"bot.py": bot("import helper; helper.LEVEL"), "helper.py": LEVEL}),
    "an import by name": (
        "helper.py",
        {"bot.py": bot('import_module("helper").LEVEL', "from importlib import import_module"), "helper.py": LEVEL},
    ),
    "a relative import in a sub-package": (
        "kit/b.py",
        {
            "bot.py": bot("from kit.inner import a; a.b.LEVEL"),
            "kit/__init__.py": "",
            "kit/inner/a.py": "from .. import b",
            "kit/b.py": LEVEL,
        },
    ),
    "a rule that its level names": ("r.py", {"bot.py": bot('"basic(with=r.py:mine)"'), "r.py": RULE}),
    "a file of data": (
        "data/level.txt",
        {"bot.py": bot('(Path(__file__).parent / "data" / "level.txt").read_text()', READ), "data/level.txt": "basic"},
    ),
}


@pytest.mark.parametrize("project", PROJECTS)
def test_an_edited_file_is_named_and_the_folder_takes_games_again_once_it_is_restored(cli, home, project):
    edited, files = PROJECTS[project]
    write(home, files)
    command = "bench", "--levels", "bot.py:Bot", "--jobs", 1, "--out", "run", "--games"
    assert cli(*command, 2).status == 0
    before = files_of(home / "run")
    write(home, {edited: files[edited].replace("basic", "perfect")})
    ran = cli(*command, 4)
    assert (ran.status, files_of(home / "run")) == (2, before)
    assert f"({edited} has changed since its games were played). Choose a new folder, or restore it" in ran.err
    write(home, files)
    assert turns(run("bot.py:Bot", games=4)) == turns(run("basic", games=4, out=None))


@pytest.mark.parametrize(
    "command",
    [
        ("league", "basic,counting(with=r.py:mine)"),
        ("bench", "--levels", "basic", "--against", "basic(with=r.py:mine)"),
        ("bench", "--levels", "basic", "--inference-levels", "basic(with=r:mine)"),
        ("bench", "--levels", "bot.py:Bot(file='helper.py')"),
    ],
)
def test_an_edit_is_refused_wherever_the_code_is_named(cli, home, command):
    write(home, {"r.py": f"import helper\n{RULE}", "helper.py": LEVEL, "bot.py": bot('"basic"')})
    more = "--players", 2, "--jobs", 1, "--out", "run", "--games"
    assert [cli(*command, *more, games).status for games in (1, 5)] == [0, 0]
    write(home, {"helper.py": ""})
    assert "helper.py has changed" in cli(*command, *more, 9).err


def test_a_file_that_the_player_does_not_use_and_what_it_writes_may_change(home):
    top = 'NOTES = "notes.txt"\nSEEN = []'
    write(home, {"bot.py": bot('open(NOTES, "a").close(); SEEN.append(1); "basic"', top), "notes.txt": ""})
    run("bot.py:Bot")
    write(home, {"mine.py": "", "notes.txt": "more"})
    assert run("bot.py:Bot", games=3).rows[0].games == 3


@pytest.mark.parametrize("helper", ["LEVEL = 'basic'\ndef level(): return LEVEL", "def level(): return 'basic'"])
def test_the_games_of_a_module_loaded_before_an_edit_are_not_taken_for_those_of_the_new_file(home, monkeypatch, helper):
    write(home, {"bot.py": bot("helper.level()", "import helper"), "helper.py": helper})
    monkeypatch.syspath_prepend(home)
    old = importlib.import_module("bot").Bot
    run(old)
    write(home, {"helper.py": helper.replace("basic", "perfect")})
    with pytest.raises(cluesat.InputError, match=r"helper\.py has changed"):
        run(old, games=3)
    run(old, out="second")
    del sys.modules["bot"], sys.modules["helper"]
    with pytest.raises(cluesat.InputError, match=r"helper\.py(:LEVEL has changed| was edited after Python had loaded)"):
        run(importlib.import_module("bot").Bot, games=3, out="second")


def test_a_variable_that_a_program_sets_in_a_players_module_is_a_parameter(home, monkeypatch):
    write(home, {"bot.py": bot("LEVEL", LEVEL)})
    monkeypatch.syspath_prepend(home)
    module = importlib.import_module("bot")
    run(module.Bot)
    module.LEVEL = "perfect"
    with pytest.raises(cluesat.InputError, match=r"bot\.py:LEVEL has changed"):
        run(module.Bot, games=3)
    with pytest.raises(cluesat.PlayerError, match=r"another player when a worker imports it.*bot\.py:LEVEL"):
        run(partial(module.Bot), jobs=2, out=None)


@pytest.mark.parametrize(("jobs", "imported"), [(1, False), (1, True), (2, False), (2, True)])
def test_an_edit_during_a_run_does_not_reach_its_games(home, monkeypatch, jobs, imported):
    write(home, {"bot.py": bot("import helper; helper.LEVEL"), "helper.py": LEVEL})
    monkeypatch.syspath_prepend(home)
    player = importlib.import_module("bot").Bot if imported else "bot.py:Bot"
    monkeypatch.setattr(
        "cluesat.experiments.fast.KernelHelp.is_worth_loading", lambda *_, **__: write(home, {"helper.py": "LEVEL = 0"})
    )
    assert turns(run(player, jobs=jobs)) == turns(run("basic", out=None))


def test_an_installed_player_is_the_files_of_its_package(home, monkeypatch):
    write(home / "site-packages", {"bots/__init__.py": bot('"basic"'), "bots/helper.py": ""})
    monkeypatch.syspath_prepend(home / "site-packages")
    run("bots:Bot")
    run("bots:Bot", games=3)
    write(home / "site-packages", {"bots/helper.py": LEVEL})
    with pytest.raises(cluesat.InputError, match="the package bots has changed"):
        run("bots:Bot", games=4)


@pytest.mark.parametrize("player", [closure("basic"), capturing_class("basic"), "bot.py:Bot"])
def test_a_player_with_no_identity_plays_but_cannot_resume(home, player):
    write(home, {"bot.py": bot('__import__("ma" + "th"); "basic"')})
    assert turns(run({"x": player})) == turns(run("basic", out=None))
    with pytest.raises(cluesat.InputError, match="x that cannot be shown to be this one, because"):
        run({"x": player}, games=3)


CELL = """
from cluesat.players.standard import Basic
import helper
chosen = {"level": "basic"}

def level():
    return chosen["level"] or helper.LEVEL

class Mine(Basic):
    patience = 3

    def __init__(self):
        super().__init__()
        self.level = level()
"""


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("= level()", "= 'perfect'", "Mine.__init__"),
        ("return chosen", "return None or chosen", "__main__:level"),
        ('"basic"}', '"perfect"}', "chosen"),
        ("patience = 3", "patience = 4", "__main__:Mine"),
    ],
)
def test_a_class_from_a_cell_resumes_by_its_text_and_what_it_reads(home, cell, monkeypatch, old, new, named):
    write(home, {"helper.py": LEVEL})
    monkeypatch.syspath_prepend(home)
    run(cell(CELL).Mine)
    with pytest.raises(cluesat.InputError, match=f"{named}.* changed"):
        run(cell(CELL.replace(old, new)).Mine, games=3)
    assert run(cell(f"other = 1\n{CELL}").Mine, games=3).rows[0].games == 3
    write(home, {"helper.py": ""})
    with pytest.raises(cluesat.InputError, match=r"helper\.py has changed"):
        run(cell(CELL).Mine, games=4)


@pytest.mark.slow
def test_a_script_may_ask_for_more_games_but_not_change_its_player(home):
    def played(text, games):
        write(home, {"s.py": f"{text}\nimport cluesat\ncluesat.bench(Mine, games={games}, jobs=1, out='run')"})
        return subprocess.run([sys.executable, "s.py"], capture_output=True, text=True).stderr

    write(home, {"helper.py": LEVEL})
    assert (played(CELL, 1), played(CELL, 2)) == ("", "")
    assert "s.py:chosen has changed" in played(CELL.replace('"basic"', '"perfect"'), 3)


@pytest.mark.parametrize("whole_project", [False, True])
def test_a_folder_may_move_alone_or_with_its_players(home, monkeypatch, whole_project):
    run("mine.py:Mine")
    moved = shutil.copytree(home / "run", home / "elsewhere/run")
    if whole_project:
        shutil.copy(home / "mine.py", moved.parent)
        monkeypatch.chdir(moved.parent)
    assert run("./mine.py:Mine", games=3, out=moved).rows[0].games == 3


def test_an_upgrade_is_refused_only_for_players_whose_games_rest_on_it(home):
    for player in ("basic", "person"):
        run(player, out=player)
        file = home / player / "manifest.json"
        file.write_text(file.read_text().replace(f'"numpy": "{np.__version__}"', '"numpy": "1.0"'))
    assert len(run("basic", games=3, out="basic").software) == 2
    with pytest.raises(cluesat.InputError, match=r"played by numpy version 1\.0"):
        run("person", games=3, out="person")


FIRST = {"against": "basic", "players": 3, "board": True, "suspects": ["Plum", "Green", "White"]}


def test_an_old_folder_of_built_in_players_goes_on_in_the_newest_version(home):
    shutil.copytree(STORED / "results-1", home / "run")
    assert run("perfect", games=6, **FIRST).rows == run("perfect", games=6, out=None, **FIRST).rows
    assert (manifest(home)["version"], list(manifest(home)["players"])) == (RESULTS_VERSION, ["perfect", "basic"])
    shutil.copytree(STORED / "results-2.ablation", home / "ablation")
    ablation = {"ablate": True, "players": 3, "edition": cluesat.load_results("ablation").plan.edition}
    assert run("basic", out="ablation", **ablation).rows == run("basic", out=None, **ablation).rows


@pytest.mark.parametrize("replaced", [False, True])
def test_an_old_folder_stays_whole_if_the_run_is_killed_as_its_manifest_is_lifted(home, replaced):
    shutil.copytree(STORED / "results-1", home / "run")
    before = cluesat.load_results("run").rows
    die = f"replace = os.replace; os.replace = lambda *paths: ({replaced} and replace(*paths), os._exit(9))"
    script = f"import os, cluesat; {die}; cluesat.bench('perfect', games=6, jobs=1, out='run', **{FIRST})"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert (manifest(home)["version"], cluesat.load_results("run").rows) == (RESULTS_VERSION if replaced else 1, before)
    assert run("perfect", games=6, **FIRST).rows[0].games == 6


def test_an_old_folder_of_a_users_player_opens_and_takes_no_more_games(cli, home):
    before = files_of(shutil.copytree(STORED / "results-1.custom", home / "run"))
    (home / "mine.py").write_text(MINE)
    with pytest.raises(cluesat.InputError, match="an earlier release played it"):
        run({"x": "basic", "mine.py:Mine": "mine.py:Mine", "perfect": "perfect"}, players=3, games=3)
    assert files_of(home / "run") == before
    assert [row["games"] for row in cli("report", "run", "--json").json["rows"]] == [2, 2, 2]


def test_a_report_of_several_folders_keeps_their_rows_apart(cli, home):
    for level in ("basic", "perfect"):
        write(home, {"bot.py": bot(repr(level))})
        run("bot.py:Bot", out=level)
    rows = cli("report", "basic", "perfect", "--json").json["rows"]
    assert [row["mean_turns"] for row in rows] == turns(run("basic,perfect", out=None))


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
    deck = cluesat.Deck(classic.suspects, classic.weapons, ("Hall", "Study"), "classic")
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


@pytest.mark.parametrize(("published", "answering"), [(True, "everyone"), (False, "first")])
@pytest.mark.slow
def test_a_deck_has_one_rule_for_answering_wherever_it_is_given(home, published, answering):
    names = ["Ann", "Bob", "Cat"]
    deck = cluesat.Notebook.new(names, edition="master-detective", hands=[9, 9, 9]).deck
    deck = deck if published else cluesat.Deck(*deck.categories)
    checked = set()

    @cluesat.rule("looks")
    def looks(notebook):
        checked.add(notebook.game.table.answering)
        return []

    cluesat.check_rule(looks, games=1, edition=deck)
    environment = cluesat.pettingzoo_env(players=3, edition=deck)
    environment.reset(seed=1)
    game = cluesat.simulate(1, "basic", players=3, edition=deck)
    benched = run("basic", games=1, players=3, edition=deck)
    tables = [
        cluesat.Notebook.new(names, edition=deck, hands=[9, 9, 9]).game.table,
        cluesat.State.new(3, edition=deck).history.table,
        game.history.table,
        cluesat.load_results("run").plan.by_size[3].table,
        cluesat.league("basic,counting", players=3, games=1, jobs=1, edition=deck).plan.by_size[3].table,
        cluesat.puzzles(level="counting", count=1, edition=deck)[0].notebook.game.table,
        environment.unwrapped.game.history.table,
    ]
    assert checked | {table.answering for table in tables} == {answering}
    assert turns(benched) == [game.turns]


def test_what_a_scripts_player_counts_or_remembers_as_it_plays_is_no_edit(home):
    script = """
import cluesat

CACHE = {}

class Memo(cluesat.Player):
    calls = 0

    def ask(self, seat):
        CACHE[seat.name] = 1
        Memo.calls += 1
        return [seat.random.choice(cards) for cards in seat.notebook.candidates]

for games in (1, 2):
    cluesat.bench(Memo, games=games, jobs=1, out="run")
"""
    write(home, {"s.py": script})
    assert subprocess.run([sys.executable, "s.py"], capture_output=True, text=True).stderr == ""
