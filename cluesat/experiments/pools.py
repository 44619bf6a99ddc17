"""Where games are played: in this process, in local worker processes, or on a Dask cluster.

Each of those is a `Pool`. `play_all` hands a pool the missing games in batches, whose size it adapts to their pace, and
yields each batch's results once.
"""

import hashlib
import logging
import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from enum import Enum, auto
from functools import partial
from importlib import import_module, metadata
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import cloudpickle

from cluesat.errors import ClueError, InputError, blame
from cluesat.experiments.folder import PACKAGES
from cluesat.experiments.outcomes import Played
from cluesat.extras import need
from cluesat.model.arguments import Whole, text, whole
from cluesat.model.words import quoted, visible

# Local workers


MAX_JOBS = 1024
SECONDS_FOR_A_FEEDER = 0.3


class Place(Enum):
    THIS_PROCESS = auto()
    THIS_MACHINE = auto()
    CLUSTER = auto()


class Pool(NamedTuple):
    """Somewhere to run batches."""

    submit: Callable[..., Future[Any]]
    batches: Callable[[], int]
    """Says how many batches to keep under way. It is called at least each second, and raises if the pool is lost."""
    place: Place
    result: Callable[[Future[Any]], Any] = Future.result
    seconds_to_hand_out: float = 0.0
    """The time that a scheduler takes to hand out one batch."""


