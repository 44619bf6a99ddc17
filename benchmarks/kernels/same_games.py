"""This script checks that the kernels play the same games as the Python engine, question by question.

The rule sets, editions and tables are random, and every player starts from the level `perfect`.

Run: pip install ".[fast]" && python -m benchmarks.kernels.same_games [GAMES]    (100,000 take half an hour)
"""

import sys
from collections import Counter

import loky

from cluesat.display import documents
from cluesat.experiments.worker import GameRunner
from cluesat.kernels import switch
from tests.kernels.runs import random_run, records_of

GAMES_A_RUN = 100


def check_run(seed):
    """Play one random run both ways, check that the records are equal, and return counts of its games."""
    tally = Counter()
    play = GameRunner.record_of

    def counted(runner, game):
        tally["handed back to Python"] += 1
        return play(runner, game)

    documents._plots = lambda results: []
    run = random_run(seed, GAMES_A_RUN, levels=["perfect"])
    switch._State.setting = "never"
    switch._State.loaded = False
    expected = records_of(run)
    switch._State.loaded = True
    GameRunner.record_of = counted
    found = records_of(run)
    GameRunner.record_of = play
    assert found == expected, run
    tally["games"] += len(found)
    tally["unfinished"] += sum(not record["finished"] for record in found)
    tally["at mixed tables"] += len(found) * ("against" in run)
    tally["runs"] += 1
    return tally


if __name__ == "__main__":
    wanted = int(sys.argv[1] if sys.argv[1:] else 100_000)
    total = Counter()
    with loky.ProcessPoolExecutor(env={"OPENBLAS_NUM_THREADS": "1"}) as pool:
        while (left := wanted - total["games"]) > 0:
            seeds = range(total["runs"], total["runs"] + left // GAMES_A_RUN + 1)
            for tally in pool.map(check_run, seeds):
                total.update(tally)
                print(f"{total['games']:,} games", end="\r", file=sys.stderr)
    print("No difference in", ", ".join(f"{count:,} {kind}" for kind, count in total.most_common()))
