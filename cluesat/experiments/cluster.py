"""Games on the workers of a Dask scheduler."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

from cluesat.errors import ClueError, InputError
from cluesat.experiments.workers import Pool
from cluesat.extras import need
from cluesat.model.words import quoted, visible

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 30
"""How long a scheduler may have no worker."""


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
    executor = client.get_executor(pure=False)
    threads, counted_at, staffed_at = 0, -1e9, time.monotonic()

    def batches() -> int:
        """Two for each thread that the cluster has now, since workers come and go."""
        nonlocal threads, counted_at, staffed_at
        if (now := time.monotonic()) - counted_at > 1:
            try:
                threads, counted_at = sum(client.nthreads().values()), now
            except Exception:
                raise ClueError(f"the scheduler at {quoted(address)} was lost") from None
        if threads:
            staffed_at = now
        elif now - staffed_at > PATIENCE_SECONDS:
            raise ClueError(
                f"the scheduler has had no worker for {PATIENCE_SECONDS} s. Start one: dask worker {address}"
            )
        return 2 * max(1, threads)

    def submit(function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        future: Future[Any] = executor.submit(function, *arguments)
        return future

    try:
        yield Pool(submit, batches)
    finally:
        # Dask logs a traceback for each batch that is called off, though whatever ended the run has its own error.
        logger = logging.getLogger("tornado.application")
        disabled, logger.disabled = logger.disabled, True
        with suppress(Exception):
            executor.shutdown(wait=False)
            client.close(timeout=CONNECT_SECONDS)
        logger.disabled = disabled
