"""Games on the workers of a Dask scheduler."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

import cloudpickle

from cluesat.errors import ClueError, InputError
from cluesat.experiments.inspection import Versions, inspector
from cluesat.experiments.workers import Place, Pool
from cluesat.extras import need
from cluesat.model.arguments import text
from cluesat.model.words import quoted, visible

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
        self._versions, self._run_if_alike = inspector()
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
