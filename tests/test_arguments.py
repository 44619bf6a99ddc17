"""What people naturally pass is taken, and what has no one meaning is refused with a ClueError."""

import inspect
import itertools
from collections import OrderedDict
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest

import cluesat
from cluesat import Accusation, Action, Answer, Deck, Has, InputError, Lacks, Level, Notebook, OneOf, State, Suggestion
from cluesat.model.events import Game
from tests.games import FRIDAY, HEADER, large_deck, marks, notes

SIZES = {"Ann": 4, "Bob": 4, "Cat": 5, "Dan": 5}
TRIO = ("Green", "Wrench", "Lounge")


@pytest.mark.parametrize(
    "arguments",
    [
        {"players": SIZES},
        {"players": pd.Series(SIZES)},
        {"players": SIZES.keys(), "hands": SIZES.values()},
        {"players": list(SIZES), "hands": {"dan": 5, "Cat": 5, "Bob": 4, "Ann": np.int8(4)}},
        {"players": np.array(list(SIZES)), "hands": np.array([4, 4, 5, 5])},
        {"players": iter(SIZES), "hands": iter([4, 4, 5, 5])},
    ],
)
def test_hand_sizes_are_used_however_they_are_given(arguments):
    notebook = Notebook.new(**arguments)
    for card in ("White", "Pipe", "Lounge", "Kitchen"):
        notebook.record(f"Dan has {card}")
    assert notebook.game.table == Notebook.new(list(SIZES), hands=[4, 4, 5, 5]).game.table
    assert notebook["Rope", "Dan"].value == "unknown"
    assert {type(name) for name in notebook.players} == {str}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Notebook.new({"Ann", "Bob", "Cat"}), "has no order"),
        (lambda: Notebook.new(["Ann", "Bob"], hands={9}), "has no order"),
        (lambda: Notebook.new(SIZES, hands=[5, 5, 4, 4]), "different hand sizes"),
        (lambda: Notebook.new(list(SIZES), hands={"Ann": 5}), "no size for Bob, Cat and Dan"),
        (lambda: Notebook.new({"Ann": ["Rope"], "Bob": ["Hall"]}), "whole number"),
        (lambda: Notebook.new(["Ann", "Bob"], me="Ann", hand={"Rope": True, "Hall": False}), "not a list"),
        (lambda: Notebook.new(itertools.repeat("Ann")), "more than 100,000"),
        (lambda: Notebook.new(["Ann", "Bob"], title=7), "title is text"),
        (lambda: Deck(["a"], ["b"], ["c"], ["d", "e"]), "call Deck.of"),
        (lambda: Deck("abc", "def", "ghi"), "not a list"),
        (lambda: notes(level="basic").record(OneOf("Ann", (card for card in ()))), "at least one card"),
        (lambda: notes().at(True), "whole number"),
        (lambda: State.new(board="no"), "True or False"),
        (lambda: State.new(3, board=True, suspects={"Plum", "Green", "White"}), "has no order"),
        (lambda: cluesat.suggest(notes(), at="Hall", summoned="no"), "True or False"),
        (lambda: cluesat.suggest(notes(), seed=None), "whole number"),
        (lambda: cluesat.load(0), "name of a file"),
    ],
)
def test_what_has_no_one_meaning_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_levels_compare_by_how_hard_they_are():
    assert max(Level.COUNTING, Level.CLAUSES) is Level.CLAUSES
    assert sorted(set(Level)) == list(Level)
    assert Level.BASIC < "counting" < Level.CLAUSES <= Level.CLAUSES
    assert not Level.COUNTING >= Level.CLAUSES


@pytest.mark.parametrize("name", ["g.clue", "g.json"])
@pytest.mark.parametrize("change", [{"rooms": ("Hall", "Study")}, {"edition": "mine"}, {"edition": "orchid"}])
def test_a_deck_is_its_cards_whatever_it_is_called(tmp_path, name, change):
    classic = notes().deck
    deck = Deck(classic.suspects, classic.weapons, **{"rooms": classic.rooms, "edition": "classic"} | change)
    Notebook.new(["Ann", "Bob"], edition=deck).save(tmp_path / name)
    assert cluesat.load(tmp_path / name).deck.categories == deck.categories
    assert sorted(sum(State.new(edition=deck).hands, State.new(edition=deck).envelope)) == sorted(deck.cards)


class Unprintable:
    def __str__(self):
        raise ValueError

    __repr__ = object.__repr__


