"""An agent that learns from rewards alone, on numpy, to beat random play.

It scores an action by what its notebook says of the three cards named, and takes the best. The nine scores are
learnt by the cross-entropy method: try some at random, and move toward those that won.

Run: pip install ".[pettingzoo]" && python examples/learner.py
"""

import numpy as np
from numpy.typing import NDArray

import cluesat

Weights = NDArray[np.float64]

SCORES = 9
GENERATIONS = 4
POPULATION = 24
ELITE = 5
GAMES_A_TRIAL = 3

env = cluesat.pettingzoo_env(players=3, level="clauses")
deck = env.deck
named = np.array([[card in (action.cards or ()) for card in deck.cards] for action in env.actions], np.intp)
is_question = np.array([action.kind == "ask" for action in env.actions])
is_accusation = np.array([action.kind == "accuse" for action in env.actions])
random = np.random.default_rng(1)


def kinds_of_action(observation: dict[str, NDArray[np.int8]]) -> NDArray[np.intp]:
    """A question goes by how many of its cards may be in the envelope, and an accusation by how many must be."""
    parts = env.parts(observation)
    candidates = named @ (1 - parts["no"][-1])
    proved = named @ parts["yes"][-1]
    return np.where(is_question, candidates, np.where(is_accusation, 4 + proved, 8))


def reward_of(weights: Weights | None, seed: int) -> float:
    """The first seat plays by the weights, if there are any, and the others at random."""
    env.reset(seed=seed)
    total = 0.0
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        total += reward if agent == "seat_1" else 0
        if terminated or truncated:
            env.step(None)
            continue
        scores = random.random(len(env.actions)) / 1000
        if agent == "seat_1" and weights is not None:
            scores += weights[kinds_of_action(observation)]
        env.step(np.where(observation["action_mask"], scores, -np.inf).argmax())
    return total


def learn() -> Weights:
    mean = np.zeros(SCORES)
    spread = np.ones(SCORES)
    for generation in range(GENERATIONS):
        tried = random.normal(mean, spread, (POPULATION, SCORES))
        seeds = range(generation * GAMES_A_TRIAL, (generation + 1) * GAMES_A_TRIAL)
        rewards = np.array([np.mean([reward_of(weights, seed) for seed in seeds]) for weights in tried])
        best = tried[rewards.argsort()[-ELITE:]]
        mean = best.mean(axis=0)
        spread = best.std(axis=0) + 0.1
        print(f"generation {generation + 1}: mean reward {rewards.mean():+.2f}")
    return mean


def wins(weights: Weights | None) -> int:
    return sum(reward_of(weights, seed) > 0 for seed in range(1000, 1100))


if __name__ == "__main__":
    learnt = learn()
    print(f"Wins in 100 new games: {wins(None)} at random, and {wins(learnt)} after learning")
