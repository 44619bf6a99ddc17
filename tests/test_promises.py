"""What programs use keeps working, and what they saved keeps opening. Add to tests/data; never take from it."""

import dataclasses
import inspect
import json
import shutil
import subprocess
import sys
import typing

import pytest
import typer.main

import cluesat
from cluesat.apps.practice.game import PracticeGame
from cluesat.cli.app import app
from cluesat.notation import migrations
from tests.games import FRIDAY, HEADER, ROOT, hinted_actions

DATA = ROOT / "tests/data"
STORED = DATA / "formats"
INTERNAL = {"Deck.category", "Deck.index", "Deck.mask", "Deck.names", "Deck.trio", "Level.rank"}
INTERNAL |= {"RuleSet.functions", "RuleSet.sat", "View.layout", "RuleSet.own", "RuleSet.built_in"}
ONLY_THESE = {
    "Fitting": {"draw", "sample"},
    "Game": {"table", "me", "hand", "events", "title", "board"},
    "Games": set(),
    "History": {"deal", "events", "turns", "walks"},
    "Plan": set(),
    "Reach": set(),
    "Table": {"deck", "players", "sizes", "piles", "answering", "face_up", "places"},
    "Turn": {"player", "kinds", "asked", "walk", "room"},
    "Deal": {"envelope", "hands", "piles"},
    "Walk": {"player", "start", "dice", "end"},
    "Formula": {"variable", "cell", "meaning", "origins", "encoding"},
}
"""Types that are named so that annotations can use them. Their other members are internal."""


def arguments(name, function):
    """Those that may be given by position keep their places."""
    given = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    return [
        f"{name}({p.name}=)" if p.kind is p.KEYWORD_ONLY else f"{name}({at}: {p.name})" for at, p in enumerate(given)
    ]


def library():
    notebook = cluesat.load(FRIDAY)
    values = [notebook, cluesat.odds(notebook), cluesat.simulate(), cluesat.Contradiction(""), cluesat.cnf(notebook)]
    made_by_users = {
        "Accusation",
        "Action",
        "Answer",
        "Deck",
        "Has",
        "Lacks",
        "Leaves",
        "Notebook",
        "Reveals",
        "OneOf",
        "RuleSet",
        "Suggestion",
    }
    for name in cluesat.__all__:
        value = getattr(cluesat, name)
        yield name
        if inspect.isfunction(value) or name in made_by_users:
            yield from arguments(name, value)
        if inspect.isclass(value):
            fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
            held = [member for one in values if type(one) is value for member in vars(one)]
            inherited = [
                member for base in value.__mro__ if base.__module__.startswith("cluesat") for member in vars(base)
            ]
            members = {*inherited, *fields, *held, *getattr(value, "__members__", ())}
            for member in members & ONLY_THESE.get(name, members):
                if not member.startswith("_") and f"{name}.{member}" not in INTERNAL:
                    yield f"{name}.{member}"
                    if inspect.isfunction(method := getattr(value, member, None)) or inspect.ismethod(method):
                        yield from arguments(f"{name}.{member}", method)


def flags():
    for name, command in typer.main.get_command(app).commands.items():
        yield from (f"cluesat {name} {flag}" for param in command.params for flag in param.opts)


def keys(value, path):
    """A key that is a name or a number, and so differs from game to game, is a star."""
    named = path.endswith(
        (
            "grid",
            "grid.*",
            "lengths",
            "second",
            "rules",
            "_player",
            "shows",
            "threats",
            "show",
            "lengths.*",
            "parameters",
        )
    )
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield (here := f"{path}.{'*' if named else key}")
        yield from keys(inner, here)
    for inner in value if isinstance(value, list) else ():
        yield from keys(inner, f"{path}[]")


def printed(cli):
    few = "--levels", "basic,perfect", "--games", 2, "--jobs", 1
    for command in (
        ("bench", *few, "--inference"),
        ("league", "basic,counting", "--games", 2, "--jobs", 1),
        ("players",),
        ("solve", FRIDAY),
        ("odds", FRIDAY),
        ("why", FRIDAY, "Mustard", "envelope"),
        ("query", FRIDAY, "Bob has Green", "--why"),
        ("puzzle", "--count", 1),
        ("suggest", FRIDAY, "--at", "Hall"),
        ("simulate",),
        ("export", FRIDAY, "--to", "clue"),
    ):
        yield from keys(cli(*command, "--json").json, f"json of {command[0]}")
    yield from keys(cli("solve", "-", "--json", stdin=HEADER + "Bob has Plum").json, "json of an error")


def test_the_public_names_flags_and_json_keys_are_those_listed(cli):
    found, listed = {*library(), *flags(), *printed(cli)}, set((DATA / "public.txt").read_text().splitlines())
    assert not listed - found, "these were promised"
    assert not found - listed, "if these are meant to be public, add them to tests/data/public.txt"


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
    assert wanted == {path.stem for path in STORED.iterdir()}


@pytest.mark.parametrize("name", ["game-1.json", "game-1.clue"])
def test_a_stored_game_opens_whole(cli, name):
    stored = json.loads((STORED / "game-1.json").read_text())
    written = cli("export", STORED / name, "--to", "json").json
    assert {key: written[key] for key in stored} == stored
    assert {event["type"] for event in stored["events"]} == {"suggestion", "accusation", "has", "lacks", "one_of"}


@pytest.mark.parametrize("name", ["game-2.json", "game-2.clue"])
def test_a_stored_game_of_version_2_opens_whole(cli, name):
    stored = json.loads((STORED / "game-2.json").read_text())
    assert cli("export", STORED / name, "--to", "json").json == stored
    assert (stored["version"], stored["board"], stored["face_up"]) == (2, True, ["Ballroom", "Library", "Wrench"])
    assert [event["type"] for event in stored["events"]] == ["suggestion", "reveals", "leaves"]


def test_results_of_the_first_expert_go_on_and_say_where_it_changed(cli, tmp_path):
    folder = shutil.copytree(DATA / "first-expert/results", tmp_path / "results")
    before = (folder / "games.jsonl").read_text()
    assert "changed" not in cli("report", folder).out
    cli("bench", "--levels", "expert", "--against", "most-crosses", "--games", 8, "--jobs", 1, "--out", folder)
    after = (folder / "games.jsonl").read_text()
    assert (after.startswith(before), len(after.splitlines())) == (True, 8)
    assert "EXPERT changed from version 1 to 2 after line 4 of" in " ".join(cli("report", folder).out.split())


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


def test_every_type_that_a_public_signature_names_is_public():
    public = {name: getattr(cluesat, name) for name in cluesat.__all__}
    late = dict.fromkeys(["Source", "Axes", "Figure", "ClueEnv", "ExplorerWidget", "PracticeWidget"], object)
    hints = []
    for name in {line.partition("(")[0] for line in library()}:
        owner, _, member = name.partition(".")
        value = inspect.getattr_static(public[owner], member, None) if member else public[owner]
        for attribute in ("fget", "func", "__func__"):
            value = getattr(value, attribute, value)
        if inspect.isfunction(value):
            hints += typing.get_type_hints(value, localns=public | late).values()
        elif member:
            hints.append(typing.get_type_hints(public[owner], localns=public | late).get(member))
    ours = {one for hint in hints for one in types_in(hint) if one.__module__.startswith("cluesat")}
    assert len(ours) > 40
    assert ours <= {value for value in public.values() if isinstance(value, type)}
