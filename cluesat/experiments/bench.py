"""Play a plan and tally it."""

from collections.abc import Callable
from functools import partial

from cluesat.experiments.batches import play_all
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import play_game
from cluesat.experiments.results import Results, Tally
from cluesat.experiments.workers import local_pool


def run(plan: Plan, jobs: int | None, progress: Callable[[int, int], None]) -> Results:
    tally = Tally(plan)
    with local_pool(jobs) as pool:
        for done, record in enumerate(play_all(partial(play_game, plan), range(1, plan.total + 1), pool), 1):
            tally.add(record)
            progress(done, plan.total)
    return tally.results()