def odd_values():
    return [
        *(None, True, False, -1, 0, 10**5000, 2.5, float("nan"), 1j, ..., object(), Unprintable(), len, Notebook),
        *("", " ", "?", "x", "-1", "\0", "\ud800", "\x1b[2J", "x" * 5000, b"x", bytearray(b"\xff"), Path("no/such")),
        *([], [None], [[]], [1, 2, 3], ["x"] * 3, (), set(), {1, "x"}, {}, {1: 2}, {"x": None}, range(3), iter([])),
        *(
            np.zeros(3),
            np.zeros((2, 2), int),
            np.array(1),
            np.array(["a", "b"]),
            np.float32(1),
            pd.Series([1, 2]),
            pd.NA,
        ),
        itertools.count(),
    ]


def natural_forms(value):
    """Other ways to pass the same thing."""
    if isinstance(value, bool):
        return [np.bool_(value)]
    if isinstance(value, int):
        return [np.int64(value), np.uint8(value)]
    if isinstance(value, Path):
        return [str(value), bytes(value)]
    if isinstance(value, str):
        return [np.str_(value)]
    if isinstance(value, dict):
        return [OrderedDict(value), pd.Series(value)]
    if isinstance(value, list) and isinstance(value[0], str | int):
        return [tuple(value), iter(value), np.array(value), pd.Series(value)]
    return []


def recorded(kind):
    return lambda **fields: notes().record(kind(**fields))


