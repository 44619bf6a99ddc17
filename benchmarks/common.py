"""These helpers give the benchmarks seeded games, a timer and a pool of workers."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from time import perf_counter

import loky
import numpy as np

import cluesat
from cluesat.model.events import Game


def played(players: int, deal: int, player: str = "perfect", edition: str = "classic") -> Game:
    """Return one seat's record of a whole game, without the accusation that ends it."""
    game = cluesat.simulate(2026, player, players=players, edition=edition, deal=deal)
    notebook = game.notebook(deal % players + 1, "basic")
    return notebook.at(notebook.turn - 1).game


def start_of(game: Game, level: str = "perfect") -> cluesat.Notebook:
    """Return a notebook of the game before its first event."""
    return cluesat.Notebook(replace(game, events=()), level)


def in_parallel(work: Callable, items: Iterable) -> list:
    """Apply `work` to each item on new worker processes, one for each core, and return the results in order."""
    with loky.ProcessPoolExecutor(env={"OPENBLAS_NUM_THREADS": "1"}) as pool:
        return list(pool.map(work, items, chunksize=20))


def mean_and_margin(games: list, value: Callable, counts: Callable = lambda item: True) -> tuple[float, float]:
    """Return the mean of `value` over the games' items that count, and its 95% margin.

    The items of one game are correlated, so the margin takes them as one observation.
    """
    sums = np.array([sum(float(value(item)) for item in items if counts(item)) for items in games])
    sizes = np.array([sum(map(counts, items)) for items in games])
    mean = sums.sum() / sizes.sum()
    return mean, 1.96 * np.sqrt(((sums - mean * sizes) ** 2).sum()) / sizes.sum()


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """Return the shortest of a few timings, in seconds. The others differ from it only by noise."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)
