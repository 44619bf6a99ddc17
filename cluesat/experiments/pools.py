"""Games on the workers of a Dask scheduler."""

import hashlib
import logging
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from enum import Enum, auto
from importlib import import_module, metadata
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from pathlib import Path
from time import monotonic, perf_counter
from typing import Any, NamedTuple

import cloudpickle

from cluesat.errors import ClueError, InputError, blame
from cluesat.experiments.folder import PACKAGES
from cluesat.experiments.outcomes import Played
from cluesat.extras import need
from cluesat.model.arguments import Whole, text, whole
from cluesat.model.words import quoted, visible

# How long a run has left.


MINUTE = 60
FIRST_LOOK_SECONDS = 10


class TimeLeft:
    """For a run of more than a minute, a line on standard error once the pace is known, and then each minute."""

    def __init__(self) -> None:
        self._started: float | None = None
        self._done_before = 0
        self._due = FIRST_LOOK_SECONDS

    def __call__(self, done: int, total: int) -> None:
        if self._started is None:
            self._started = monotonic()
            self._done_before = done
            return
        spent = monotonic() - self._started
        left = spent * (total - done) / (done - self._done_before)
        if spent >= self._due and spent + left > MINUTE and done < total:
            self._due = int(spent) + MINUTE
            with suppress(OSError):  # A log that is full or closed must not cost the run.
                print(f"{done:,} of {total:,} games, about {duration(left)} left", file=sys.stderr, flush=True)


def is_watched() -> bool:
    """Whether a person is likely to be waiting at a terminal or in Jupyter. Otherwise the library prints nothing."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def duration(seconds: float) -> str:
    if seconds < 1.5 * MINUTE:
        return f"{max(1, round(seconds))} s"
    hours, minutes = divmod(round(seconds / MINUTE), 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"


# Where games are played: in this process, or in local worker processes.


MAX_JOBS = 1024
SECONDS_FOR_A_FEEDER = 0.3


class Place(Enum):
    THIS_PROCESS = auto()
    THIS_MACHINE = auto()
    CLUSTER = auto()


class Pool(NamedTuple):
    submit: Callable[..., Future[Any]]
    batches: Callable[[], int]
    """How many batches to keep under way. It is asked at least once a second, and raises if all hope is gone."""
    place: Place
    result: Callable[[Future[Any]], Any] = Future.result
    seconds_to_hand_out: float = 0.0
    """What a batch costs the one process that all must pass through."""


def _here(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
    future = Future[Any]()
    future.set_result(function(*arguments))
    return future


def _start_worker(lifeline: Connection) -> None:
    """The parent answers Ctrl-C for everyone, and a worker that loses its parent ends."""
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
    """Hold Ctrl-C back. Workers started meanwhile inherit that, so none can die with a traceback as it starts."""
    if not hasattr(signal, "pthread_sigmask") or threading.current_thread() is not threading.main_thread():
        yield
        return
    # Another thread may still take the signal, and raised in the midst of starting a process it would be lost.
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
    """`jobs` processes, by default one a core. However the block ends, none is left behind."""
    import loky

    jobs = loky.cpu_count() if jobs is None else whole(jobs, "jobs", 1, MAX_JOBS)
    if jobs == 1:
        yield Pool(_here, lambda: 1, Place.THIS_PROCESS)
        return
    if os.name == "posix":
        with _interrupt_held():  # Starting this helper lets Ctrl-C through again, so it must not wait for the workers.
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
    """A queue's thread frees its semaphores as it ends. If the program ended first, they would count as leaked."""
    for thread in threads:
        if thread.name == "QueueFeederThread":
            thread.join(SECONDS_FOR_A_FEEDER)


# Hands numbered games to a pool in batches, and gives back each batch's results once.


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


# Games on the workers of a Dask scheduler.


Versions = dict[str, str]

SECONDS_TO_HAND_OUT = 0.015
"""The scheduler's and the client's work for one batch, as `benchmarks/harness.py` measures it."""
CONNECT_SECONDS = 10
PATIENCE_SECONDS = 30
"""How long a scheduler may have no worker."""


def scheduler_address(scheduler: Any) -> str:
    """Given as text, or as a Dask cluster or client."""
    of_client = getattr(getattr(scheduler, "scheduler", None), "address", scheduler)
    address = text(getattr(scheduler, "scheduler_address", of_client), "scheduler")
    if not address.strip():
        raise InputError("scheduler is an address, such as tcp://HEAD:8786", "scheduler")
    return address


@contextmanager
def dask_pool(address: str) -> Iterator[Pool]:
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
    """Dask logs a traceback for each batch or connection that it loses, though what ends the run has its own error."""
    loggers = [logging.getLogger(name) for name in ("tornado.application", "distributed.client", "distributed.batched")]
    talking = [logger for logger in loggers if not logger.disabled]
    for logger in talking:
        logger.disabled = True
    try:
        yield
    finally:
        for logger in talking:
            logger.disabled = False


class _Cluster:
    """Workers come and go, so each batch looks at its worker's software before it is played."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._executor = client.get_executor(pure=False)
        self._versions, self._run_if_alike = _version_checks()
        self._ours = self._versions()
        self._threads = 0
        self._counted_at = -1e9
        self._staffed_at = time.monotonic()

    def inspect_workers(self) -> None:
        with self._scheduler_needed():
            found = self._client.run(self._versions, on_error="ignore")
        for worker, theirs in found.items():
            self._check(worker, theirs)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        call = cloudpickle.dumps((function, arguments))  # Other software must not so much as unpack it.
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
        """Two for each thread that the cluster has now."""
        now = time.monotonic()
        if now - self._counted_at > 1:
            self._count_threads()
        if self._threads:
            self._staffed_at = now
        elif now - self._staffed_at > PATIENCE_SECONDS:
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
    """Inner functions travel with their code, so these run on a worker with any cluesat, or with none."""

    def versions() -> Versions:
        """Two checkouts may share a version's number, so cluesat's has a digest of its files beside it."""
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
        """The worker's address, its versions and, if those are ours, the result of the call."""
        worker = import_module("distributed").get_worker()
        if not hasattr(worker, "cluesat_versions"):
            worker.cluesat_versions = versions()
        theirs = worker.cluesat_versions
        if not ours.items() <= theirs.items():
            return worker.address, theirs, b""
        function, arguments = pickle.loads(call)
        return worker.address, theirs, pickle.dumps(function(*arguments))

    return versions, run_if_alike
