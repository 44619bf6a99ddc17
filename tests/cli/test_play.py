import io
import os
import select
import subprocess
import sys
from contextlib import suppress

import pytest

import cluesat
from cluesat.cli.app import run
from cluesat.notation import storage
from tests.games import FRIDAY, HEADER, SIZED, notes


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
    assert cluesat.load(tmp_path / name).game == notes("bob wh rev lou dan", header=SIZED).game
    assert all(words in ran.err for words in ("1 player", 'no player "zed"', "Ann holds 4"))


def test_header_lines_answer_the_set_up_too(play, tmp_path):
    play(*HEADER.splitlines(), "bob wh rev lou dan", path=tmp_path / "new.clue")
    assert cluesat.load(tmp_path / "new.clue").game == notes("bob wh rev lou dan").game


def test_each_line_is_echoed_with_odds_advice_and_the_cards_shown(play):
    out = play("room lib", "dan gr rope lou ann").out.rpartition("1> ")[2]
    assert "Event 1 Dan asks Green, Rope, Lounge; Ann shows" in out
    assert "Shown   Rope to Dan" in out
    assert "Library" in next(line for line in out.splitlines() if line.startswith("Advice"))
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
    assert "type edit 1" in " ".join(ran.out.split())
    assert all(words in ran.err for words in ("No deal fits", "Wrench?", "no event", "nothing to redo", "help?"))
    assert "refused: cat has green" in play("cat has green", "edit 1 bob has mustard").out


def test_the_commands_that_only_look(play):
    ran = play("bob has lounge", "why lounge", "why dining room bob", "list", "odds", "hint", "notes", "help")
    wanted = [
        "so the envelope does not hold Lounge",
        "may or may not hold Dining Room",
        "1  Bob has Lounge",
        "Exact odds",
    ]
    assert all(words in ran.out for words in [*wanted, "doubt removed", "Still possible", "take back"])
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
    assert ran.status == 2
    assert "No space left" in ran.err
    assert "No events yet" in ran.out


@pytest.mark.slow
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


def test_a_pipe_learns_from_the_status_that_not_all_was_done(play, tmp_path):
    assert play("bob has green").status == 0
    assert play("bob has wrnech", "cat has white").status == 2
    assert play("cat has green", "quit").status == 2
    unfinished = play("Ann, Bob, Cat", path=tmp_path / "new.clue")
    assert unfinished.status == 2
    assert "before the set-up was whole" in unfinished.err


def test_a_read_only_file_is_refused(play, file):
    before = file.read_bytes()
    file.chmod(0o444)
    ran = play("bob has green")
    assert (ran.status, file.read_bytes()) == (2, before)
    assert "read-only" in ran.err


@pytest.mark.parametrize(
    ("inside", "cause"),
    [
        ("\r", "line break"),
        ("\u2028", "line break"),
        ("x" * 65_536, "longer than"),
        ("x" * 200_000, "longer than"),
        ("\udcff", "not UTF-8"),
        ("\0", "not UTF-8"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_a_line_that_a_file_cannot_hold_is_refused_whole(play, file, inside, cause):
    before = file.read_text()
    ran = play(f"cat has white # {inside}bob has green", "dan has lounge")
    assert (ran.status, file.read_text()) == (2, before + "Dan has Lounge\n")
    assert cause in ran.err


@pytest.mark.parametrize("name", ["new.clue", "new.json"])
def test_every_comment_is_kept_in_either_form(play, tmp_path, name):
    set_up = "# Friday", "Ann, Bob, Cat, Dan  # by the fire", "", "", "ann", "plum rope knife hall study"
    play(*set_up, "bob has green # a peek", "# tea", "dan has pipe # oops", path=(path := tmp_path / name))
    play("edit 1 bob has white # no", "delete 2", "cat has green", "board: yes # indeed", path=path)
    assert cluesat.load(path).events == notes("bob has white", "cat has green").events
    assert all(
        words in path.read_text() for words in ("Friday", "by the fire", "a peek", "tea", "oops", "no", "indeed")
    )
    cluesat.load(path).save(path)
    assert "a peek" in (tmp_path / f"{name}.bak").read_text()


def test_a_new_line_does_not_parse_the_file_again(play, monkeypatch):
    parsed = []
    parse = storage.parse_game
    monkeypatch.setattr(storage, "parse_game", lambda text, path: parsed.append(text) or parse(text, path))
    assert play("bob has green", "# tea", "cat has white").status == 0
    assert len(parsed) == 1


def test_a_prompt_is_shown_before_its_answer_is_read(file, monkeypatch, capsys):
    shown = []

    class Pipe(io.BytesIO):
        def readline(self, size):
            shown.append(capsys.readouterr().out.rpartition("\n")[2])
            return super().readline(size)

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Pipe(b"bob has green\n")))
    run(["play", str(file)])
    assert shown == ["Ann's turn (you), 1> ", "Ann's turn (you), 2> "]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_at_a_dumb_terminal_a_refused_line_is_gone_and_does_not_change_the_status(file):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"bob has wrnech\nbob has green\nquit\n")
    command = [sys.executable, "-m", "cluesat", "play", file]
    environment = os.environ | {"TERM": "dumb"}
    with subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, env=environment) as process:
        os.close(terminal)
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while select.select([keyboard], [], [], 60)[0] and os.read(keyboard, 4096):
                pass
        os.close(keyboard)
    assert (process.returncode, cluesat.load(file).events) == (0, notes("bob has green").events)
