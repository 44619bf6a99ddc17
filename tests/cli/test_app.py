import os
import subprocess
import sys

import pytest

import cluesat
from cluesat.cli.app import app
from tests.games import FRIDAY, HEADER, simulated

COMMANDS = [command.name or command.callback.__name__ for command in app.registered_commands]


def program(*arguments, python=(), **environment):
    command = [sys.executable, *python, "-m", "cluesat", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, env=os.environ | environment, check=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_gives_an_example(cli, command):
    assert f"Example: cluesat {command}" in cli(command, "--help").out


def test_solve_prints_the_grid_as_json(cli):
    data = cli("solve", "-", "--level", "CLAUSES", "--turn", 2, "--json", stdin=FRIDAY.read_text()).json
    assert (data["level"], data["solution"]) == ("clauses", None)
    assert data["grid"]["Wrench"] == {"Ann": "no", "Bob": "no", "Cat": "yes", "Dan": "no", "envelope": "no"}
    assert data["clues"] == [{"turn": 2, "place": "Dan", "cards": ["White", "Revolver", "Lounge"]}]


def test_solve_draws_seen_deduced_new_and_clues(cli):
    rows = {line.split()[0]: line.split()[1:] for line in cli("solve", FRIDAY).out.splitlines() if line}
    assert rows["Mustard"] == ["✗", "[✗]", "[✗]", "[✓]", "[✗']"]
    assert rows["White"] == ["✗", "·", "✗", "²", "·"]


@pytest.mark.parametrize("players", [6, 10])
def test_the_notebook_fits_80_columns_with_a_line_a_card(cli, tmp_path, players):
    cluesat.Notebook(simulated(2, players).seen_by(None)).at(20).save(tmp_path / "g.clue")
    lines = cli("solve", tmp_path / "g.clue").out.splitlines()
    rows = [line.split()[2:] for line in lines if line.startswith("Billiard Room")]
    assert max(map(len, lines)) <= 80
    assert len(rows) == (1 if players == 6 else 2)
    assert sum(map(len, rows)) >= players + 1


def test_solve_is_legible_without_unicode_and_imports_no_heavy_library():
    ran = program("solve", FRIDAY, python=["-X", "importtime"], PYTHONIOENCODING="ascii")
    assert "[Y]" in ran.stdout.decode("ascii")
    assert b"\\u" not in ran.stdout
    assert b"pysat" in ran.stderr
    assert b"ortools" not in ran.stderr
    assert b"numpy" not in ran.stderr
    assert b"cluesat.experiments" not in ran.stderr


@pytest.mark.slow
def test_colour_marks_what_was_deduced_unless_it_is_turned_off():
    assert "\x1b[34m✗" in program("solve", FRIDAY, FORCE_COLOR="1", TERM="xterm").stdout.decode()
    assert "\x1b[34m" not in program("solve", FRIDAY, FORCE_COLOR="1", TERM="xterm", NO_COLOR="1").stdout.decode()


def test_markup_and_escape_codes_in_names_stay_text(cli):
    game = 'title: [red]x\nplayers: "[b]A[/]", "\x1b[2J", C\n"\x1b[2J" has one of Rope, Hall'
    out = cli("solve", "-", stdin=game).out
    assert "[b]A[/]" in out
    assert "[red]x" in out
    assert "\x1b" not in out + cli("solve", "-", stdin=game + "\nZed has Rope").err


@pytest.mark.parametrize(
    "arguments",
    [
        ["solve", "missing.clue"],
        ["solve", "."],
        ["solve", FRIDAY, "--level", "psychic"],
        ["solve", FRIDAY, "--turn", 99],
        ["solve", FRIDAY, "--turn", -1],
        ["solve", FRIDAY, "--bogus"],
        ["export", FRIDAY, "--to", "pdf"],
        ["export", FRIDAY, "--to", "clue", "--out", "no/such/folder.clue"],
        ["simulate", "--seat", 5],
        ["simulate", "--levels", ","],
        ["bench", "--levels", "nobody"],
        ["bench", "--games", 0],
        ["bench", "--games", "many"],
        ["bench", "--players", 11],
        ["bench", "--jobs", 0],
    ],
    ids=str,
)
def test_bad_input_is_status_2_with_only_json_on_standard_output(cli, arguments):
    ran = cli(*arguments, "--json")
    assert (ran.status, ran.json["error"], ran.json["events"]) == (2, "InputError", [])
    assert ran.json["message"] in ran.err
    assert cli(*arguments)[:2] == (2, "")


@pytest.mark.parametrize("command", [["solve", "--level", "basic"], ["export", "--to", "json"]])
def test_a_game_that_no_deal_fits_is_status_3_at_any_level(cli, command):
    game = HEADER + "Bob lacks Lounge\n" + "".join(f"{p} has one of Green, White\n" for p in ("Bob", "Cat", "Dan"))
    ran = cli(*command, "-", "--json", stdin=game)
    assert (ran.status, ran.json["events"]) == (3, [2, 3, 4])


def test_simulate_saves_the_record_of_a_seat(cli, tmp_path):
    told = cli("simulate", "--seed", 4, "--seat", 2, "--out", tmp_path / "g.clue").out
    saved, history = cluesat.load(tmp_path / "g.clue"), simulated(4)
    assert (saved.me, saved.hand, saved.solution) == ("P2", history.deal.hands[1], history.deal.envelope)
    assert f"wins after {len(history.turns)} turns" in told
    assert (
        cli("simulate", "--seed", 4, "--seat", 2, "--json").json
        == cli("export", tmp_path / "g.clue", "--to", "json").json
    )


def test_odds_why_and_suggest_print_the_librarys_answers(cli):
    notebook = cluesat.load(FRIDAY)
    odds, why = cli("odds", FRIDAY, "--json").json, cli("why", FRIDAY, "must", "env", "--json").json
    assert (odds["exact"], odds["deals"]) == (True, cluesat.odds(notebook).deals)
    assert odds["grid"]["Green"]["envelope"] == cluesat.odds(notebook)["Green", "envelope"]
    assert odds["envelopes"][0]["cards"] == ["Green", "Lead Pipe", "Library"]
    assert (why["mark"], why["level"], why["turn"], why["events"]) == ("no", "basic", 9, [9])
    best = cli("suggest", FRIDAY, "--room", "kit", "--json").json["suggestions"][0]
    assert best["bits_left"] == cluesat.suggest(notebook, "Kitchen").suggestions[0].bits_left


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("cluesat pr", "practice"),
        ("cluesat bench --levels basic,mo", "basic,most-crosses"),
        ("cluesat solve --level p", "perfect"),
    ],
)
def test_the_shell_completes_commands_and_values(typed, offered):
    words = {"COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert program(_CLUESAT_COMPLETE="complete_bash", **words).stdout.split() == [offered.encode()]


def test_help_imports_no_solver_and_shows_no_type_beside_a_flag():
    ran = program("--help", python=["-X", "importtime"])
    assert b"cluesat.cli.options" in ran.stderr
    assert not any(library in ran.stderr for library in (b"numpy", b"pysat", b"ortools", b"prompt_toolkit"))
    assert b"bool" not in ran.stdout