def _run_here(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
    future = Future[Any]()
    future.set_result(function(*arguments))
    return future


def _start_worker(lifeline: Connection) -> None:
    """Set a worker up to leave Ctrl-C to its parent, and to end if its parent dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(OSError):
        os.dup2(2, 1)  # What a player prints must not land among the results.

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()  # Nothing is ever sent. The system closes the other end when the parent dies.
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _interrupt_held() -> Iterator[None]:
    """Delay Ctrl-C until the block ends. Workers started in it inherit that, so none dies with a traceback."""
    if not hasattr(signal, "pthread_sigmask") or threading.current_thread() is not threading.main_thread():
        yield
        return
    # Another thread may still take the signal. An interrupt raised while a process starts would be lost, so it waits.
    pressed: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
        signal.signal(signal.SIGINT, handler or signal.SIG_DFL)
        if pressed:
            signal.raise_signal(signal.SIGINT)


@contextmanager
def local_pool(jobs: Whole | None) -> Iterator[Pool]:
    """Provide a pool of `jobs` processes, by default one for each core. None outlives the block."""
    import loky

    jobs = loky.cpu_count() if jobs is None else whole(jobs, "jobs", 1, MAX_JOBS)
    if jobs == 1:
        yield Pool(_run_here, lambda: 1, Place.THIS_PROCESS)
        return
    if os.name == "posix":
        with _interrupt_held():  # Starting the resource tracker unblocks Ctrl-C, so it is started before the workers.
            resource_tracker.ensure_running()
    one_thread = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    earlier_threads = set(threading.enumerate())
    lifeline, parents_end = Pipe(duplex=False)
    executor = loky.ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(lifeline,), env=one_thread)

    def submit(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        with _interrupt_held():
            future: Future[Any] = executor.submit(function, *arguments)
        return future

    try:
        yield Pool(submit, lambda: 2 * jobs, Place.THIS_MACHINE)
    finally:
        with _interrupt_held():
            executor.shutdown(wait=True, kill_workers=True)
            lifeline.close()
            parents_end.close()
            _wait_for_feeders(set(threading.enumerate()) - earlier_threads)


def _wait_for_feeders(threads: set[threading.Thread]) -> None:
    """Wait for the queues' threads to free their semaphores, which would otherwise be reported as leaked at exit."""
    for thread in threads:
        if thread.name == "QueueFeederThread":
            thread.join(SECONDS_FOR_A_FEEDER)


# Batches


Play = Callable[[range, Played], None]

BATCH_SECONDS = 0.25
"""A batch is long enough to hide the cost of sending it, and short enough that little is lost with it."""
MAX_BATCH_GAMES = 50_000
"""This bounds the memory that a batch takes."""


class Batch(NamedTuple):
    """What a worker sends back. If there was an error, `played` still has the games before it."""

    played: Played
    seconds: float
    error: ClueError | None


def _play_batch(play: Play, games: range) -> Batch:
    played = Played()
    start = perf_counter()
    try:
        play(games, played)
    except ClueError as error:
        return Batch(played, perf_counter() - start, error)
    return Batch(played, perf_counter() - start, None)


def _batch_seconds(pool: Pool, capacity: int) -> float:
    """Return how long a batch should take. With more under way, each must be longer for the scheduler to keep up."""
    return max(BATCH_SECONDS, capacity * pool.seconds_to_hand_out)


class _Backlog:
    """The missing games of one block, which all cost about the same, and the pace at which they are played."""

    def __init__(self, gaps: Iterable[range]) -> None:
        self._gaps = deque(gaps)
        self.left = sum(map(len, self._gaps))
        self._played = 0
        self._recent_games = 0.0
        self._recent_seconds = 0.0

    def take(self, seconds: float, capacity: int) -> range:
        """Take the games of the next batch, which should last about `seconds`.

        Batches grow as the pace is learnt, and shrink near the end so that the workers finish together.
        """
        in_time = seconds * self._recent_games / self._recent_seconds if self._recent_seconds else 1
        size = max(1, int(min(in_time, self._played, MAX_BATCH_GAMES, 2 * self.left / capacity)))
        gap = self._gaps.popleft()
        if gap[size:]:
            self._gaps.appendleft(gap[size:])
        self.left -= len(gap[:size])
        return gap[:size]

    def note(self, games: int, seconds: float) -> None:
        """Update the pace. Earlier batches count ever less, since the first may have waited for imports or numba."""
        self._played += games
        self._recent_games = self._recent_games / 2 + games
        self._recent_seconds = self._recent_seconds / 2 + seconds


def play_all(play: Play, missing: Iterable[Iterable[range]], pool: Pool) -> Iterator[Played]:
    """Play the games in `missing`, which lists each block's gaps, and yield the batches as they end.

    A failure is raised after the batches that had ended by then have been yielded.
    """
    waiting = deque(backlog for backlog in map(_Backlog, missing) if backlog.left)
    running: dict[Future[Batch], tuple[_Backlog, range]] = {}
    while True:
        capacity = pool.batches()
        failure: ClueError | None = None
        while len(running) < capacity and waiting:
            backlog = waiting[0]
            games = backlog.take(_batch_seconds(pool, capacity), capacity)
            if not backlog.left:
                waiting.popleft()
            try:
                running[pool.submit(_play_batch, play, games)] = backlog, games
            except BrokenExecutor as error:
                failure = _lost(error, f"near game {games[0]:,}")
                break
        if not running and not failure:
            return
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            backlog, games = running.pop(future)
            played, seconds, raised = _batch_of(future, games, pool)
            backlog.note(len(played), seconds)
            failure = failure or raised
            yield played
        if failure:
            raise failure


def run_once(pool: Pool, task: Callable[..., bool], **arguments: bool) -> bool:
    """Run a task on one worker, and wait for its answer."""
    try:
        future = pool.submit(partial(task, **arguments))
        while not wait([future], timeout=1).done:
            pool.batches()
        return bool(pool.result(future))
    except ClueError:
        raise
    except Exception as error:
        raise _lost(error, "before its first game") from error


def _batch_of(future: Future[Batch], games: range, pool: Pool) -> Batch:
    try:
        batch: Batch = pool.result(future)
    except ClueError as error:
        return Batch(Played(), 0.0, error)
    except Exception as error:
        return Batch(Played(), 0.0, _lost(error, f"near game {games[0]:,}"))
    return batch


def _lost(error: Exception, when: str) -> ClueError:
    """Make the error for a worker that crashed or failed."""
    died = isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"
    cause = "a worker was killed or crashed" if died else f"a worker failed ({blame(error)})"
    return ClueError(f"{cause} {when}")


# A Dask cluster


Versions = dict[str, str]

SECONDS_TO_HAND_OUT = 0.015
"""The scheduler's and the client's work for one batch, as `benchmarks/experiments/pools.py` measures it."""
CONNECT_SECONDS = 10
PATIENCE_SECONDS = 30
"""How long a scheduler may have no worker before the run stops."""


def scheduler_address(scheduler: Any) -> str:
    """Return the address of a scheduler that is given as text, or as a Dask cluster or client."""
    of_client = getattr(getattr(scheduler, "scheduler", None), "address", scheduler)
    address = text(getattr(scheduler, "scheduler_address", of_client), "scheduler")
    if not address.strip():
        raise InputError("scheduler is an address, such as tcp://HEAD:8786", "scheduler")
    return address


@contextmanager
def dask_pool(address: str) -> Iterator[Pool]:
    """Provide a pool of the workers of the Dask scheduler at `address`."""
    need("cluster", "A scheduler")
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        cause = visible(str(error)[:200])
        raise InputError(
            f"no Dask scheduler answers at {quoted(address)}: {cause}. Start one: dask scheduler"
        ) from None
    with _dask_quiet():
        cluster = _Cluster(client, address)
        try:
            cluster.inspect_workers()
            yield Pool(cluster.submit, cluster.batches, Place.CLUSTER, cluster.result, SECONDS_TO_HAND_OUT)
        finally:
            cluster.close()


@contextmanager
def _dask_quiet() -> Iterator[None]:
    """Silence the tracebacks that Dask logs for lost batches and connections. A failed run has its own error."""
    loggers = [logging.getLogger(name) for name in ("tornado.application", "distributed.client", "distributed.batched")]
    enabled = [logger for logger in loggers if not logger.disabled]
    for logger in enabled:
        logger.disabled = True
    try:
        yield
    finally:
        for logger in enabled:
            logger.disabled = False


class _Cluster:
    """A connection to a Dask scheduler. Workers come and go, so each batch checks its worker's versions first."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._executor = client.get_executor(pure=False)
        self._versions, self._run_if_alike = _version_checks()
        self._ours = self._versions()
        self._threads = 0
        self._counted_at = -1e9
        self._had_workers_at = time.monotonic()

    def inspect_workers(self) -> None:
        with self._scheduler_needed():
            found = self._client.run(self._versions, on_error="ignore")
        for worker, theirs in found.items():
            self._check(worker, theirs)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        call = cloudpickle.dumps((function, arguments))  # A worker with other versions must not even unpickle it.
        with self._scheduler_needed():
            future: Future[Any] = self._executor.submit(self._run_if_alike, self._ours, call)
        return future

    def result(self, future: Future[Any]) -> Any:
        try:
            worker, theirs, result = future.result()
        except Exception:
            self._count_threads()  # A lost scheduler is the better explanation.
            raise
        self._check(worker, theirs)
        return cloudpickle.loads(result)

    def batches(self) -> int:
        """Return how many batches to keep under way, which is two for each thread that the cluster has now."""
        now = time.monotonic()
        if now - self._counted_at > 1:
            self._count_threads()
        if self._threads:
            self._had_workers_at = now
        elif now - self._had_workers_at > PATIENCE_SECONDS:
            raise ClueError(
                f"the scheduler has had no worker for {PATIENCE_SECONDS} s. Start one: dask worker {self._address}"
            )
        return 2 * max(1, self._threads)

    def close(self) -> None:
        with suppress(Exception):
            self._executor.shutdown(wait=False)
        with suppress(Exception):
            self._client.close(timeout=CONNECT_SECONDS)

    def _count_threads(self) -> None:
        with self._scheduler_needed():
            threads = self._client.sync(self._client.scheduler.ncores, callback_timeout=PATIENCE_SECONDS)
        self._threads = sum(threads.values())
        self._counted_at = time.monotonic()

    def _check(self, worker: str, theirs: Versions) -> None:
        for package, ours in self._ours.items():
            if (found := theirs.get(package)) != ours:
                has = f"{package} {found}" if found else f"no {package}"
                raise ClueError(
                    visible(f"the worker {worker} has {has}, and this machine has {ours}. Install the same on both")
                )

    @contextmanager
    def _scheduler_needed(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            raise ClueError(f"the scheduler at {quoted(self._address)} was lost") from None


def _version_checks() -> tuple[Callable[[], Versions], Callable[[Versions, bytes], tuple[str, Versions, bytes]]]:
    """Return the two functions that check a worker's software.

    They are inner functions so that they are pickled with their code. They then run on a worker that has any version of
    cluesat, or none.
    """

    def versions() -> Versions:
        """Return the packages' versions. That of cluesat includes a digest, as two checkouts may share a number."""
        found = {}
        with suppress(ImportError):
            package = import_module("cluesat")
            folder = Path(package.__path__[0])
            files = sorted(file.relative_to(folder).parts for kind in ("*.py", "*.toml") for file in folder.rglob(kind))
            source = "".join(folder.joinpath(*parts).read_text(encoding="utf-8") for parts in files)
            found["cluesat"] = f"{package.__version__} (code {hashlib.sha256(source.encode()).hexdigest()[:8]})"
        for name in PACKAGES:
            with suppress(metadata.PackageNotFoundError):
                found[name] = metadata.version(name)
        return found

    def run_if_alike(ours: Versions, call: bytes) -> tuple[str, Versions, bytes]:
        """Return the worker's address, its versions and, if those match `ours`, the pickled result of `call`."""
        worker = import_module("distributed").get_worker()
        if not hasattr(worker, "cluesat_versions"):
            worker.cluesat_versions = versions()
        theirs = worker.cluesat_versions
        if not ours.items() <= theirs.items():
            return worker.address, theirs, b""
        function, arguments = pickle.loads(call)
        return worker.address, theirs, pickle.dumps(function(*arguments))

    return versions, run_if_alike
