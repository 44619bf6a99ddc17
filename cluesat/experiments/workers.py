"""Where games are played: in this process, or in local worker processes."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from enum import Enum, auto
from multiprocessing import Pipe, resource_tracker
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from cluesat.model.arguments import Whole, whole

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
