"""Edits, and every form in and out."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import cluesat
from cluesat import Contradiction, InputError, Notebook
from tests import twins
from tests.games import FRIDAY, LEVELS, notes, random_event, small_game
from tests.scale import scaled, seeds


def state_of(notebook):
    return notebook.events, notebook.marks, notebook.clues, notebook.view.unknown_after


def edited(events, kind, number, event):
    kept_after = events[number - 1 :] if kind in ("insert", "record") else events[number:]
    return (*events[: number - 1], *([] if kind == "remove" else [event]), *kept_after)


@pytest.mark.parametrize("level", LEVELS)
def test_any_run_of_edits_equals_the_edited_game_loaded_afresh(level):
    refused = 0
    for seed in seeds(30, 5):
        game, random = small_game(seed), Random(seed)
        deals = twins.fitting_deals(replace(game, events=game.events[:2]))
        notebook = Notebook(game, level)
        past, future = [], []
        for _ in range(25):
            events = notebook.events
            kind = random.choice(["record", "insert", "replace", "remove", "undo", "undo", "redo", "copy"])
            if kind == "copy":
                notebook = notebook.copy()
            elif kind == "undo" and (past or events):
                notebook.undo()
                future.append(events)
                events = past.pop() if past else events[:-1]
            elif kind == "redo" and future:
                notebook.redo()
                past.append(events)
                events = future.pop()
            elif kind in ("record", "insert") or (kind in ("replace", "remove") and events):
                event = random_event(game.table, random.choice(deals), random)
                number = len(events) + 1 if kind == "record" else random.randint(1, len(events) + (kind == "insert"))
                wanted = edited(events, kind, number, event)
                try:
                    getattr(notebook, kind)(*{"record": [event], "remove": [number]}.get(kind, [number, event]))
                except Contradiction:
                    assert not twins.fitting_deals(replace(game, events=wanted))
                    refused += 1
                else:
                    past.append(events)
                    future.clear()
                    events = wanted
            assert state_of(notebook) == state_of(Notebook(replace(game, events=events), level))
    assert refused >= scaled(4)


def test_each_edit_returns_its_event_and_a_bad_one_changes_nothing():
    notebook = notes("Bob has Green", "Cat has White")
    assert notebook.insert(1, "dan has pipe") == cluesat.Has("Dan", "Lead Pipe")
    assert notebook.replace(3, "Cat lacks White") == cluesat.Lacks("Cat", "White")
    assert notebook.remove(2) == cluesat.Has("Bob", "Green")
    before = state_of(notebook)
    for call in (lambda: notebook.insert(4, "Bob has Green"), lambda: notebook.remove(0), lambda: notebook.line(3)):
        with pytest.raises(InputError, match="the game has 2 events"):
            call()
    with pytest.raises(Contradiction) as raised:
        notebook.insert(1, "Bob has Pipe")
    assert (raised.value.events, state_of(notebook)) == ([1, 2], before)
    with pytest.raises(InputError, match="nothing to redo"):
        notebook.redo()
    with pytest.raises(InputError, match="nothing to undo"):
        notes().undo()


def test_after_an_edit_no_message_gives_an_event_the_line_of_another():
    notebook = cluesat.load(FRIDAY)
    notebook.insert(1, "Dan has Mustard")
    with pytest.raises(Contradiction) as raised:
        notebook.record("Bob has Green")
    assert "line" not in str(raised.value)


def test_every_form_comes_back_the_same():
    for game in map(small_game, seeds(150)):
        notebook = Notebook(replace(game, title='A "title" # with: signs'), "basic")
        as_dict = notebook.to_dict()
        assert as_dict == json.loads(cluesat.dumps(notebook, form="json"))
        for form in (cluesat.dumps(notebook), cluesat.dumps(notebook, "json"), as_dict):
            assert cluesat.loads(form, "basic").game == notebook.game
        for number, event in enumerate(notebook.events, 1):
            assert event.to_dict() == as_dict["events"][number - 1]
            for form in (notebook.line(number), event.to_dict(), json.dumps(event.to_dict())):
                assert notebook.at(0).record(form) == event


@pytest.mark.parametrize(
    ("event", "message"),
    [
        ({"type": "has", "place": "Bob", "card": "Wrnech"}, r"the event, \$.card: no card"),
        ({"type": "holds", "place": "Bob", "card": "Rope"}, r"\$.type: no type"),
        ({"type": "has", "place": "Bob"}, "missing required field `card`"),
        ({"type": "has", "place": "Bob", "card": "Green", "when": 3}, "unknown field `when`"),
        ({"place": "Bob", "card": "Green"}, "`type`"),
        ({"type": "has", "place": "Bob", "card": object()}, "JSON cannot hold this"),
        ('{"type": "has", ', "broken JSON"),
    ],
)
def test_a_bad_event_in_json_is_refused_with_its_path(event, message):
    with pytest.raises(InputError, match=message):
        notes().record(event)


def test_a_dict_may_hold_numpys_values_and_is_checked_as_a_file_is():
    game = {"version": np.int64(1), "players": [{"name": np.str_("Ann")}, {"name": "Bob"}]}
    assert cluesat.loads(game).players == ("Ann", "Bob")
    with pytest.raises(InputError, match=r"\$.version"):
        cluesat.loads(game | {"version": 99})
