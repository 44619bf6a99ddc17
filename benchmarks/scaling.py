"""How memory grows with the games of a run, and loading time with the events of a file.

Run: python benchmarks/scaling.py
"""

import subprocess
import sys
import tempfile
from functools import partial
from random import Random

from common import best_time

import cluesat
from cluesat.game.chance import shuffle_and_deal
from cluesat.notation.set_up import numbered_table

RUN_AND_REPORT = """
import sys
from cluesat.cli.app import run
assert run(sys.argv[1:]) == 0
print(next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1])
"""


def peak_megabytes(games, *flags):
    """Linux only. `ru_maxrss` would not do: a child inherits its parent's."""
    arguments = ["bench", "--levels", "counting", "--players", "3", "--jobs", "1", "--games", str(games), *flags]
    ran = subprocess.run([sys.executable, "-c", RUN_AND_REPORT, *arguments], capture_output=True, check=True)
    return int(ran.stdout.split()[-1]) / 1024


def long_game(events):
    """A spectator hears who could show a card and nothing else, so that clues pile up and stay open."""
    table, random = numbered_table(4), Random(1)
    hands = shuffle_and_deal(table, random).hands
    lines = ["players: P1, P2, P3, P4"]
    while len(lines) <= events:
        seat, trio = random.randrange(4), [random.choice(cards) for cards in table.deck.categories]
        if set(trio) & set(hands[seat]):
            lines.append(f"P{(seat - 1) % 4 + 1} asks {', '.join(trio)}; P{seat + 1} shows")
    return "\n".join(lines)


if __name__ == "__main__":
    for level in ("basic", "clauses", "perfect"):
        short, long = (best_time(partial(cluesat.loads, long_game(n), level)) for n in (1_000, 10_000))
        print(f"load at {level}: 1,000 events {short:.2f} s, 10,000 events {long:.2f} s, ratio {long / short:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        few, many = (peak_megabytes(games, "--out", f"{folder}/{games}") for games in (10_000, 100_000))
    print(f"peak memory: 10,000 games {few:.1f} MB, 100,000 games {many:.1f} MB, ratio {many / few:.2f}")
