import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

import cluesat
from cluesat.experiments import pools
from tests.games import ROOT
from tests.processes import running, wait_for

DASK = sys.executable, "-m", "dask"
LOCAL = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def scheduler(tmp_path_factory):
    """Its address, its process, and a function that starts a worker in a folder without the player's module."""
    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"
    with ExitStack() as stack:
        command = *DASK, "scheduler", *LOCAL, "--port", 0, "--scheduler-file", file
        process = stack.enter_context(running(*command, cwd=folder))
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        worker = (*DASK, "worker", address, *LOCAL, "--nthreads", 1, "--no-nanny")
        yield address, process, lambda **options: stack.enter_context(running(*worker, cwd=folder, **options))


@pytest.mark.slow
def test_a_real_scheduler_gives_the_same_rows_and_survives_a_killed_worker(cli, home, scheduler, monkeypatch):
    from distributed import Client

    address, _, start_worker = scheduler
    monkeypatch.setattr(pools, "PATIENCE_SECONDS", 1)
    assert "has had no worker" in cli("bench", "--scheduler", address).err
    monkeypatch.setattr(pools, "PATIENCE_SECONDS", 60)
    workers = start_worker(), start_worker()
    with Client(address) as client:
        client.wait_for_workers(2, timeout=90)
    command = "bench", "--levels", "mine:Mine,perfect", "--against", "basic", "--games", 40, "--json"
    rows = cli(*command, "--jobs", 1).json["rows"]
    assert cli(*command, "--scheduler", address).json["rows"] == rows

    sweep = "bench", "--levels", "mine:Mine,bluffer", "--sweep", "level=basic,clauses", "--players", "3,4", "--games", 3
    assert cli(*sweep, "--scheduler", address, "--json").json["rows"] == cli(*sweep, "--jobs", 1, "--json").json["rows"]

    def kill_one(done, total):
        if done == 10:
            workers[0].kill()

    results = cluesat.bench("mine:Mine,perfect", against="basic", games=40, scheduler=address, progress=kill_one)
    assert json.loads(json.dumps(results.to_dict()))["rows"] == rows


def test_files_of_one_name_travel_apart_and_a_worker_with_other_code_is_refused(home, scheduler):
    from distributed import Client

    address, _, start_worker = scheduler
    for folder, parent in (("v1", "Basic"), ("v2", "MostCrosses")):
        (home / folder).mkdir()
        (home / folder / "helper.py").write_text(f"from cluesat.players.standard import {parent} as Parent")
        (home / folder / "p.py").write_text("import helper\nclass P(helper.Parent):\n    kin = helper")
    other = shutil.copytree(ROOT / "cluesat", home / "other/cluesat", ignore=shutil.ignore_patterns("__pycache__"))
    (other / "experiments/worker.py").write_text("")
    start_worker()
    levels = "v1/p.py:P,v2/p.py:P"
    assert cluesat.bench(levels, games=4, scheduler=address).rows == cluesat.bench(levels, games=4, jobs=1).rows
    with Client(address) as client:
        (good,) = client.nthreads()

        def add_worker(done, total):
            if done == 1:
                start_worker(env=os.environ | {"PYTHONPATH": str(other.parent)})
                client.wait_for_workers(2, timeout=90)

        with pytest.raises(cluesat.ClueError) as joined:
            cluesat.bench("basic", games=5000, scheduler=client, progress=add_worker)
        (stranger,) = set(client.nthreads()) - {good}
    with pytest.raises(cluesat.ClueError) as present:
        cluesat.bench("basic", games=1, scheduler=address)
    assert str(joined.value) == str(present.value)
    assert str(joined.value).startswith(f"the worker {stranger} has cluesat {cluesat.__version__} (code ")


@pytest.mark.parametrize("stop", ["kill", "terminate"])
@pytest.mark.slow
def test_a_scheduler_that_stops_is_a_clear_error(home, scheduler, stop):
    address, process, start_worker = scheduler
    start_worker()
    games = home / "run/games.jsonl"
    impatient = "import cluesat.experiments.pools as c, cluesat.cli.app as a; c.CONNECT_SECONDS = 3; a.main()"
    command = sys.executable, "-c", impatient, "bench", "--levels", "perfect", "--games", "2000", "--out", "run"
    with subprocess.Popen([*command, "--scheduler", address], stderr=subprocess.PIPE, text=True) as bench:
        try:
            wait_for(lambda: games.exists() and games.stat().st_size > 20_000)
            getattr(process, stop)()
            lines = bench.communicate(timeout=90)[1].splitlines()
        finally:
            bench.kill()
    assert (bench.returncode, lines[:-1]) == (2, [f'cluesat: the scheduler at "{address}" was lost'])
    assert "games are kept in run" in lines[-1]


def test_an_address_that_is_none_is_a_clear_error(cli, impatient):
    ran = cli("bench", "--scheduler", "nonsense://")
    assert (ran.status, "no Dask scheduler answers" in ran.err) == (2, True)