def calls(folder):
    """Each public function, with good arguments, as a call whose result can be compared."""
    friday, state, game = cluesat.load(FRIDAY), State.new(), cluesat.simulate(levels="basic")
    odds, view = cluesat.odds(friday), friday.view
    results = cluesat.bench("basic", games=1, jobs=1, out=folder / "kept")
    board = {"board": True, "suspects": ["Plum", "Green", "Mustard"], "first": "roll"}
    new = {"players": ["Ann", "Bob"], "me": "Ann", "hand": list(friday.deck.cards[2:18:2]), "level": "basic"}
    new |= {"edition": "classic", "hands": [8, 8], "piles": {"Table": 2}, "answering": "first", "title": "T"}
    new |= {"board": True, "hands": [8, 7], "face_up": ["Mustard"]}
    run = {"levels": ["basic"], "against": "basic", "players": 3, "games": 1, "seed": 2, "edition": "orchid"}
    rules = dict.fromkeys(("questions", "answering", "dummies"))
    faults = {"on_fault": "forfeit", "move_seconds": None}
    run |= board | rules | faults | {"rules": None, "inference": False, "out": None, "jobs": 1, "progress": None}
    league = {"entrants": ["basic", "counting"]} | {name: run[name] for name in list(run)[2:] if name != "inference"}
    study = {"sweep": ["with=full-hand"], "ablate": False, "inference_levels": None}
    study |= {"until_clear": False, "baseline": None}
    practice = {"file": None, "suspect": "Plum", "against": ["basic"], "level": "basic", "seed": 1, "first": "roll"}
    standing = {"room": None, "seed": 1, "top": 2, "at": "Hall", "roll": 7, "blocked": ["Q17"], "summoned": False}
    with pytest.raises(cluesat.Contradiction) as contradiction:
        notes("Bob has Plum")
    seat = cluesat.Seat("Ann", friday, Random(1))
    formula, puzzles = cluesat.cnf(friday), cluesat.puzzles("basic", 1)
    exam = cluesat.exam(2)
    idle, tiny = cluesat.rule("idle")(lambda notebook: []), large_deck((3, 3, 3))

    return {
        "load": (lambda **k: cluesat.load(**k).game, {"path": FRIDAY, "level": "basic"}),
        "loads": (lambda **k: cluesat.loads(**k).game, {"text": HEADER, "level": "basic"}),
        "Notebook": (lambda **k: marks(Notebook(**k)), {"game": friday.game, "level": "basic"}),
        "Notebook.new": (lambda **k: Notebook.new(**k).game, new),
        "Notebook.record": (lambda **k: notes().record(**k), {"event": "Bob has Green"}),
        "Notebook.insert": (lambda **k: friday.copy().insert(**k), {"turn": 2, "event": "Dan has Mustard"}),
        "Notebook.replace": (
            lambda **k: friday.copy().replace(**k),
            {"turn": 2, "event": cluesat.Has("Dan", "Mustard").to_dict()},
        ),
        "Notebook.remove": (lambda **k: friday.copy().remove(**k), {"turn": 2}),
        "Notebook.line": (friday.line, {"turn": 2}),
        "Notebook.possible": (friday.possible, {"claim": "Dan has Green"}),
        "Notebook.proves": (friday.proves, {"claim": "Dan has Green"}),
        "Notebook.witness": (lambda **k: friday.copy().witness(**k), {"claim": "Dan has Green"}),
        "dumps": (cluesat.dumps, {"notebook": friday, "form": "json"}),
        "corrections": (cluesat.corrections, {"error": contradiction.value, "top": 2}),
        "Reveals": (recorded(cluesat.Reveals), {"player": "Dan", "cards": ["Green", "White", "Wrench", "Lounge"]}),
        "Leaves": (recorded(cluesat.Leaves), {"player": "Dan"}),
        "why_not": (cluesat.why_not, {"notebook": friday, "claim": "Bob has Green"}),
        "cnf": (cluesat.cnf, {"notebook": friday, "encoding": "totalizer"}),
        "Formula.variable": (formula.variable, {"card": "Rope", "place": "Bob"}),
        "Formula.cell": (formula.cell, {"variable": 3}),
        "Formula.meaning": (formula.meaning, {"literal": 200}),
        "rule": (lambda **k: cluesat.rule(**k)(lambda notebook: []), {"label": "mine"}),
        "check_rule": (cluesat.check_rule, {"rule": idle, "level": "basic", "games": 1, "seed": 2, "edition": tiny}),
        "puzzles": (
            lambda **k: cluesat.puzzles(**k).to_dict(),
            {"level": "basic", "count": 1, "seed": 2, "rule": "last-place", "players": 3, "edition": tiny} | rules,
        ),
        "player": (lambda **k: cluesat.player(**k).ask(cluesat.Seat.of(friday)), {"spec": "basic"}),
        "Seat.of": (lambda **k: cluesat.Seat.of(**k).name, {"notebook": friday, "seed": 2, "room": "Hall"}),
        "describe": (cluesat.describe, {"notebook": friday}),
        "exam": (
            cluesat.exam,
            {"count": 2, "seed": 2, "players": 3, "edition": tiny} | rules,
        ),
        "Exam.save": (exam.save, {"path": folder / "exam.jsonl"}),
        "grade": (cluesat.grade, {"exam": list(exam), "answers": {exam[0].id: "yes"}}),
        "grade_marks": (cluesat.grade_marks, {"notebook": friday, "marks": {("Rope", "Bob"): "no"}}),
        "Puzzles.save": (puzzles.save, {"folder": folder / "puzzles"}),
        "pettingzoo_env": (
            lambda **k: cluesat.pettingzoo_env(**k).possible_agents,
            {
                "players": 3,
                "board": False,
                "level": "basic",
                "opponents": ["basic", "basic"],
                "edition": tiny,
                "render_mode": "ansi",
            },
        ),
        "Notebook.at": (lambda **k: friday.at(**k).game, {"turn": 3}),
        "Notebook.save": (friday.save, {"path": folder / "g.clue"}),
        "Notebook[]": (lambda card, place: friday[card, place], {"card": "Rope", "place": "Bob"}),
        "Deck": (
            lambda **k: Notebook.new(["A", "B"], edition=Deck(**k)).game,
            {"suspects": ["s", "t"], "weapons": ["w"], "rooms": ["r", "q"], "edition": None},
        ),
        "RuleSet": (
            cluesat.RuleSet,
            {"level": "counting", "add": ["search"], "without": ["full-hand"], "solver": "g4", "encoding": "totalizer"},
        ),
        "Suggestion": (recorded(Suggestion), {"by": "Bob", "cards": list(TRIO), "answers": [Answer("Cat", True)]}),
        "Answer": (
            lambda **k: notes().record(Suggestion("Ann", TRIO, (Answer(**k),))),
            {"player": "Bob", "shows": True, "card": "Green"},
        ),
        "Accusation": (recorded(Accusation), {"by": "Bob", "cards": list(TRIO), "correct": False}),
        "Has": (recorded(Has), {"place": "Bob", "card": "Green"}),
        "Lacks": (recorded(Lacks), {"place": "Bob", "card": "Green"}),
        "OneOf": (recorded(OneOf), {"place": "Bob", "cards": list(TRIO)}),
        "View.row": (view.row, {"card": "Rope"}),
        "View.column": (view.column, {"place": "Bob"}),
        "View.added_marks": (view.added_marks, {"event": 1}),
        "View.names": (view.names, {"cells": 5}),
        "why": (cluesat.why, {"notebook": friday, "card": "Mustard", "place": "envelope"}),
        "odds": (lambda **k: cluesat.odds(**k).deals, {"notebook": friday}),
        "Odds[]": (lambda card, place: odds[card, place], {"card": "Green", "place": "Dan"}),
        "Odds.draw": (odds.draw, {"count": 2, "seed": 3}),
        "Odds.chance": (odds.chance, {"claim": "Dan has Green", "given": "Bob lacks Kitchen"}),
        "Fitting.draw": (
            lambda count, random: odds.fitting.draw(count, random).shape,
            {"count": 2, "random": Random(1)},
        ),
        "Fitting.sample": (lambda **k: odds.fitting.sample(**k).shape, {"limit": 2, "random": Random(1)}),
        "suggest": (cluesat.suggest, {"notebook": friday, "beliefs": True} | standing),
        "State.new": (
            lambda **k: State.new(**k).history,
            {"players": 3, "seed": 2, "deal": 2, "edition": "classic"} | board,
        ),
        "State.from_notebook": (
            lambda **k: State.from_notebook(**k).history,
            {"notebook": friday, "seed": 2, "to_move": 2},
        ),
        "State.apply": (lambda **k: state.clone().apply(**k), {"action": Action("accuse", TRIO)}),
        "Action": (
            lambda **k: state.clone().apply(Action(**k)),
            {"kind": "accuse", "cards": list(TRIO), "card": None, "to": None},
        ),
        "State.notebook": (lambda **k: state.notebook(**k).game, {"seat": 2, "level": "basic"}),
        "State.resample": (lambda **k: state.resample(**k).hands, {"seat": 2, "seed": 3}),
        "Seat.shown_to": (seat.shown_to, {"player": "Dan"}),
        "simulate": (
            lambda **k: cluesat.simulate(**k).history,
            {"seed": 2, "levels": ["basic"], "players": 3, "edition": "classic", "deal": 2} | board | rules | faults,
        ),
        "Simulation.notebook": (lambda **k: game.notebook(**k).game, {"seat": 2, "level": "basic"}),
        "bench": (lambda **k: cluesat.bench(**k).rows, run | study),
        "league": (lambda **k: cluesat.league(**k).ratings, league),
        "Results.table": (
            results.table,
            {"format": "csv", "only": "rows", "baseline": None, "labels": {"basic": "Ours"}},
        ),
        "load_results": (lambda **k: cluesat.load_results(**k).rows, {"folder": folder / "kept"}),
        "Results.save_report": (results.save_report, {"path": folder / "report.html"}),
        "explore": (
            lambda **k: cluesat.explore(**k).notebook.game,
            {"source": FRIDAY, "level": "basic", "turn": 2, "seat": 1, "compare": "clauses"},
        ),
        "practice": (lambda **k: cluesat.practice(**k).notebook.game, practice | {"edition": "classic"}),
        "plot": (lambda **k: len(cluesat.plot(**k).axes), {"source": friday.at(0), "ax": None, "labels": None}),
    }


