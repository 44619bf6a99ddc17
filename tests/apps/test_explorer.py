import pytest

import cluesat
from cluesat.apps.explorer.app import Explorer
from cluesat.apps.replies import Refusal
from tests.games import FRIDAY, assert_plain


def test_what_ifs_leave_the_source_alone_and_each_seat_keeps_its_own():
    game = cluesat.simulate(4)
    app = Explorer(game)
    app.take(f"try 2 envelope has {game.envelope[0]}")
    app.take("sit 2")
    assert app.notebook("basic", app.events).game == game.notebook(2).game
    (shown,) = app.take("sit 1").parts
    assert (shown.real_events, len(shown.timeline.lines), shown.can_undo) == (2, 3, True)
    assert app.take("undo").parts[0].event == 2
    assert app.notebook("basic", app.events).game == game.notebook(1).game


def test_every_reply_is_plain_data():
    app, notebook = Explorer(FRIDAY), cluesat.load(FRIDAY, "clauses")
    assert_plain(app.opening())
    assert_plain(reason := app.take("why clauses 9 9"))
    assert_plain(odds := app.take("odds 5"))
    assert reason.parts[0].explanation == cluesat.why(notebook, "Mustard", "envelope")
    assert odds.parts[0].summary.deals == cluesat.odds(notebook.at(5)).deals


@pytest.mark.parametrize(
    "command",
    ["", "fly", "why", "why psychic 1 1", "why basic 10 1", "why basic 1 105", "odds -1", "try 1", "undo", "sit 2"],
)
def test_a_command_that_cannot_be_carried_out_is_refused(command):
    app = Explorer(FRIDAY)
    assert [type(part) for part in app.take(command).parts] == [Refusal]
    assert app.opening() == Explorer(FRIDAY).opening()
