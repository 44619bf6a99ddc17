"""Hands numbered games to a pool in batches, and gives back each result once."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from itertools import islice
from time import perf_counter
from typing import Generic, NamedTuple, TypeVar

from cluesat.errors import ClueError
from cluesat.experiments.workers import Pool

T = TypeVar("T")

BATCH_SECONDS = 0.25  # Long enough to hide the cost of sending a batch, short enough to lose little.


class Batch(NamedTuple, Generic[T]):
    """What a worker sends back. An error does not cost the games before it."""

    results: list[T]
    seconds: float
    error: ClueError | None


def play_batch(play: Callable[[int], T], games: list[int]) -> Batch[T]:
    results: list[T] = []
    start, error = perf_counter(), None
    try:
        results.extend(map(play, games))
    except ClueError as raised:
        error = raised
    return Batch(results, perf_counter() - start, error)


def play_all(play: Callable[[int], T], games: Iterable[int], pool: Pool) -> Iterator[T]:
    """The result of each game, in the order in which they end."""
    waiting, running = iter(games), set[Future[Batch[T]]]()
    played, seconds = 0, 0.0
    while True:
        size = max(1, min(played, int(BATCH_SECONDS * played / seconds))) if seconds else 1
        while len(running) < pool.batches and (batch := list(islice(waiting, size))):
            running.add(pool.submit(play_batch, play, batch))
        if not running:
            return
        done, running = wait(running, return_when=FIRST_COMPLETED)
        for future in done:
            results, took, error = future.result()
            played, seconds = played + len(results), seconds + took
            yield from results
            if error:
                raise error
