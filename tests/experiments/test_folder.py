import codecs
import errno
import io
import json
import re
import sys
from importlib.util import find_spec
from pathlib import Path

import pandas as pd
import pytest

import cluesat
from cluesat import extras
from cluesat.experiments import worker
from tests.processes import running, wait_for

RUN = "bench", "--levels", "basic,perfect", "--against", "counting", "--games", 8, "--jobs", 1, "--out", "run"


@pytest.fixture
def rows(cli, home):
    return cli(*RUN, "--json").json["rows"]


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_rows(cli, home):
    command, games = ["bench", "--levels", "basic,counting", "--games", 250], home / "run/games.jsonl"
    with running(sys.executable, "-m", "cluesat", *command, "--jobs", 2, "--out", "run"):
        wait_for(lambda: games.exists() and games.stat().st_size > 20_000)
        assert "another run is using" in cli(*command, "--out", "run").err
    assert games.read_bytes().count(b"\n") < 500
    resumed = cli(*command, "--jobs", 1, "--out", "run", "--json").json["rows"]
    assert resumed == cli(*command, "--jobs", 1, "--json").json["rows"]
    assert list(pd.read_csv(home / "run/games.csv").game) == list(range(1, 501))


@pytest.mark.parametrize(("cut", "missing"), [(0, [3]), (1, [3]), (40, [3, 16])])
def test_resuming_plays_only_the_missing_games(cli, home, rows, monkeypatch, cut, missing):
    file, played, play = home / "run/games.jsonl", [], worker.GameRunner.record_of
    lines = file.read_bytes().splitlines(keepends=True)
    text = b"".join(lines[:2] + lines[3:])
    file.write_bytes(text[: len(text) - cut])
    monkeypatch.setattr(worker.GameRunner, "record_of", lambda self, game: played.append(game) or play(self, game))
    assert cli(*RUN, "--json").json["rows"] == rows
    assert played == missing
    assert sorted(json.loads(line)["game"] for line in file.read_text().splitlines()) == list(range(1, 17))


def test_more_games_extend_a_run(cli, rows):
    assert cli(*RUN, "--games", 12, "--json").json["rows"] == cli(*RUN[:-2], "--games", 12, "--json").json["rows"]


@pytest.mark.parametrize(
    "change", [("--seed", 2), ("--games", 4), ("--players", 3), ("--levels", "basic"), ("--inference",)]
)
def test_another_experiment_is_refused_and_nothing_is_touched(cli, home, rows, change):
    before = {path: path.read_bytes() for path in (home / "run").iterdir()}
    assert "holds a different experiment" in cli(*RUN, *change).err
    assert before == {path: path.read_bytes() for path in (home / "run").iterdir()}


def test_a_folder_of_other_things_is_refused(cli, home):
    assert "holds other files" in cli(*RUN[:-1], ".").err
    assert "cannot be used" in cli(*RUN[:-1], "mine.py").err
    assert "no manifest.json" in cli("report", ".").err


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda lines: [lines[0], "{\n", *lines[1:]], "line 2: not a record"),
        (lambda lines: [*lines, lines[4]], "line 17: game 5 is recorded twice"),
        (lambda lines: [lines[0].replace('"basic"', '"smart"')], "line 1: game 1 is not a game of this"),
    ],
)
def test_a_damaged_record_is_named(cli, home, rows, damage, words):
    file = home / "run/games.jsonl"
    file.write_text("".join(damage(file.read_text().splitlines(keepends=True))))
    assert words in cli(*RUN).err
    assert words in cli("report", "run").err


def test_tables_are_redrawn_from_the_records_alone(cli, home, rows):
    drawn = {name: (home / "run" / name).read_bytes() for name in ("games.csv", "rows.csv", "report.html")}
    file = home / "run/games.jsonl"
    file.write_text("".join(reversed(file.read_text().splitlines(keepends=True))))
    for name in drawn:
        (home / "run" / name).unlink()
    assert cli("report", "run", "--json").json["rows"] == rows
    assert drawn == {name: (home / "run" / name).read_bytes() for name in drawn}


