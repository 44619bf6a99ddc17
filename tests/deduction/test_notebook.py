import copy
import pickle
import random

import pytest
from pysat.formula import CNF
from pysat.solvers import Glucose4

import cluesat
from cluesat import Answer, Clue, Notebook, Suggestion
from cluesat.deduction.backbone import Backbone
from cluesat.deduction.contradictions import check_fits
from cluesat.deduction.dimacs import write_dimacs
from tests import twins
from tests.games import FRIDAY, LEVELS, notes, only, simulated, small_game
from tests.scale import scaled, seeds


def state(notebook):
    return notebook.game, notebook.level, notebook.marks, notebook.clues


def test_a_notebook_needs_no_file():
    notebook = Notebook.new(
        ["Ann", "Bob"],
        me="ann",
        hand=["scarlet", "Col. Mustard", "candlestick", "dagger", "kitchen", "ballroom", "STUDY"],
        piles={"Table": 4},
    )
    event = notebook.record(Suggestion("ann", ("rope", "Hall", "Plum"), (Answer("bob", True, "hall"),)))
    assert event == Suggestion("Ann", ("Plum", "Rope", "Hall"), (Answer("Bob", True, "Hall"),))
    mark = notebook["hall", "Bob"]
    assert (mark.value, mark.turn, mark.seen, mark.rule, mark.events) == ("yes", 1, True, "seen", (1,))
    assert notebook["Hall", "Table"].premises == (("Hall", "Bob"),)


def test_a_mark_has_no_truth_value():
    with pytest.raises(TypeError, match="value"):
        bool(notes()["Rope", "Ann"])


def test_a_clue_carries_its_turn_and_closes_when_explained():
    notebook = notes("Bob lacks Lounge", "cat green rope lounge dan")
    assert notebook.clues == [Clue(2, "Dan", ("Green", "Lounge"))]
    notebook.record("Dan has Lounge")
    assert notebook.clues == []
    assert notebook["Green", "Dan"].value == "unknown"


def test_the_solution_needs_all_three_cards():
    notebook = notes("ann green wrench hall -")
    assert notebook.solution is None
    notebook.record("ann plum rope lounge -")
    assert notebook.solution == ("Green", "Wrench", "Lounge")


@pytest.mark.parametrize("level", LEVELS)
def test_winding_back_and_playing_on_give_the_same_notes(level):
    game = simulated(5, 5).seen_by("P2")
    whole = Notebook(game, level)
    for turn in range(0, whole.turn, 4):
        earlier = whole.at(turn)
        assert state(earlier) == state(Notebook(only(game, range(1, turn + 1)), level))
        for event in game.events[turn:]:
            earlier.record(event)
        assert state(earlier) == state(whole)


@pytest.mark.parametrize("clone", [Notebook.copy, copy.copy, copy.deepcopy, lambda nb: pickle.loads(pickle.dumps(nb))])
def test_copies_are_equal_and_independent(clone):
    notebook = cluesat.load(FRIDAY)
    before, twin = state(notebook), clone(notebook)
    assert state(twin) == before
    twin.record("Dan has White")
    notebook.record("Dan lacks White")
    assert state(notebook.at(9)) == before
    assert (twin["White", "Dan"].value, notebook["White", "Dan"].value) == ("yes", "no")


@pytest.mark.parametrize("bad", ["Dan has one of Green, White", "Bob has Plum", "Bob has Wrnech", "", 7, None])
def test_a_record_that_raises_changes_nothing(bad):
    lines = ["Bob has one of Green, White", "Cat has one of Green, White"]
    notebook = notes(*lines)
    with pytest.raises(cluesat.ClueError):
        notebook.record(bad)
    notebook.record("Cat lacks Green")
    assert state(notebook) == state(notes(*lines, "Cat lacks Green"))


def test_an_interrupted_record_changes_nothing(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    notebook = notes()
    with monkeypatch.context() as patch:
        patch.setattr(Backbone, "_surviving", interrupt)
        with pytest.raises(KeyboardInterrupt):
            notebook.record("bob green wrench lounge dan")
    assert state(notebook) == state(notes())


def test_the_library_leaves_global_chance_alone_and_prints_nothing(capfd):
    before = random.getstate()
    simulated(1, player="smart")
    assert random.getstate() == before
    assert capfd.readouterr() == ("", "")


def test_a_contradiction_names_a_minimal_set_and_every_cure():
    checked = 0
    for seed in seeds(120):
        game = small_game(seed, lies=0.5)
        if twins.fitting_deals(game):
            check_fits(game)
            continue
        with pytest.raises(cluesat.Contradiction) as raised:
            Notebook(game)
        core, turns = raised.value.events, range(1, len(game.events) + 1)
        assert core == sorted(core)
        assert not twins.fitting_deals(only(game, core))
        assert twins.fitting_deals(only(game, range(1, core[-1])))
        assert all(twins.fitting_deals(only(game, [t for t in core if t != gone])) for gone in core)
        assert raised.value.cures == [g for g in core if twins.fitting_deals(only(game, [t for t in turns if t != g]))]
        checked += 1
    assert checked >= scaled(21)


@pytest.mark.parametrize("level", ["basic", "counting", "clauses", "perfect"])
def test_loading_checks_that_a_deal_fits_and_recording_does_not(level, tmp_path):
    lines = "Ann asks Green, Wrench, Kitchen; nobody shows", "Bob has one of Green, Wrench"
    with pytest.raises(cluesat.Contradiction):
        notes(*lines, level=level)
    unchecked = notes(lines[0], level="basic")
    unchecked.record(lines[1])
    unchecked.save(tmp_path / "game.clue")
    with pytest.raises(cluesat.Contradiction):
        cluesat.load(tmp_path / "game.clue", level)


def test_a_contradiction_quotes_its_lines_and_survives_pickling():
    with pytest.raises(cluesat.Contradiction) as raised:
        notes("Bob has Green", "Cat lacks White", "# a remark", "Cat has Green")
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.events, error.cures) == ([1, 3], [1, 3])
    assert str(error).startswith("text, line 7: no deal fits: event 3")
    assert "1. Bob has Green  (line 4)" in str(error)


def test_a_hand_that_leaves_the_envelope_short_is_a_contradiction():
    with pytest.raises(cluesat.Contradiction, match="set-up"):
        notes(header="players: A, B, C\nme: A\nhand: sc mu wh gr pe pl")


def test_the_models_of_the_dimacs_are_the_fitting_deals():
    for seed in seeds(40):
        game = small_game(seed)
        text = write_dimacs(game)
        cells = {int(w[2]): (w[5], w[3]) for line in text.splitlines() if (w := line.split())[:2] == ["c", "var"]}
        formula, found = CNF(from_string=text), set()
        assert f"p cnf {formula.nv} {len(formula.clauses)}" in text
        with Glucose4(bootstrap_with=formula) as solver:
            while solver.solve():
                held = [variable for variable in solver.get_model() if variable in cells]
                found.add(frozenset(cells[variable] for variable in held))
                solver.add_clause([-variable for variable in held])
        assert found == {frozenset(where.items()) for where in twins.fitting_deals(game)}
