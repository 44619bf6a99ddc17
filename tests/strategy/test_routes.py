import pytest

import cluesat
from cluesat import InputError
from tests.games import FRIDAY


def test_advice_says_where_to_go(cli):
    notebook = cluesat.load(FRIDAY)
    for card in ("Green", "Lead Pipe"):
        notebook.record(cluesat.Has("envelope", card))
    for room in ("Conservatory", "Dining Room", "Billiard Room", "Lounge"):
        notebook.record(cluesat.Lacks("envelope", room))
    assert notebook.candidates[2] == ("Kitchen", "Library")

    def move(**standing):
        advice = cluesat.suggest(notebook, **standing)
        assert {question.cards[2] for question in advice.suggestions} == {advice.move.room}
        return advice.move.how, advice.move.to, advice.move.room, advice.move.instead

    assert move(at="study") == ("passage", "Kitchen", "Kitchen", None)
    assert move(at="study", roll=2)[3] == "passage"
    assert move(at="hall", roll=7) == ("walk", "Library", "Library", None)
    assert move(at="hall", roll=7, blocked="Q17")[1] != "Library"
    assert move(at="library", summoned=True)[0] == "stay"
    assert move(at="x20") == ("roll", None, "Library", None)
    assert "Walk into" in cli("suggest", FRIDAY, "--at", "hall", "--roll", 7).out
    for bad in (["--roll", 7], ["--at", "A1"], ["--at", "hall", "--roll", 1], ["--at", "H18", "--summoned"]):
        assert cli("suggest", FRIDAY, *bad).status == 2
    doors = [word for square in ("G18", "H19", "H17", "I18") for word in ("--blocked", square)]
    assert "shut in" in cli("suggest", FRIDAY, "--at", "H18", "--roll", 7, *doors).out
    assert move(at="kitchen", roll=4, blocked="E8") == ("walk", None, "Study", "passage")
    notebook.record("Ann accuses Plum, Rope, Hall; wrong")
    assert cluesat.suggest(notebook).belief is None
    with pytest.raises(InputError, match="accused wrongly"):
        move(at="hall")


def test_a_spectator_is_refused_advice_before_any_deal_is_counted(monkeypatch):
    monkeypatch.setattr("cluesat.counting.counter.Counter.deals", None)
    with pytest.raises(InputError, match="a spectator asks no questions"):
        cluesat.suggest(cluesat.Notebook.new(["Ann", "Bob", "Cat"]))
