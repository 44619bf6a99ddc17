"""This script times the steps, clones and resamplings of a `State`, and gives each as a ratio to a clone.

Run: python -m benchmarks.game.state
"""

import pickle
from random import Random
from timeit import timeit

import cluesat
from benchmarks.common import best_time

STEPS = 80


def random_actions(board, deal):
    """Return the first actions of a random game in which nobody accuses."""
    state, random, actions = cluesat.State.new(deal=deal, board=board), Random(deal), []
    for _ in range(STEPS):
        actions.append(random.choice([action for action in state.legal_actions() if action.kind != "accuse"]))
        state.apply(actions[-1])
    return actions


def step_through(games, listing):
    for start, actions in games:
        state = start.clone()
        for action in actions:
            if listing:
                state.legal_actions()
            state.apply(action)
    return state


def rates(board):
    games = [(cluesat.State.new(deal=deal, board=board), random_actions(board, deal)) for deal in range(1, 101)]
    state = step_through(games, listing=False)
    steps = STEPS * len(games)
    seconds = {
        "apply": best_time(lambda: step_through(games, listing=False)) / steps,
        "legal_actions and apply": best_time(lambda: step_through(games, listing=True)) / steps,
        "clone": timeit(state.clone, number=100_000) / 100_000,
        "pickle and load": timeit(lambda: pickle.loads(pickle.dumps(state)), number=100) / 100,
        "resample": best_time(lambda: [state.resample(1, seed) for seed in range(200)]) / 200,
    }
    print("On the board" if board else "Without a board")
    for name, each in seconds.items():
        print(f"  {name:24} {each * 1e6:8.1f} µs {1 / each:10,.0f} a second, {each / seconds['clone']:6.1f} clones")


if __name__ == "__main__":
    rates(board=False)
    rates(board=True)
