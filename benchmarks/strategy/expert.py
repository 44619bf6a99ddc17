"""This script measures how EXPERT fares in the race against tables of each style, and what its decisions cost.

Run: pip install ".[fast]" && python -m benchmarks.strategy.expert [races] [cost]    (about ten minutes on two cores)
"""

import sys
from itertools import product
from random import Random

import numpy as np

import cluesat
from benchmarks.common import in_parallel, mean_and_margin
from benchmarks.strategy.fit_games import TABLE_SIZES, Lineup
from benchmarks.strategy.fit_race import race_of, seated
from benchmarks.strategy.styles import HELD_OUT
from benchmarks.versions import LAST_RELEASE, ROOT, Version, checked_out
from cluesat.strategy.styles import fitted

SEED = 2028
GAMES = 100
BUILT_IN = ("smart-exact", "most-crosses", "perfect", "person", "basic")
TIMED_DEALS = range(1, 41)
TIMED_TABLES = ((4, False), (6, False), (4, True))


def both_experts(case):
    """Play one deal as `expert` and as `expert-safe`. Return their wins, and pairs of a claim and its outcome."""
    style, deal = case
    draw = Random(deal)
    table = Lineup([style] * draw.choice(TABLE_SIZES), board=draw.random() < 0.25, alike=True)
    weights = fitted().record.prospects
    race = race_of(table, SEED, deal)
    safe = cluesat.simulate(SEED, seated("expert-safe", table, deal), deal=deal, board=table.board)
    guess = race.guess(weights)
    return {
        "wins": [(race.won(weights), safe.winner == deal % len(table.players) + 1)],
        "guesses": [(guess.position.chance, guess.guess_is_right)] if guess else [],
        "waiting": [(wait.waiting(weights), won) for wait, won, _ in race.outcomes(weights)],
        "threats": [threat for wait in race.waits for threat in wait.threats],
    }


def summary(games):
    """Give each figure's first number in percent, and by how many points it exceeds the second."""
    cells = []
    for figure in games[0]:
        pairs = [game[figure] for game in games]
        first, _ = mean_and_margin(pairs, lambda pair: pair[0])
        excess, margin = mean_and_margin(pairs, lambda pair: float(pair[0]) - pair[1])
        cells.append(f"{first:.0%} | {100 * excess:+.0f} ± {100 * margin:.0f}")
    return " | ".join(cells)


def races():
    styles = (*HELD_OUT, *BUILT_IN)
    games = in_parallel(both_experts, product(styles, range(1, GAMES + 1)))
    print("style | wins | over expert-safe | guesses | too high by | waiting | too high by | threats | too high by")
    for at, style in enumerate(styles):
        print(f"| {getattr(style, '__name__', style)} | {summary(games[at * GAMES : (at + 1) * GAMES])} |")
    print(f"| All held out | {summary(games[: len(HELD_OUT) * GAMES])} |")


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


PARTS = {"races": races, "cost": cost}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