@pytest.fixture(scope="module")
def every_call(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cluesat.display.documents._plots", lambda results: [])
        patch.chdir(folder := tmp_path_factory.mktemp("arguments"))
        yield calls(folder)


@pytest.mark.slow
def test_every_public_function_and_argument_is_tried(every_call):
    tried = {f"{name}.{argument}" for name, (_, good) in every_call.items() for argument in good}
    functions = [name for name in cluesat.__all__ if inspect.isfunction(getattr(cluesat, name))]
    public = {f"{name}.{one}" for name in functions for one in inspect.signature(getattr(cluesat, name)).parameters}
    assert public - tried == {"bench.scheduler", "league.scheduler"}  # An address would be looked up on the network.


@pytest.mark.slow
def test_natural_forms_give_the_same_result(every_call):
    for name, (call, good) in every_call.items():
        expected = call(**good)
        for argument, value in good.items():
            for form in natural_forms(value):
                assert repr(call(**good | {argument: form})) == repr(expected), (name, argument, form)


@pytest.mark.slow
def test_odd_arguments_give_a_sound_result_or_a_clue_error(every_call):
    random, faults, refused = Random(1), [], 0
    for name, (call, good) in every_call.items():
        singly = [{argument: value} for argument in good for value in odd_values()]
        in_pairs = [
            {argument: random.choice(odd_values()) for argument in random.sample([*good] * 2, 2)} for _ in range(10)
        ]
        for odd in singly + in_pairs:
            if "jobs" in odd and odd["jobs"] is None:
                continue
            try:
                result = call(**good | odd)
                if isinstance(result, Game):
                    Notebook(result, "basic").save("sound.json")
                    assert cluesat.load("sound.json").game == result
                    Path("sound.json").unlink()
            except cluesat.ClueError as error:
                assert str(error).replace("\n", "").isprintable(), (name, odd)
                refused += 1
            except Exception as error:
                faults.append(f"{name} { ({key: type(value) for key, value in odd.items()}) }: {error!r:.100}")
    assert faults == []
    assert refused > 4000
