import pytest

import cluesat
from cluesat.apps import explorer
from cluesat.apps.explorer import Explorer
from cluesat.apps.protocol import Refusal
from tests.games import FRIDAY, ROOT, assert_plain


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
    assert_plain(finding := app.take("query 8 Dan has Mustard"))
    assert finding.parts[0].chance == pytest.approx(cluesat.odds(notebook.at(8))["Mustard", "Dan"])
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


def test_past_its_budget_a_page_keeps_the_latest_odds_and_a_last_step_for_every_mark(monkeypatch):
    game = cluesat.load(FRIDAY).game
    whole = explorer.all_answers(game)
    monkeypatch.setattr(explorer, "ODDS_STEPS", 6_000)
    monkeypatch.setattr(explorer, "REASON_STEPS", 5_000)
    short = explorer.all_answers(game)
    assert short.outlooks[-1] == whole.outlooks[-1]
    assert "cluesat odds FILE --turn 0" in short.outlooks[0].summary.message
    assert short.reasons.keys() == whole.reasons.keys()
    kept = [reason.explanation for key, reason in short.reasons.items() if reason == whole.reasons[key]]
    assert {reason.place for reason in kept} == {"envelope"}
    for reason in (reason.explanation for reason in short.reasons.values()):
        assert reason in kept or (reason.card in reason.steps[0] and "cluesat why" in reason.steps[1])


@pytest.mark.slow
def test_the_page_of_a_large_game_is_made(cli):
    ran = cli("export", ROOT / "tests/data/faults/html-no-finish-100-turns.clue", "--to", "html")
    assert (ran.status, "Exact odds over 181,404 fitting deals" in ran.out) == (0, True)
