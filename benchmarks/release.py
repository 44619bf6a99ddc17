"""This checkout beside an earlier commit, on one machine: are the games the same, and how fast is each player?

It covers the players that rest on floating point or on CP-SAT's search, whose games the tests cannot pin.

Run: python benchmarks/release.py [games] [speed] [--commit REV]    (both by default: about ten minutes)
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

ROOT = Path(__file__).parents[1]
FIRST_RELEASE = "84580c1"

QUICK = ("basic", "counting", "clauses", "perfect", "most-crosses", "bluffer")
SLOW = ("smart", "smart-exact", "expert", "expert-safe")
ROUNDS = 60

SERVER = """
import json, sys
import cluesat
from transcripts import TABLES, bench_records, practice_played_on

for line in sys.stdin:
    print(json.dumps(eval(line)), flush=True)
"""


class Version:
    """A Python process with one version of cluesat in it."""

    def __init__(self, source):
        path = os.pathsep.join([str(source), str(ROOT / "tests")])
        environment = os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = subprocess.Popen([sys.executable, "-P", "-c", SERVER], env=environment, **pipes)
        assert Path(self.value_of("cluesat.__file__")).is_relative_to(source)

    def value_of(self, expression):
        print(expression, file=self._process.stdin, flush=True)
        return json.loads(self._process.stdout.readline())


def games_agree(before, now):
    calls = {}
    for table in now.value_of("list(TABLES)"):
        calls[f"{table}, quick players"] = f"bench_records({table!r}, {QUICK}, games=40)"
        calls[f"{table}, slow players"] = f"bench_records({table!r}, {SLOW}, games=3)"
    for opponents in (["smart", "expert", "bluffer"], ["expert-safe", "smart-exact", "basic"]):
        calls[f"practice against {', '.join(opponents)}"] = f"practice_played_on({opponents})"
    agree = True
    for name, call in calls.items():
        expected = before.value_of(call)
        same = now.value_of(call) == expected
        print(f"{name}: {len(expected)} records, {'the same' if same else 'DIFFERENT'}", flush=True)
        agree = agree and same
    return agree


def speeds(before, now, board):
    """The two take turns on the same few games, so that each ratio is of two runs under the same load."""
    print(f"\ngames a second{' on the board' if board else ''}: before, now, the median ratio and its quartiles")
    for player in QUICK + SLOW:
        games = 1 if player in SLOW else 10
        pairs = []
        for seed in range(ROUNDS):
            arguments = f"{player!r}, games={games}, seed={seed}, board={board}, jobs=1"
            call = f"cluesat.bench({arguments}).games_a_second[{player!r}]"
            order = (before, now) if seed % 2 else (now, before)
            speed = {version: version.value_of(call) for version in order}
            pairs.append((speed[before], speed[now]))
        old, new = map(median, zip(*pairs, strict=True))
        low, middle, high = quantiles(after / earlier for earlier, after in pairs)
        print(f"{player:13} {old:7.1f} {new:7.1f} {middle:6.2f} ({low:.2f} to {high:.2f})", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["games", "speed"])
    parser.add_argument("--commit", default=FIRST_RELEASE)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", arguments.commit], cwd=ROOT, capture_output=True, check=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        before, now = Version(Path(folder)), Version(ROOT)
        if "games" in arguments.parts and not games_agree(before, now):
            sys.exit("Some games differ.")
        if "speed" in arguments.parts:
            speeds(before, now, board=False)
            speeds(before, now, board=True)


if __name__ == "__main__":
    main()
