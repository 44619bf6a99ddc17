"""Where games are played: in this process, or in local worker processes."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from typing import Any, NamedTuple

from cluesat.errors import InputError
from cluesat.model.words import quoted

MAX_JOBS = 1024


class Pool(NamedTuple):
    submit: Callable[..., Future[Any]]
    batches: Callable[[], int]
    """How many batches to keep under way. It is asked at least once a second, and raises if all hope is gone."""
    here: bool = False


def _here(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
    future = Future[Any]()
    future.set_result(function(*arguments))
    return future


def _start_worker(parent: int) -> None:
    """The parent answers Ctrl-C for everyone, and a worker that loses its parent ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(OSError):
        os.dup2(2, 1)  # What a player prints must not land among the results.

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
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
def local_pool(jobs: int | None) -> Iterator[Pool]:
    """`jobs` processes, by default one a core. However the block ends, none is left behind."""
    import loky

    jobs = loky.cpu_count() if jobs is None else jobs
    if type(jobs) is not int or not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {quoted(jobs)}")
    if jobs == 1:
        yield Pool(_here, lambda: 1, here=True)
        return
    if os.name == "posix":
        with _interrupt_held():  # Starting this helper lets Ctrl-C through again, so it must not wait for the workers.
            resource_tracker.ensure_running()
    one_thread = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    executor = loky.ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(os.getpid(),), env=one_thread)

    def submit(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        with _interrupt_held():
            future: Future[Any] = executor.submit(function, *arguments)
        return future

    try:
        yield Pool(submit, lambda: 2 * jobs)
    finally:
        with _interrupt_held():
            executor.shutdown(wait=True, kill_workers=True)
