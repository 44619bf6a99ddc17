"""This script times a million games, the wait for the first result, and how soon Ctrl-C ends a run.

Run: pip install ".[fast]" psutil && python -m benchmarks.experiments.long_run
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter, sleep

import psutil

from benchmarks.versions import ROOT
from cluesat.experiments.run import COMPILING

FIRST_RESULT = """
import os, sys, cluesat
cluesat.bench(sys.argv[1], games=1_000_000, jobs=1, progress=lambda done, total: os._exit(0))
"""


@contextmanager
def never_compiled():
    """Yield a folder with a copy of the package, whose bytecode is ready but whose kernels are not."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "cluesat", Path(folder, "cluesat"), ignore=shutil.ignore_patterns("*.nbi", "*.nbc"))
        yield folder


def bench(*arguments, folder=ROOT):
    return subprocess.Popen(
        [sys.executable, "-m", "cluesat", "bench", *map(str, arguments)],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def time_and_memory(games, *arguments):
    start = perf_counter()
    process = bench("--levels", "perfect", "--games", games, "--jobs", 2, *arguments)
    parent = psutil.Process(process.pid)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in [parent, *parent.children()]))
        sleep(0.1)
    assert process.returncode == 0
    print(f"{games:9,} games {' '.join(arguments[:1]):5}: {perf_counter() - start:5.1f} s, {peak / 1e6:.0f} MB in all")


def first_result(player):
    waits = []
    with never_compiled() as folder:
        for _ in ("cold", "warm"):
            start = perf_counter()
            subprocess.run([sys.executable, "-c", FIRST_RESULT, player], cwd=folder, check=True)
            waits.append(perf_counter() - start)
    print(f"{player}: the first game of a long run after {waits[0]:.1f} s with a cold cache, {waits[1]:.1f} s warm")


def interrupted(jobs, after, folder):
    process = bench("--levels", "perfect", "--games", 5_000_000, "--jobs", jobs, folder=folder)
    sleep(after)
    start = perf_counter()
    os.killpg(process.pid, signal.SIGINT)
    try:
        complaints = process.communicate(timeout=20)[1]
    finally:
        process.kill()
    assert process.returncode == 130 and complaints.decode().strip() in ("", COMPILING), complaints
    return perf_counter() - start


def ctrl_c(jobs):
    compiling = []
    for after in (1, 4, 7, 10):
        with never_compiled() as folder:
            compiling.append(interrupted(jobs, after, folder))
    playing = [interrupted(jobs, after, ROOT) for after in (3, 3.3, 3.6)]
    print(f"Ctrl-C, {jobs} job(s): at worst {max(playing):.2f} s while playing, {max(compiling):.2f} s while compiling")


if __name__ == "__main__":
    bench("--levels", "perfect", "--games", 100_000).wait()
    for games in (100_000, 1_000_000):
        time_and_memory(games)
    for games in (100_000, 300_000):
        with tempfile.TemporaryDirectory() as out:
            time_and_memory(games, "--out", out)
    for player in ("perfect", "smart-exact"):
        first_result(player)
    for jobs in (1, 2):
        ctrl_c(jobs)
