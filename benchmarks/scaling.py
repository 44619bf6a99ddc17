"""How memory grows with the games of a run, and loading time with the events of a file.

Run: python benchmarks/scaling.py
"""

import os
import subprocess
import sys
from functools import partial
from random import Random

from common import best_time

import cluesat
from cluesat.referee.chance import numbered_table, shuffle_and_deal


def peak_megabytes(games, *flags):
    """Of the largest process of a run."""
    command = [sys.executable, "-m", "cluesat", "bench", "--levels", "counting", "--games", str(games), *flags]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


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
    few, many = peak_megabytes(1_000), peak_megabytes(10_000)
    print(f"peak memory: 1,000 games {few:.1f} MB, 10,000 games {many:.1f} MB, ratio {many / few:.2f}")
