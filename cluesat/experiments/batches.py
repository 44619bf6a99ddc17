"""Hands numbered games to a pool in batches, and gives back each batch's results once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from time import perf_counter
from typing import NamedTuple

from cluesat.errors import ClueError, blame
from cluesat.experiments.played import Played
from cluesat.experiments.workers import Pool

Play = Callable[[range, Played], None]

BATCH_SECONDS = 0.25
"""Long enough to hide the cost of sending a batch, and short enough to lose little."""
MOST_GAMES = 50_000
"""In one batch, which bounds its memory."""


class Batch(NamedTuple):
    """What a worker sends back. An error does not cost the games before it."""

    played: Played
    seconds: float
    error: ClueError | None


def play_batch(play: Play, games: range) -> Batch:
    played = Played()
    start = perf_counter()
    try:
        play(games, played)
    except ClueError as error:
        return Batch(played, perf_counter() - start, error)
    return Batch(played, perf_counter() - start, None)


def batch_seconds(pool: Pool, room: int) -> float:
    """The more batches are under way, the longer each must be if whoever hands them out is to keep up."""
    return max(BATCH_SECONDS, room * pool.seconds_to_hand_out)


class _Stretch:
    """The missing games of one block, which are alike in cost, and the pace at which they go."""

    def __init__(self, gaps: Iterable[range]) -> None:
        self._gaps = deque(gaps)
        self.left = sum(map(len, self._gaps))
        self._played = 0
        self._recent_games = 0.0
        self._recent_seconds = 0.0

    def take(self, seconds: float, room: int) -> range:
        """Batches grow as the pace is learnt, and shrink near the end so that the workers finish together."""
        in_time = seconds * self._recent_games / self._recent_seconds if self._recent_seconds else 1
        size = max(1, int(min(in_time, self._played, MOST_GAMES, 2 * self.left / room)))
        gap = self._gaps.popleft()
        if gap[size:]:
            self._gaps.appendleft(gap[size:])
        self.left -= len(gap[:size])
        return gap[:size]

    def note(self, games: int, seconds: float) -> None:
        """Earlier batches count ever less, since the first may have waited for imports or the compiler."""
        self._played += games
        self._recent_games = self._recent_games / 2 + games
        self._recent_seconds = self._recent_seconds / 2 + seconds


def play_all(play: Play, missing: Iterable[Iterable[range]], pool: Pool) -> Iterator[Played]:
    """`missing` has each block's gaps. Batches come as they end, and a failure after all that have come."""
    waiting = deque(stretch for stretch in map(_Stretch, missing) if stretch.left)
    running: dict[Future[Batch], tuple[_Stretch, range]] = {}
    while True:
        room = pool.batches()
        failure: ClueError | None = None
        while len(running) < room and waiting:
            stretch = waiting[0]
            games = stretch.take(batch_seconds(pool, room), room)
            if not stretch.left:
                waiting.popleft()
            try:
                running[pool.submit(play_batch, play, games)] = stretch, games
            except BrokenExecutor as error:
                failure = _lost(error, games)
                break
        if not running and not failure:
            return
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            stretch, games = running.pop(future)
            played, seconds, raised = _outcome(future, games, pool)
            stretch.note(len(played), seconds)
            failure = failure or raised
            yield played
        if failure:
            raise failure


def _outcome(future: Future[Batch], games: range, pool: Pool) -> Batch:
    try:
        batch: Batch = pool.result(future)
    except ClueError as error:
        return Batch(Played(), 0.0, error)
    except Exception as error:
        return Batch(Played(), 0.0, _lost(error, games))
    return batch


def _lost(error: Exception, games: range) -> ClueError:
    died = isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"
    cause = "a worker was killed or crashed" if died else f"a worker failed ({blame(error)})"
    return ClueError(f"{cause} near game {games[0]:,}")