def test_pandas_finds_the_same_figures_in_the_csv(home, rows):
    games, results = pd.read_csv(home / "run/games.csv"), cluesat.load_results(home / "run")
    assert list(games.groupby("player").won.mean()) == [row["win_rate"] for row in rows]
    assert list(pd.read_csv(home / "run/rows.csv").mean_turns) == list(games.groupby("player").turns.mean())
    by_deal = games.pivot_table("turns", "deal", "player")
    gaps, (low, high) = by_deal.perfect - by_deal.basic, results.differences[0].turns_ci
    assert (low, high) == pytest.approx((gaps.mean() - 12.706205 * gaps.sem(), gaps.mean() + 12.706205 * gaps.sem()))


def test_a_recorded_game_is_told_as_it_was_played(cli, rows):
    told = cli("simulate", "--replay", "run", "--game", 14).out
    assert told == cli("simulate", "--deal", 2, "--levels", "counting,perfect,counting,counting").out
    assert "no game 17" in cli("simulate", "--replay", "run", "--game", 17).err


@pytest.mark.slow
def test_names_stay_text_in_the_csv_the_report_and_its_plots(home):
    name = "=1+1<script>$\\x$"
    cluesat.bench({name: "basic"}, games=2, jobs=1, inference=True, out="run")
    page = (home / "run/report.html").read_text()
    assert (page.count("<img"), "<script" in page, "http:" in page) == (4, False, False)
    assert set(pd.read_csv("run/games.csv").player) == set(pd.read_csv("run/rows.csv").player) == {f"'{name}"}


def test_without_plots_the_tables_are_still_written(cli, home, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None if name == "matplotlib" else find_spec(name))
    for module in [name for name in sys.modules if name.startswith("cluesat.display.plots")]:
        monkeypatch.delitem(sys.modules, module)
    assert "pip install matplotlib" in cli(*RUN).err
    page = (home / "run/report.html").read_text()
    assert ("<table" in page, "<img" in page) == (True, False)


@pytest.mark.parametrize("key", ["turns", "game", "seconds", "solved", "positions", "events"])
@pytest.mark.parametrize("number", ["9" * 400, "-1", "1e300"], ids=["long", "negative", "large"])
def test_an_absurd_number_in_a_record_is_named(cli, home, key, number):
    cluesat.bench("basic", games=1, jobs=1, inference=True, out="run")
    file = home / "run/games.jsonl"
    file.write_text(re.sub(rf'"{key}":[\d.]+', f'"{key}":{number}', file.read_text(), count=1))
    ran = cli("report", "run")
    assert (ran.status, "games.jsonl, line 1: not a record" in ran.err, key in ran.err) == (2, True, True)


def test_a_folder_that_cannot_be_read_is_a_clear_error(cli, home, rows, monkeypatch):
    assert "cannot be read" in cli("report", "x" * 300).err
    stat = Path.stat

    def forbidden(path, **options):
        if path.parent.name == "run":
            raise PermissionError(errno.EACCES, "Permission denied")
        return stat(path, **options)

    monkeypatch.setattr(Path, "stat", forbidden)
    assert cli("report", "run").err == "cluesat: run: cannot be read: Permission denied\n"


@pytest.mark.parametrize(("label", "kept", "marked"), [("Zoë", "Zoë", True), ("a\ud800", "a\\ud800", False)])
def test_any_label_is_kept_and_a_csv_is_marked_only_if_it_is_not_ascii(home, label, kept, marked):
    for games in (1, 2):
        cluesat.bench({label: "basic"}, games=games, jobs=1, out="run")
    for name in ("games.csv", "rows.csv"):
        assert (home / "run" / name).read_bytes().startswith(codecs.BOM_UTF8) == marked
        assert set(pd.read_csv(home / "run" / name).player) == {kept}


def test_a_disk_that_takes_no_more_of_a_game_is_an_error(home, monkeypatch):
    class Filling(io.FileIO):
        def write(self, data):
            assert self.tell() < 100 or not refused, "the write was tried for ever"
            if self.tell() < 100:
                return super().write(data[:50])
            refused.append(data)
            return 0

    refused = []
    open_ = Path.open
    monkeypatch.setattr(
        Path, "open", lambda path, mode="r", **more: Filling(path, "a+") if mode == "a+b" else open_(path, mode, **more)
    )
    with pytest.raises(cluesat.InputError, match=r"games\.jsonl: cannot be saved"):
        cluesat.bench("basic", games=1, jobs=1, out="run")
