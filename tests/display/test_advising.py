"""Advice leads with one thing to do."""

import pytest

import cluesat
from tests.games import ROOT

NEARLY_OVER = ROOT / "tests/data/faults/room-flips-advice.clue"


@pytest.mark.parametrize("turn", [5, 18])
@pytest.mark.parametrize("room", [None, "Ballroom"])
def test_the_first_words_are_the_question_to_ask(cli, turn, room):
    notebook = cluesat.load(NEARLY_OVER).at(turn)
    belief = cluesat.suggest(notebook, room=room).belief
    options = ["--room", room] if room else []
    said = " ".join(cli("suggest", "-", *options, stdin=cluesat.dumps(notebook)).out.split())
    assert said.startswith(f"Ask {', '.join(belief.ask)}.")
    assert ("Do not accuse yet" in said) != belief.accuse
    assert "Follow the advice at the top" in said


def test_after_asking_the_first_words_say_whether_to_accuse(cli):
    said = set()
    for deal in range(1, 9):
        notebook = cluesat.simulate(1, "most-crosses", deal=deal).notebook(1)
        for turn, event in enumerate(notebook.events, 1):
            if event.by == "P1" and not (position := notebook.at(turn)).solution:
                lead = "Accuse now" if cluesat.suggest(position).belief.accuse else "Do not accuse yet"
                assert cli("suggest", "-", stdin=cluesat.dumps(position)).out.startswith(lead)
                said.add(lead)
    assert len(said) == 2
