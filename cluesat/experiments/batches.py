"""Hands numbered games to a pool in batches, and gives back each result once."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from itertools import islice
from time import perf_counter
from typing import Generic, NamedTuple, TypeVar

from cluesat.errors import ClueError, blame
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
    """The result of each game, in the order in which they end. A failure is raised after all that has arrived."""
    waiting, running = iter(games), dict[Future[Batch[T]], list[int]]()
    played, seconds = 0, 0.0
    while True:
        size = max(1, min(played, int(BATCH_SECONDS * played / seconds))) if seconds else 1
        room = pool.batches()
        failure: ClueError | None = None
        while len(running) < room and (batch := list(islice(waiting, size))):
            try:
                running[pool.submit(play_batch, play, batch)] = batch
            except BrokenExecutor as error:
                failure = _lost(error, batch)
                break
        if not running and not failure:
            return
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            batch = running.pop(future)
            try:
                results, took, raised = pool.result(future)
            except ClueError as error:
                results, took, raised = Batch[T]([], 0.0, error)
            except Exception as error:
                results, took, raised = Batch[T]([], 0.0, _lost(error, batch))
            played += len(results)
            seconds += took
            failure = failure or raised
            yield from results
        if failure:
            raise failure


def _lost(error: Exception, games: list[int]) -> ClueError:
    died = isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"
    cause = "a worker was killed or crashed" if died else f"a worker failed ({blame(error)})"
    return ClueError(f"{cause} near game {games[0]:,}")
