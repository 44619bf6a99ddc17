import json
import sys
from contextlib import ExitStack

import pytest

from cluesat.experiments import cluster
from tests.processes import running, wait_for

DASK = sys.executable, "-m", "dask"
LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def scheduler(tmp_path_factory):
    """Its address, and a function that starts a worker in a folder without the player's module."""
    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"
    with ExitStack() as stack:
        stack.enter_context(running(*DASK, "scheduler", *LOCAL, "--port", 0, "--scheduler-file", file, cwd=folder))
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        worker = (*DASK, "worker", address, *LOCAL, "--nthreads", 1, "--no-nanny")
        yield address, lambda: stack.enter_context(running(*worker, cwd=folder))


def test_a_real_scheduler_gives_the_same_rows_and_survives_a_killed_worker(cli, home, scheduler, monkeypatch):
    from distributed import Client

    import cluesat

    address, start_worker = scheduler
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 1)
    assert "has had no worker" in cli("bench", "--scheduler", address).err
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 60)
    workers = start_worker(), start_worker()
    with Client(address) as client:
        client.wait_for_workers(2, timeout=90)
    command = "bench", "--levels", "mine:Mine,perfect", "--against", "basic", "--games", 40, "--json"
    rows = cli(*command, "--jobs", 1).json["rows"]
    assert cli(*command, "--scheduler", address).json["rows"] == rows

    def kill_one(done, total):
        if done == 10:
            workers[0].kill()

    results = cluesat.bench("mine:Mine,perfect", against="basic", games=40, scheduler=address, progress=kill_one)
    assert json.loads(json.dumps(results.to_dict()))["rows"] == rows


def test_an_address_that_is_none_is_a_clear_error(cli):
    ran = cli("bench", "--scheduler", "nonsense://")
    assert (ran.status, "no Dask scheduler answers" in ran.err) == (2, True)
