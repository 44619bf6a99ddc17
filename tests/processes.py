"""These helpers serve the tests that start real processes."""

import os
import subprocess
import time
from contextlib import contextmanager

import pytest


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def running(*command, **options):
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def need_for_browsing(found, reason):
    """Skip the test unless `found`. Where CLUESAT_NEEDS_BROWSER is set, as in CI, fail it instead."""
    if not found:
        (pytest.fail if os.environ.get("CLUESAT_NEEDS_BROWSER") else pytest.skip)(reason)
