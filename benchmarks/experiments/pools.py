"""This script measures what a second worker gains, and what a batch costs a Dask scheduler.

Run: pip install ".[cluster]" && python -m benchmarks.experiments.pools
"""

import os
from functools import partial
from time import perf_counter

import psutil
from distributed import Client, LocalCluster

import cluesat
from benchmarks.common import best_time


def two_workers():
    one, two = (best_time(partial(cluesat.bench, games=640, jobs=jobs), repeats=1) for jobs in (1, 2))
    print(f"one worker {one:.1f} s, two {two:.1f} s, ratio {one / two:.2f}", flush=True)


def batch_cost(player, games):
    """Print the CPU time that a batch costs the scheduler and the client, which both run in this process."""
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
    two_workers()
    batch_cost("perfect", 6000)
    batch_cost("clauses", 600_000)
