"""Batches on a pool that only pretends to play, in which each game takes a millisecond."""

from concurrent.futures import Future

import pytest

from cluesat.experiments.pools import SECONDS_TO_HAND_OUT, Batch, Place, Pool, play_all

SECONDS_A_GAME = 0.001


def batches_of(games, workers):
    def submit(function, play, some):
        future = Future()
        future.set_result(Batch(some, len(some) * SECONDS_A_GAME, None))
        return future

    pool = Pool(submit, lambda: 2 * workers, Place.CLUSTER, seconds_to_hand_out=SECONDS_TO_HAND_OUT)
    return list(play_all(None, [[range(1, games + 1)]], pool))


@pytest.mark.parametrize("workers", [2, 100, 500])
def test_a_scheduler_has_time_to_hand_out_the_batches_of_any_cluster(workers):
    games = workers * 600_000
    batches = sorted(batches_of(games, workers), key=lambda batch: batch.start)
    assert [1, *(batch.stop for batch in batches)] == [*(batch.start for batch in batches), games + 1]
    assert len(batches) * SECONDS_TO_HAND_OUT < 0.75 * games * SECONDS_A_GAME / workers


def test_on_a_small_cluster_little_is_lost_with_a_batch():
    assert max(map(len, batches_of(100_000, workers=4))) * SECONDS_A_GAME <= 0.25
