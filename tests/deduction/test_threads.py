import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

import cluesat
from cluesat import Has, Notebook
from tests.games import marks, simulated


@pytest.fixture(autouse=True)
def eager_switching():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def together(*jobs):
    barrier = Barrier(len(jobs))

    def run(job):
        barrier.wait()
        return job()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


@pytest.mark.parametrize("seed", range(4))
def test_four_threads_lose_no_event(seed):
    game = simulated(seed, 6, "basic").seen_by(None)
    events = (game.events[:-1] * 40)[:400]
    notebook = Notebook(game).at(0)
    together(*(lambda share=events[n::4]: [notebook.record(event) for event in share] for n in range(4)))
    assert sorted(map(repr, notebook.events)) == sorted(map(repr, events))
    assert notebook.marks == Notebook(notebook.game).marks


def test_readers_see_whole_events_while_others_write_and_are_refused(tmp_path):
    history = simulated(2, 5, "basic")
    game = history.seen_by("P1")
    whole, notebook = Notebook(game), Notebook(game).at(0)
    stages = [marks(whole.at(event)) for event in range(whole.turn + 1)]

    def write():
        for event in game.events:
            notebook.record(event)
            notebook.save(tmp_path / "g.clue")

    def contradict():
        for _ in range(30):
            with pytest.raises(cluesat.Contradiction):
                notebook.record(Has("P2", game.hand[0]))

    def read():
        for _ in range(12):
            assert marks(notebook) in stages
            assert marks(pickle.loads(pickle.dumps(notebook))) in stages
            assert cluesat.why(notebook, history.deal.envelope[0], "envelope").mark != "no"
            assert cluesat.odds(notebook)[history.deal.envelope[1], "envelope"] > 0
            notebook.save(tmp_path / "g.clue")

    together(write, contradict, read, read)
    assert notebook.game == cluesat.load(tmp_path / "g.clue").game == game
