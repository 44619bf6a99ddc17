"""This script times three parts of the library: queries, puzzles and the PettingZoo environment.

A query is compared with copying the notebook and recording the claim in the copy.

Run: pip install ".[pettingzoo]" && python -m benchmarks.library
"""

from contextlib import suppress
from functools import partial
from random import Random
from statistics import median
from time import perf_counter

import numpy as np

import cluesat
from benchmarks.common import best_time, played
from cluesat import Has, Lacks, OneOf

GAMES = 20
CLAIMS = 10
PUZZLES = 20
STEPS = 5000


def claims_about(notebook, random):
    """Return a claim of each kind, as a list of events. All are about open cells, so no mark settles one at once."""
    view = notebook.view
    card, place = random.choice(view.names(view.unknown))
    others = random.choices(view.names(view.unknown), k=2)
    in_column = [card for card, _ in view.names(view.unknown & view.column(place))]
    return {
        "one cell": [random.choice([Has, Lacks])(place, card)],
        "a clue": [OneOf(place, tuple(in_column[:3]))],
        "three cells": [Has(place, card), *(Has(place, card) for card, place in others)],
    }


def by_recording(notebook, events):
    with suppress(cluesat.Contradiction):
        twin = notebook.copy()
        for event in events:
            twin.record(event)
        return True
    return False


def by_asking(notebook, events):
    claim = events[0]
    for event in events[1:]:
        claim &= event
    return notebook.possible(claim)


def timed(ask, notebook, events):
    start = perf_counter()
    return ask(notebook, events), perf_counter() - start


def queries(players):
    """Time each claim once, both ways.

    Impossible claims get a row of their own, since refusing an event takes far longer than recording one.
    """
    random = Random(players)
    times = {}
    for deal in range(1, GAMES + 1):
        whole = cluesat.Notebook(played(players, deal))
        notebook = cluesat.Notebook(whole.at(whole.turn // 2).game)
        for _ in range(CLAIMS if notebook.view.unknown else 0):
            for kind, events in claims_about(notebook, random).items():
                recorded, slow = timed(by_recording, notebook, events)
                asked, quick = timed(by_asking, notebook, events)
                assert asked == recorded
                times.setdefault(kind if asked else "impossible", []).append((slow, quick))
    for kind, pairs in sorted(times.items()):
        slow, quick = (1e6 * median(column) for column in zip(*pairs, strict=True))
        totals = sum(one for one, _ in pairs) / sum(one for _, one in pairs)
        ratios = f"ratio {slow / quick:5.1f}, of totals {totals:5.1f}"
        print(f"{players} players, {kind:11}: {slow:5.0f} and {quick:3.0f} µs, {ratios}")


def puzzles():
    for level in cluesat.Level:
        seconds = best_time(partial(cluesat.puzzles, level, PUZZLES), repeats=1) / PUZZLES
        print(f"{level}: {seconds:.3f} s a puzzle")


def steps(**settings):
    """Time random legal actions other than accusations, with an observation before each."""
    env = cluesat.pettingzoo_env(**settings)
    generator = np.random.default_rng(1)
    is_careful = np.array([action.kind != "accuse" for action in env.actions])
    start = perf_counter()
    for step in range(STEPS):
        if step % 100 == 0 or any(env.terminations.values()):
            env.reset(seed=step)
        observation, *_ = env.last()
        allowed = np.flatnonzero(observation["action_mask"] & is_careful)
        env.step(allowed[generator.integers(len(allowed))])
    print(f"{settings}: {STEPS / (perf_counter() - start):,.0f} steps a second")


if __name__ == "__main__":
    for players in (3, 4, 6):
        queries(players)
    puzzles()
    for board in (False, True):
        for level in ("basic", "perfect"):
            steps(board=board, level=level)
