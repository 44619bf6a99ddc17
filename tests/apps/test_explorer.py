import pytest

import cluesat
from cluesat.apps import explorer
from cluesat.apps.explorer import START, Explorer
from cluesat.apps.protocol import Refusal
from tests.games import FRIDAY, ROOT, assert_plain


def shown_after(app, *commands):
    """Send each command with the viewpoint that the one before it gave, as a screen does."""
    (shown,) = app.opening().parts
    for command in commands:
        (shown,) = app.take(command, shown.viewpoint).parts
    return shown


def test_what_ifs_leave_the_source_alone_and_each_seat_keeps_its_own():
    game = cluesat.simulate(4)
    app, tried = Explorer(game), f"try 2 envelope has {game.envelope[0]}"
    assert app.position(shown_after(app, tried, "sit 2").viewpoint).game == game.notebook(2).game
    shown = shown_after(app, tried, "sit 2", tried, "undo", "sit 1")
    assert (shown.changed_events, len(shown.timeline.lines), len(shown.viewpoint.what_ifs)) == (
        (3,),
        game.notebook(1).turn + 1,
        1,
    )
    undone = shown_after(app, tried, "undo")
    assert (undone.event, undone.viewpoint) == (2, START)
    assert app.position(START).game == game.notebook(1).game


@pytest.mark.parametrize(
    ("command", "edit", "changed"),
    [
        ("change 1 ann green wrench kitchen cat kitchen", ("replace", 1, "ann green wrench kitchen cat kitchen"), (1,)),
        ("remove 3", ("remove", 3), ()),
        ("try 0 What if Bob had Lounge?", ("insert", 1, "Bob has Lounge"), (1,)),
        ("try 9 what if Bob had shown Lounge?", ("replace", 7, "cat green candlestick lounge bob lounge"), (7,)),
        (
            "try 2 What if Dan had shown me the revolver instead?",
            ("replace", 9, "ann mustard revo hall dan revo"),
            (9,),
        ),
        (
            "try 9 Suppose Dan shows White instead of the Revolver in event 2",
            ("replace", 2, "bob wh revo lou dan wh"),
            (2,),
        ),
        ("try 9 what if event 3 had not happened?", ("remove", 3), ()),
        ("change 2 Dan shows Revolver", ("replace", 2, "bob white revolver lounge dan revolver"), (2,)),
    ],
)
def test_a_what_if_keeps_the_later_events_and_says_what_changed(command, edit, changed):
    app, real, tried = Explorer(FRIDAY), cluesat.load(FRIDAY), cluesat.load(FRIDAY)
    getattr(tried, edit[0])(*edit[1:])
    shown = shown_after(app, command)
    assert (app.position(shown.viewpoint).game, shown.changed_events, shown.event) == (tried.game, changed, tried.turn)
    assert app.comparison(shown.viewpoint, "perfect", tried.turn).to_dict() == real.compare(tried).to_dict()
    assert_plain(app.take(f"changes perfect {tried.turn}", shown.viewpoint))
    if edit[1] > 1:
        assert not app.comparison(shown.viewpoint, "perfect", edit[1] - 2).chances


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("what if Bob had shown Rope?", "there is no event in which Rope was asked about and Bob showed"),
        ("what if Cat had shown Rope?", "no deal fits"),
        ("what if Bob had shown the Ballroom?", "Bob did show Ballroom, in event 5"),
        ("what if Bob had not shown Green?", 'Ask "what if Bob had shown the Rope?"'),
        ("what if Bob had passed?", "change the event's whole line"),
    ],
)
def test_a_what_if_that_cannot_have_happened_says_why(line, cause):
    assert cause in Explorer(FRIDAY).take(f"try 9 {line}").parts[0].message


def test_undo_goes_back_over_all_the_events_of_a_line():
    app, line = Explorer(FRIDAY), "try 9 Bob lacks Mustard, Plum, Rope"
    assert shown_after(app, line).event == 12
    undone = shown_after(app, line, "undo")
    assert (undone.event, len(undone.timeline.lines)) == (9, 9)


def test_a_position_that_has_left_the_cache_is_worked_out_again(monkeypatch):
    commands = ["try 3 Bob lacks Plum", "try 4 Cat lacks Plum", "try 5 Dan lacks Plum", "undo"]
    expected = shown_after(Explorer(FRIDAY), *commands)
    monkeypatch.setattr(explorer, "CACHED_POSITIONS", 0)
    assert shown_after(Explorer(FRIDAY), *commands) == expected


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
    assert short.odds[-1] == whole.odds[-1]
    assert "cluesat odds FILE --turn 0" in short.odds[0].summary.message
    assert short.reasons.keys() == whole.reasons.keys()
    kept = [reason.explanation for key, reason in short.reasons.items() if reason == whole.reasons[key]]
    assert {reason.place for reason in kept} == {"envelope"}
    for reason in (reason.explanation for reason in short.reasons.values()):
        assert reason in kept or (reason.card in reason.steps[0] and "cluesat why" in reason.steps[1])


@pytest.mark.slow
def test_the_page_of_a_large_game_is_made(cli):
    ran = cli("export", ROOT / "tests/data/faults/html-no-finish-100-turns.clue", "--to", "html")
    assert (ran.status, "Exact odds over 181,404 fitting deals" in ran.out) == (0, True)
