"""This module fits how soon opponents win, and what another turn is worth to EXPERT."""

from random import Random
from typing import NamedTuple

import numpy as np

import cluesat
from benchmarks.strategy.fit_games import SEED, Lineup, lineup_of
from benchmarks.strategy.fit_habits import true_minds
from cluesat.model.play import players_out
from cluesat.players.smart import Expert
from cluesat.strategy import race
from cluesat.strategy.beliefs import read_opponents
from cluesat.strategy.race import threat_features
from cluesat.strategy.styles import chance_from, fitted, logistic

TURNS_SAMPLED = 3


def regress(features, outcomes, floor=0.0):
    """Return the weights by which `floor + (1 - floor) * chance_from(features, weights)` best predicts the outcomes."""
    names = list(features[0])
    table = np.array([[float(row[name]) for name in names] for row in features])
    weights = np.zeros(len(names))
    ridge = 0.3 * np.eye(len(names))
    for _ in range(60):
        share = logistic(table @ weights)
        chance = floor + (1 - floor) * share
        slope = (1 - floor) * share * (1 - share)
        scale = slope / np.maximum(chance * (1 - chance), 1e-3)
        curvature = table.T * (scale * slope) @ table + ridge
        gradient = table.T @ (scale * (np.array(outcomes) - chance)) - ridge @ weights
        step = np.linalg.solve(curvature, gradient)
        weights += step / max(1, np.abs(step).max())
    return dict(zip(names, weights.tolist(), strict=True))


class OpponentSample(NamedTuple):
    """One opponent's position at the end of another player's turn, and how their game went on."""

    features: dict
    turns_left: int
    """The number of turns that they went on to take."""
    won: bool


def sample_opponents(history):
    """Sample the opponents' positions at a few random turns of a game."""
    table = history.table
    whose = [walk.player for walk in history.walks] or [turn[0].by for turn in history.turns]
    turns = range(len(history.turns) - 1)
    found = []
    for turn in Random(str(history.deal)).sample(turns, min(TURNS_SAMPLED, len(turns))):
        events = [event.seen_by(whose[turn]) for events in history.turns[: turn + 1] for event in events]
        opponents = table.after(whose[turn])
        minds = true_minds(history, [table.index[name] for name in opponents])
        traits = read_opponents(events, minds, bool(history.walks), fitted())
        playing = np.array([name not in players_out(events) for name in opponents])
        features = threat_features(minds, minds.doubts, traits, playing)
        by_opponent = {name: np.broadcast_to(feature, (len(opponents), 1))[:, 0] for name, feature in features.items()}
        for mind in np.flatnonzero(playing):
            own_features = {name: float(values[mind]) for name, values in by_opponent.items()}
            won = history.winner == table.index[opponents[mind]] + 1
            found.append(OpponentSample(own_features, whose[turn + 1 :].count(opponents[mind]), won))
    return found


def fit_threat(samples, turn):
    """Fit the chance that an opponent wins on their next turn (1) or the one after (2), given that it comes."""
    reached = [sample for sample in samples if sample.turns_left >= turn]
    won_then = [sample.won and sample.turns_left == turn for sample in reached]
    return regress([sample.features for sample in reached], won_then)


class Wait(NamedTuple):
    """The end of a turn at which EXPERT had no proof."""

    position: race.RacePosition
    features: dict
    guess_is_right: bool


def wait_and_see(deal, against=None):
    """Play a game in which EXPERT never guesses, so that each of its turns shows what waiting was worth.

    Return its waits, and whether it won.
    """
    turns = []

    class Watcher(Expert):
        def accuse(self, seat):
            if seat.ending and not seat.notebook.solution and (beliefs := self.beliefs(seat)).playing.any():
                stakes = race.stakes(beliefs)
                turns.append((stakes, race.waiting_features(beliefs, stakes.position)))
            return seat.notebook.solution

    table = Lineup([against] * 4, board=False, alike=True) if against else lineup_of(deal, SEED + 1)
    seat = deal % len(table.players)
    table.players[seat] = Watcher
    game = cluesat.simulate(SEED + 1, table.players, deal=deal, board=table.board)
    waits = [Wait(stakes.position, features, stakes.envelope == game.envelope) for stakes, features in turns]
    return waits, game.winner == seat + 1


def fit_prospects(games, weights):
    """Fit the worth of waiting by Longstaff and Schwartz's method.

    Each round regresses what each wait brought, given the later choices that the current weights would make.
    """
    for _ in range(6):
        repaid = []
        wins = 0
        for waits, proved in games:
            won = proved
            had_another_turn = proved
            for wait in reversed(waits):
                if had_another_turn:
                    repaid.append((wait, won))
                chance, _, one_more_turn, _ = wait.position
                if chance > one_more_turn * (chance + (1 - chance) * chance_from(wait.features, weights)):
                    won = wait.guess_is_right
                had_another_turn = True
            wins += won
        guesses = np.array([wait.position.chance for wait, _ in repaid])
        weights = regress([wait.features for wait, _ in repaid], [won for _, won in repaid], floor=guesses)
    print(f"{len(games):,} games, of which it would have won {wins / len(games):.1%}", flush=True)
    return weights
