import json
import os
import signal
import subprocess
import sys
import time
from itertools import count

import pytest

import cluesat
from cluesat.experiments import inference
from cluesat.extras import installed
from cluesat.kernels import switch
from tests.processes import running, wait_for

PUBLISHED = {"basic": 30.00, "counting": 27.30, "clauses": 21.72, "perfect": 21.46, "smart": 11.49}
SMART = "smart" if installed("smart") else "smart-exact"


@pytest.mark.slow
def test_the_five_levels_take_the_published_number_of_turns(cli):
    pytest.importorskip("ortools")
    rows = cli("bench", "--games", 120, "--json").json["rows"]
    assert [row["player"] for row in rows] == list(PUBLISHED)
    for row in rows:
        low, high = row["turns_ci"]
        assert low - 0.3 < PUBLISHED[row["player"]] < high + 0.3
        assert (row["games"], row["win_rate"], row["wrong_accusations"], row["unfinished"]) == (
            120,
            None,
            0,
            0,
        )
        assert sum(row["seat_wins"]) == pytest.approx(1)


def test_rows_depend_on_the_seed_and_not_on_the_workers(cli):
    def rows(seed, jobs):
        arguments = "--levels", f"clauses,{SMART}", "--against", "basic", "--games", 10
        return cli("bench", *arguments, "--seed", seed, "--jobs", jobs, "--json").json["rows"]

    assert rows(1, 1) == rows(1, 2) != rows(2, 1)
    assert rows(1, 1)[0]["games"] == 12


def group_members(leader):
    listing = subprocess.run(["ps", "-A", "-ww", "-o", "pgid=,stat=,pid=,args="], capture_output=True, text=True).stdout
    return [words for line in listing.splitlines() if (words := line.split())[0] == str(leader) and words[1][0] != "Z"]


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("delay", [0, 1.5])
def test_ctrl_c_leaves_no_traceback_and_no_worker(delay):
    command = [sys.executable, "-m", "cluesat", "bench", "--levels", SMART, "--games", "100000", "--jobs", "2"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_for(lambda: any("--process-name" in words for words in group_members(process.pid)))
            time.sleep(delay)
            os.killpg(process.pid, signal.SIGINT)
            said = process.communicate(timeout=30)[1].splitlines()
            assert [line for line in said if b"needs the fast extra" not in line] == []
        finally:
            process.kill()
        assert process.returncode == 130
    wait_for(lambda: not group_members(process.pid))


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_workers_end_with_a_killed_parent_where_the_parents_id_never_changes(tmp_path):
    (tmp_path / "stuck.py").write_text(
        "import os, pathlib, time, cluesat\n"
        "class Stuck(cluesat.Player):\n"
        "    def ask(self, seat):\n"
        "        os.getppid = lambda parent=os.getppid(): parent\n"
        "        pathlib.Path(f'{os.getpid()}.started').touch()\n"
        "        time.sleep(120)\n"
    )
    command = sys.executable, "-m", "cluesat", "bench", "--levels", "stuck.py:Stuck", "--jobs", 2
    with running(*command, cwd=tmp_path, start_new_session=True) as process:
        wait_for(lambda: len(list(tmp_path.glob("*.started"))) == 2)
    wait_for(lambda: not group_members(process.pid))


def test_a_games_seconds_are_those_of_its_own_thread(home, monkeypatch):
    """With clocks that tick at each look: the process's by an hour, as if other threads were busy."""
    for module in (switch, inference):
        monkeypatch.setattr(module, "process_time", count(step=3600).__next__, raising=False)
        monkeypatch.setattr(module, "thread_time", count().__next__, raising=False)
    cluesat.bench("basic", games=1, jobs=1, inference=True, out="run")
    record = json.loads((home / "run/games.jsonl").read_text())
    assert (record["seconds"], record["study"]["levels"]["basic"]["seconds"]) == (1, 4)
