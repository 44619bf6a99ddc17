from contextlib import nullcontext

import pytest

import cluesat
from cluesat.apps.companion import Companion, News, Overview
from cluesat.apps.protocol import Draft, Refusal
from cluesat.notation.storage import Journal
from tests.games import HEADER, assert_plain, notes


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "g.clue").write_text(HEADER)
    return path


def test_every_reply_is_plain_data_and_nothing_is_printed(file, capfd):
    app = Companion(Journal(file))
    assert_plain(app.opening())
    looks = ["why lounge", "room hall", "hint", "at hall 7", "odds", "notes", "list", "help", "setup", "review"]
    changes = [
        "edit 1",
        "edit 1 bob has green",
        "insert 1 cat has white",
        "delete 1",
        "undo",
        "redo",
        "# tea",
        "board: yes",
    ]
    for line in ["bob wh rev lou dan", *looks, *changes]:
        assert_plain(reply := app.take(line))
        assert not any(isinstance(part, Refusal) for part in reply.parts)
    assert app.take("quit").prompt is None
    assert capfd.readouterr() == ("", "")


def test_an_event_is_answered_with_the_notebook_its_odds_and_the_advice(file):
    reply = Companion(Journal(file)).take("dan gr rope lou ann")
    (overview,) = reply.parts
    notebook = notes("dan gr rope lou ann")
    assert overview.news == (News("Event 1", "Dan asks Green, Rope, Lounge; Ann shows"),)
    assert reply.prompt.text == "Ann's turn (you), 2> "
    assert overview.chances.cells["Green"]["envelope"] == cluesat.odds(notebook)["Green", "envelope"]
    assert (overview.advice, overview.shown) == (cluesat.suggest(notebook, top=1), {"Dan": ["Rope"]})


def test_a_contradiction_is_told_whatever_the_file_is_called(tmp_path):
    (file := tmp_path / "a: no deal fits: b.clue").write_text(HEADER + "Bob has Green\n")
    refusal, offers = Companion(Journal(file)).take("cat has green").parts
    assert refusal.message.startswith("No deal fits: event 2 cannot be true.")
    assert offers.otherwise.endswith("type edit 1.")


def test_two_companions_do_not_overwrite_each_other(file):
    one, other = (Companion(Journal(file)) for _ in range(2))
    one.take("bob has green")
    overview, refusal, draft = other.take("cat has white").parts
    assert (type(overview), draft) == (Overview, Draft("cat has white"))
    assert "changed by another program" in refusal.message
    assert cluesat.load(file).events == notes("bob has green").events
    other.take(draft.line)
    assert cluesat.load(file).events == notes("bob has green", "cat has white").events


@pytest.mark.parametrize(
    ("command", "method", "arguments"),
    [
        ("insert", "insert", (1, "Cat leaves")),
        ("insert", "insert", (2, "Cat leaves")),
        ("insert", "insert", (3, "cat has white and mustard")),
        ("insert", "insert", (4, "cat has white")),
        ("edit", "replace", (1, "cat has white and mustard")),
        ("edit", "replace", (2, "cat has green")),
        ("delete", "remove", (1,)),
        ("delete", "remove", (3,)),
    ],
)
def test_an_edit_and_its_undoing_go_the_same_way_as_in_a_notebook(file, command, method, arguments):
    file.write_text(HEADER + "bob green wrench lounge dan\nbob has pipe\n")
    notebook = cluesat.load(file)
    app = Companion(Journal(file), overview=lambda *_: None)
    steps = [(" ".join(map(str, (command, *arguments))), method, arguments), ("undo", "undo", ()), ("redo", "redo", ())]
    for line, name, given in steps:
        is_refused = any(isinstance(part, Refusal) for part in app.take(line).parts)
        with pytest.raises(cluesat.ClueError) if is_refused else nullcontext():
            getattr(notebook, name)(*given)
        assert cluesat.load(file).events == app.notebook.events == notebook.events


def test_words_after_a_command_that_takes_none_are_refused(file):
    app = Companion(Journal(file))
    app.take("bob has green")
    assert app.take("undo 3").parts[0] == Refusal('undo takes nothing after it. Leave out "3"')
    assert app.notebook.turn == 1
    app.take("undo  # a slip")
    assert app.notebook.turn == 0
