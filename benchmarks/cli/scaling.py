"""This script finds the worst time and memory of each command, at the stated limits and at a tenth of them.

`house` does the same for `solve`, `odds` and `suggest` with six categories. `run` checks that
the memory of a run does not grow with the number of its games.

Linux only. Run: python -m benchmarks.cli.scaling [commands] [house] [run]    (all by default: about 20 minutes)
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from benchmarks.cli.limits import GameWriter, games, house_games

MEMORY_CAP = 2 * 2**30
REFUSALS = {2: "refused", 3: "no deal fits"}

RUN_AND_REPORT = """
import atexit, sys
from cluesat.cli.app import main

@atexit.register
def report():  # `ru_maxrss` would not do: a child inherits its parent's.
    print(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1], file=sys.stderr)

main()
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    status: int


def cost(*arguments, typed=""):
    """Run a command in a process of its own, with its memory capped, and return what it took."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    command = [sys.executable, "-c", RUN_AND_REPORT, *map(str, arguments)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    start = perf_counter()
    ran = subprocess.run(command, input=typed, text=True, capture_output=True, preexec_fn=cap, env=environment)
    seconds = perf_counter() - start
    assert ran.returncode in (0, *REFUSALS), ran.stderr[-2000:]
    return Cost(seconds, int(ran.stderr.split()[-1]) / 1024, ran.returncode)


def commands(file):
    """List the commands to run. `why` is asked about a card of the envelope, and about a card of a hand."""
    writer = GameWriter()
    return [
        ("solve", ["solve", file]),
        ("odds", ["odds", file]),
        ("why", ["why", file, writer.envelope[0], "envelope"]),
        ("why", ["why", file, writer.hands["Pb"][0], "envelope"]),
        ("suggest", ["suggest", file]),
        ("play, to its first screen", ["play", file]),
        ("export to json", ["export", file, "--to", "json"]),
        ("export to dimacs", ["export", file, "--to", "dimacs"]),
        ("export to html", ["export", file, "--to", "html"]),
    ]


def worst_costs(scale, folder):
    costs = {}
    for kind, text in games(scale).items():
        file = Path(folder, "game.clue")
        file.write_text(text)
        for name, arguments in commands(file):
            costs.setdefault(name, []).append((cost(*arguments), kind))
    print(f"\nAt {scale:g} of the limits")
    for name, found in costs.items():
        slowest, its_kind = max(found)
        megabytes = max(one.megabytes for one, _ in found)
        refused = sorted({kind for one, kind in found if REFUSALS.get(one.status) == "refused"})
        print(f"{name:26} {slowest.seconds:5.1f} s ({its_kind}), {megabytes:4.0f} MB; refused: {refused}", flush=True)


def house_costs(folder):
    file = Path(folder, "game.clue")
    print("\nWith six categories")
    for kind, text in house_games().items():
        file.write_text(text)
        for command in ("solve", "odds", "suggest"):
            seconds, megabytes, status = cost(command, file)
            print(f"{kind:28} {command:8} {seconds:5.1f} s {megabytes:4.0f} MB {REFUSALS.get(status, '')}", flush=True)


def long_run(folder):
    """Compare the peak memory of a sweep of four rows with that of one ten times as long."""
    run = "bench", "--levels", "most-crosses", "--sweep", "level=basic,counting", "--players", "2,3", "--jobs", 1
    few, many = (cost(*run, "--games", games, "--out", f"{folder}/{games}").megabytes for games in (2_500, 25_000))
    print(f"\npeak memory: 10,000 games {few:.1f} MB, 100,000 games {many:.1f} MB, ratio {many / few:.2f}")


if __name__ == "__main__":
    parts = sys.argv[1:] or ["commands", "house", "run"]
    with tempfile.TemporaryDirectory() as folder:
        if "commands" in parts:
            worst_costs(1, folder)
            worst_costs(0.1, folder)
        if "house" in parts:
            house_costs(folder)
        if "run" in parts:
            long_run(folder)
