"""What a second worker gains, each player's speed, and what a batch costs a Dask scheduler.

Run: pip install ".[cluster]" && python benchmarks/harness.py
"""

import os
from functools import partial
from time import perf_counter

import psutil
from common import best_time
from distributed import Client, LocalCluster

import cluesat
from cluesat.players.built_in import BUILT_IN


def two_workers():
    one, two = (best_time(partial(cluesat.bench, games=640, jobs=jobs), repeats=1) for jobs in (1, 2))
    print(f"one worker {one:.1f} s, two {two:.1f} s, ratio {one / two:.2f}", flush=True)


def speeds():
    for name in BUILT_IN:
        first = cluesat.bench(name, games=3, jobs=1).games_a_second[name]  # This also pays for the imports.
        speed = cluesat.bench(name, games=max(20, round(3 * first)), jobs=1).games_a_second[name]
        print(f"{name}: {speed:.1f} games a second", flush=True)


def batch_cost(player, games):
    """The scheduler and the client share this process, so its own time is all that a batch costs them."""
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        run = partial(cluesat.bench, player, scheduler=cluster.scheduler_address)
        run(games=games // 5)
        process, tasks = (
            psutil.Process(os.getpid()),
            client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks),
        )
        before, start = sum(process.cpu_times()[:2]), perf_counter()
        run(games=games)
        used, took = sum(process.cpu_times()[:2]) - before, perf_counter() - start
        batches = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) - tasks
    each = used / batches
    print(f"{player}: {batches} batches in {took:.0f} s cost {each * 1e3:.1f} ms each")


if __name__ == "__main__":
    speeds()
    two_workers()
    batch_cost("perfect", 6000)
    batch_cost("clauses", 600_000)
