"""Pools of workers, and the batches that they are given."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future

import pytest

from cluesat.experiments.pools import SECONDS_TO_HAND_OUT, Batch, Place, Pool, play_all
from cluesat.extras import installed
from tests.processes import running, wait_for
from tests.scale import scaled

SECONDS_A_GAME = 0.001
SMART = "smart" if installed("smart") else "smart-exact"


def batches_of(games, workers):
    """Return the batches for a pool that only pretends to play, in which each game takes a millisecond."""

    def submit(function, play, some):
        future = Future()
        future.set_result(Batch(some, len(some) * SECONDS_A_GAME, None))
        return future

    pool = Pool(submit, lambda: 2 * workers, Place.CLUSTER, seconds_to_hand_out=SECONDS_TO_HAND_OUT)
    return list(play_all(None, [[range(1, games + 1)]], pool))


@pytest.mark.parametrize("workers", [2, scaled(100), scaled(500)])
def test_a_scheduler_has_time_to_hand_out_the_batches_of_any_cluster(workers):
    games = workers * 600_000
    batches = sorted(batches_of(games, workers), key=lambda batch: batch.start)
    assert [1, *(batch.stop for batch in batches)] == [*(batch.start for batch in batches), games + 1]
    assert len(batches) * SECONDS_TO_HAND_OUT < 0.75 * games * SECONDS_A_GAME / workers


def test_on_a_small_cluster_little_is_lost_with_a_batch():
    assert max(map(len, batches_of(100_000, workers=4))) * SECONDS_A_GAME <= 0.25


@pytest.mark.slow
def test_rows_depend_on_the_seed_and_not_on_the_workers(cli):
    def rows(seed, jobs):
        arguments = "--levels", f"clauses,{SMART}", "--against", "basic", "--games", 10
        return cli("bench", *arguments, "--seed", seed, "--jobs", jobs, "--json").json["rows"]

    assert rows(1, 1) == rows(1, 2) != rows(2, 1)
    assert rows(1, 1)[0]["games"] == 12


def group_members(leader):
    listing = subprocess.run(["ps", "-A", "-ww", "-o", "pgid=,stat=,pid=,args="], capture_output=True, text=True).stdout
    return [words for line in listing.splitlines() if (words := line.split())[0] == str(leader) and words[1][0] != "Z"]


@pytest.mark.slow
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


@pytest.mark.slow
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
