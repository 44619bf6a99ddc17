"""This script measures how often EXPERT wins against styles that no fit saw, and what its decisions cost.

Run: pip install ".[fast]" && python -m benchmarks.strategy.expert [wins] [cost]
Both parts together take about ten minutes on two cores.
"""

import sys

import numpy as np

import cluesat
from benchmarks.strategy.styles import HELD_OUT
from benchmarks.versions import LAST_RELEASE, ROOT, Version, checked_out

SEED = 2028
GAMES = 120
TIMED_DEALS = range(1, 41)
TIMED_TABLES = ((4, False), (6, False), (4, True))


def wins():
    for style in HELD_OUT:
        cells = []
        for board in (False, True):
            (row,) = cluesat.bench("expert", against=style, games=GAMES, seed=SEED, board=board).rows
            low, high = row.win_ci
            cells.append(f"{row.win_rate:.0%} ({100 * low:.0f} to {100 * high:.0f})")
        print(f"| {style.__name__} | {' | '.join(cells)} |", flush=True)


def cost():
    """Print the time of all EXPERT's decisions for each question, as a ratio to the last release's.

    The versions take turns, a deal at a time.
    """
    with checked_out(LAST_RELEASE) as folder:
        versions = Version(folder), Version(ROOT), Version(ROOT, kernels="always")
        for players, board in TIMED_TABLES:
            for version in versions:
                version.value_of(f"expert_costs([1000], {players}, {board})")  # This pays for imports and compiling.
            calls = (f"expert_costs([{deal}], {players}, {board})" for deal in TIMED_DEALS)
            seconds, questions = np.sum([[version.value_of(call) for version in versions] for call in calls], axis=0).T
            before, plain, fast = 1e3 * seconds / questions
            table = f"{players} players{' on the board' if board else ''}"
            print(f"{table}: {before:.0f} ms before; now {plain / before:.2f} of it, {fast / before:.2f} with `fast`")


PARTS = {"wins": wins, "cost": cost}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
