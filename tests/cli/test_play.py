import os
import subprocess
import sys

import pytest

import cluesat
from tests.games import FRIDAY, HEADER, notes


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "g.clue").write_text("# keep me\n" + HEADER)
    return path


@pytest.fixture
def play(cli, file):
    return lambda *lines, path=file: cli("play", path, stdin="".join(f"{line}\n" for line in lines))


@pytest.mark.parametrize("name", ["new.clue", "new.json"])
def test_a_new_file_asks_for_the_set_up_until_it_is_right(play, tmp_path, name):
    answers = ["Ann", "Ann, Bob, Cat, Dan", "", "4, 5, 5, 4", "zed", "ann", "pl rope kn hall stu", "5 5 4 4"]
    ran = play(*answers, "pl rope kn hall stu", "bob wh rev lou dan", path=tmp_path / name)
    assert cluesat.load(tmp_path / name).game == notes("bob wh rev lou dan").game
    assert all(words in ran.err for words in ("1 player", 'no player "zed"', "Ann holds 4"))


def test_header_lines_answer_the_set_up_too(play, tmp_path):
    play(*HEADER.splitlines(), "bob wh rev lou dan", path=tmp_path / "new.clue")
    assert cluesat.load(tmp_path / "new.clue").game == notes("bob wh rev lou dan").game


def test_each_line_is_echoed_with_odds_advice_and_the_cards_shown(play):
    out = play("room lib", "dan gr rope lou ann").out.rpartition("1> ")[2]
    assert "Event 1 Dan asks Green, Rope, Lounge; Ann shows" in out
    assert "Shown   Rope to Dan" in out
    assert "Library" in next(line for line in out.splitlines() if line.startswith("Ask"))
    assert "20%" in next(line for line in out.splitlines() if line.startswith("Green"))


def test_edits_keep_comments_and_can_be_undone_and_redone(play, file):
    play("bob has green  # a peek", "# tea", "cat has white", "dan has lounge")
    first = file.read_text()
    play("edit 1 bob has mustard", "delete 2", "insert 1 cat lacks kitchen", "undo", "undo", "undo")
    assert file.read_text() == first
    play("edit 1 bob has mustard", "delete 2", "undo", "redo", "insert 1 cat lacks kitchen", "quit", "bob has green")
    assert (
        file.read_text() == f"# keep me\n{HEADER}Cat lacks Kitchen\nBob has Mustard  # a peek\n# tea\nDan has Lounge\n"
    )
    play("undo")
    assert cluesat.load(file).turn == 2


def test_a_refused_line_changes_nothing_and_points_to_the_event_at_fault(play, file):
    play("bob has green", "cat has white")
    before = file.read_bytes()
    ran = play("cat has green", "bob has wrnech", "edit 2 cat has green", "delete 9", "redo", "hlep", "room rope")
    assert file.read_bytes() == before
    assert all(words in ran.err for words in ("type edit 1", "Wrench?", "no event", "nothing to redo", "help?"))
    assert "refused: cat has green" in play("cat has green", "edit 1 bob has mustard").out


def test_the_commands_that_only_look(play):
    ran = play("bob has lounge", "why lounge", "why dining room bob", "list", "odds", "hint", "notes", "help")
    wanted = [
        "so the envelope does not hold Lounge",
        "may or may not hold Dining Room",
        "1  Bob has Lounge",
        "Exact odds",
    ]
    assert all(words in ran.out for words in [*wanted, "bits of doubt", "Still possible", "take back"])
    assert ran.err == ""


@pytest.mark.parametrize("content", [b"players: A\n", b"\x00\x01\xff", FRIDAY.read_bytes() + b"Bob has Plum\n"])
def test_a_file_that_cannot_be_read_is_never_overwritten(play, file, content):
    file.write_bytes(content)
    assert play("Ann, Bob", "", "", "", "").status in (2, 3)
    assert file.read_bytes() == content


def test_a_full_disk_records_nothing(play, file, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    ran = play("bob has green", "list")
    assert "No space left" in ran.err
    assert "No events yet" in ran.out


def test_a_kill_during_a_save_leaves_the_old_file(file):
    before = file.read_bytes()
    script = "import os; from cluesat.cli.app import main; os.fsync = lambda _: os._exit(9); main()"
    ran = subprocess.run([sys.executable, "-c", script, "play", file], input=b"bob has green\n", capture_output=True)
    assert (ran.returncode, file.read_bytes()) == (9, before)


def test_it_says_where_to_go(cli, tmp_path):
    cluesat.load(FRIDAY).save(tmp_path / "g.clue")
    ran = cli("play", tmp_path / "g.clue", stdin="at dining room 4 blocked I13, G17\nat h18 roll 7\n")
    assert "You are shut in" in ran.out
    assert "at SPOT [ROLL]" in ran.err
