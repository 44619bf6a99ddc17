"""Where a command's result goes, and what it does when the result cannot get there."""

import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from threading import Event

import pytest

import cluesat
from cluesat.cli.app import run
from cluesat.cli.io import OutputFailed
from tests.games import FRIDAY, HEADER, ROOT, SIZED

BY_HAND = HEADER + "Bob has Green  # a peek\n"
ERASE_LINE = "\x1b[2K"
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and limits")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "a.txt").write_text(BY_HAND)
    return path


def program(*arguments, **options):
    command = [sys.executable, "-m", "cluesat", *map(str, arguments)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


@posix
@pytest.mark.parametrize("form", ["html", "dimacs"])
@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_export_never_turns_its_input_into_a_page_or_a_formula(cli, file, form, link):
    out = file.with_name("link") if link else file
    if link:
        link(file, out)
    ran = cli("export", file, "--to", form, "--out", out)
    assert (ran.status, file.read_text()) == (2, BY_HAND)
    assert "the game being read" in ran.err


def test_nor_an_input_that_is_redirected(file):
    with file.open() as game:
        ran = program("export", "-", "--to", "dimacs", "--out", file, stdin=game)
    assert (ran.returncode, file.read_text()) == (2, BY_HAND)


@pytest.mark.parametrize("command", [["simulate"], ["export", FRIDAY, "--to", "dimacs"]])
def test_another_game_is_kept_once_and_the_message_says_so(cli, file, command):
    assert f"is kept as {file}.bak" in cli(*command, "--out", file).err
    assert "is kept as" not in cli(*command, "--out", file).err
    assert {path.name: path.read_text() for path in file.parent.glob("*.bak")} == {"a.txt.bak": BY_HAND}


@pytest.mark.parametrize(("form", "name"), [("clue", "x.json"), ("html", "x.clue"), ("dimacs", "x.pdf")])
def test_a_name_that_promises_another_form_is_refused(cli, tmp_path, form, name):
    ran = cli("export", FRIDAY, "--to", form, "--out", tmp_path / name)
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert f"the form is {form}" in ran.err


def test_export_winds_back(cli):
    assert cluesat.loads(cli("export", FRIDAY, "--to", "clue", "--turn", 3).out).game == cluesat.load(FRIDAY).at(3).game


@posix
@pytest.mark.slow
def test_a_short_write_is_an_error(tmp_path):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    with (tmp_path / "f").open("w") as out:
        ran = program("export", FRIDAY, "--to", "dimacs", stdout=out, env=environment, preexec_fn=limit)
    assert (ran.returncode, ran.stderr) == (2, "cluesat: standard output: cannot be written: File too large\n")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["solve", FRIDAY], ["solve", FRIDAY, "--json"], ["--help"]], ids=str)
@pytest.mark.slow
def test_a_full_disk_is_an_error_of_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        ran = program(*arguments, stdout=full)
    assert (ran.returncode, ran.stderr) == (2, "cluesat: standard output: cannot be written: No space left on device\n")


@posix
def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    ran = program("solve", FRIDAY, "--json", stdout=writer)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (1, "")


@pytest.mark.parametrize(("platform", "status"), [("win32", 1), ("linux", 2)])
def test_einval_means_a_closed_pipe_only_on_windows(cli, monkeypatch, platform, status):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        failure = OutputFailed(OSError(errno.EINVAL, "Invalid argument"))

    def fail(data):
        raise failure

    monkeypatch.setattr("cluesat.cli.games.print_json", fail)
    ran = cli("solve", FRIDAY, "--json")
    assert (ran.status, bool(ran.err)) == (status, status == 2)


@pytest.mark.slow
def test_a_player_that_writes_to_the_descriptor_does_not_spoil_json(tmp_path):
    (tmp_path / "loud.py").write_text(
        "import os, cluesat\n"
        "class Loud(cluesat.Player):\n"
        "    def ask(self, seat):\n"
        "        os.write(1, b'noise')\n"
        "        return [seat.random.choice(cards) for cards in seat.notebook.candidates]\n"
    )
    ran = program("simulate", "--levels", "loud.py:Loud", "--json", cwd=tmp_path, stdout=subprocess.PIPE)
    assert json.loads(ran.stdout)["me"] == "P1"
    assert "noise" in ran.stderr


def test_simulate_seats_as_many_as_are_named_and_refuses_another_count(cli):
    assert len(cli("simulate", "--levels", "basic,perfect", "--json").json["players"]) == 2
    assert cli("simulate", "--levels", "basic,perfect", "--players", 5).status == 2


@pytest.mark.parametrize("command", [["solve"], ["export", "--to", "json"], ["play"]])
def test_a_slip_above_the_header_is_refused(cli, file, command):
    file.write_text("Bob has Rpoe\n" + HEADER)
    ran = cli(*command, file)
    assert (ran.status, ran.err.count('line 1: "Bob has Rpoe" could be an event')) == (2, 1)


@pytest.mark.parametrize("command", ["solve", "odds", "play"])
def test_a_name_of_no_width_is_spelled_out(cli, file, command):
    game = (ROOT / "tests/data/faults/zero-width-card-traceback.clue").read_text()
    file.write_text(game.replace("Bob", '"\\u0301"') + "me: Ann\nhand: A, C\n")
    ran = cli(command, file, stdin="notes\nodds\nhint\n")
    assert (ran.status, ran.err) == (0, "")
    assert "\\u200b" in ran.out
    assert "\\u0301" in ran.out


class Screen(io.StringIO):
    def __init__(self):
        super().__init__()
        self.drawn = Event()

    def isatty(self):
        return True

    def flush(self):
        self.drawn.set()


@pytest.mark.parametrize(("command", "sign"), [("solve", "Solving... "), ("play", "Reading the game... ")])
def test_slow_work_shows_a_spinner_on_a_terminal_and_erases_it(file, monkeypatch, capsys, command, sign):
    file.write_text(SIZED)
    screen = Screen()
    start = cluesat.Notebook.__init__

    def slowly(*arguments):
        assert screen.drawn.wait(60)
        start(*arguments)

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("cluesat.cli.io.QUIET_SECONDS", 0)
    monkeypatch.setattr(cluesat.Notebook, "__init__", slowly)
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
    assert run([command, str(file)]) == 0
    assert sign in screen.getvalue()
    assert screen.getvalue().endswith(ERASE_LINE)
    assert "Ann" in capsys.readouterr().out
    assert "Ann" not in screen.getvalue()
