"""These helpers give the benchmarks seeded games, a timer and a pool of workers."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from time import perf_counter

import loky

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


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """Return the shortest of a few timings, in seconds. The others differ from it only by noise."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return min(times)
