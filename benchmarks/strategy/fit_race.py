"""This module fits how soon opponents win, and what another turn is worth to EXPERT."""

from random import Random
from typing import NamedTuple

import numpy as np

import cluesat
from benchmarks.strategy.fit_games import SEED, lineup_of
from benchmarks.strategy.fit_habits import true_minds
from cluesat.model.play import players_out
from cluesat.players.smart import Expert
from cluesat.strategy import race
from cluesat.strategy.beliefs import read_opponents
from cluesat.strategy.race import threat_features
from cluesat.strategy.styles import chance_from, fitted, logistic

SHARE_SAMPLED = 1 / 8
"""Each turn has the same chance. As many turns from every game would favour those just before a win."""
MOST_ROUNDS = 15
IDLE_TURNS = (0, 0, 0, 0, 2, 4, 6)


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


def whose_turns(history):
    return [walk.player for walk in history.walks] or [turn[0].by for turn in history.turns]


def sample_opponents(history):
    """Sample the opponents' positions at a few random turns of a game."""
    table = history.table
    whose = whose_turns(history)
    draw = Random(str(history.deal))
    turns = range(min(len(history.turns) - 1, MOST_ROUNDS * len(table.players)))
    found = []
    for turn in [turn for turn in turns if draw.random() < SHARE_SAMPLED]:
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
    threats: list
    """For each opponent who then took a turn, their believed chance of winning on it, and whether they did."""

    def waiting(self, weights):
        chance, _, one_more_turn, _ = self.position
        return one_more_turn * (chance + (1 - chance) * chance_from(self.features, weights))


class Race(NamedTuple):
    """A game in which EXPERT never guessed, so that each of its turns shows what waiting was worth."""

    waits: list
    proved: bool

    def outcomes(self, weights):
        """Yield each wait, last first, with whether waiting would then have won, and whether EXPERT would guess."""
        won = self.proved
        for wait in reversed(self.waits):
            guesses = wait.position.chance > wait.waiting(weights)
            yield wait, won, guesses
            won = wait.guess_is_right if guesses else won

    def guess(self, weights):
        """Return the wait at which EXPERT would have guessed, if there is one."""
        return next((wait for wait in self.waits if wait.position.chance > wait.waiting(weights)), None)

    def won(self, weights):
        return guess.guess_is_right if (guess := self.guess(weights)) else self.proved


def race_of(table, seed, deal, idle_turns=0):
    """Seat an EXPERT that never guesses at a table. It asks about any open cards for its first `idle_turns`."""
    turns = []

    class Watcher(Expert):
        turn = 0

        def ask(self, seat):
            is_idle = self.turn < idle_turns
            return [*map(seat.random.choice, seat.notebook.candidates)] if is_idle else super().ask(seat)

        def accuse(self, seat):
            self.turn += seat.ending
            if seat.ending and self.turn >= idle_turns and not seat.notebook.solution:
                beliefs = self.beliefs(seat)
                if beliefs.playing.any():
                    stakes = race.stakes(beliefs)
                    threats = dict(
                        zip(beliefs.opponents, race.threats(beliefs).next_turn @ beliefs.weights, strict=True)
                    )
                    turns.append((stakes, race.waiting_features(beliefs, stakes.position), threats, self.turn - 1))
            return seat.notebook.solution

    seat = deal % len(table.players)
    game = cluesat.simulate(seed, seated(Watcher, table, deal), deal=deal, board=table.board)
    whose = whose_turns(game.history)
    own_turns = [turn for turn, player in enumerate(whose) if player == f"P{seat + 1}"]
    waits = []
    for stakes, features, threats, own_turn in turns:
        start, end = [*own_turns, len(whose)][own_turn : own_turn + 2]
        tried = [(threats[whose[turn]], bool(game.winner) and turn == len(whose) - 1) for turn in range(start + 1, end)]
        waits.append(Wait(stakes.position, features, stakes.envelope == game.envelope, tried))
    return Race(waits, game.winner == seat + 1)


def seated(player, table, deal):
    """Put a player in one seat of a table, which moves on with each deal."""
    return [player if seat == deal % len(table.players) else other for seat, other in enumerate(table.players)]


def race_in_field(deal):
    """Play a game to fit on. In some, EXPERT takes over late, as its advice does at a real table."""
    return race_of(lineup_of(deal, SEED + 1), SEED + 1, deal, Random(deal).choice(IDLE_TURNS))


def fit_prospects(races, weights):
    """Fit the worth of waiting by Longstaff and Schwartz's method.

    Each round regresses what each wait brought, given the later choices that the current weights would make.
    """
    for _ in range(6):
        repaid = [
            (wait, won)
            for one in races
            for wait, won, _ in one.outcomes(weights)
            if one.proved or wait is not one.waits[-1]  # Otherwise it had no other turn.
        ]
        guesses = np.array([wait.position.chance for wait, _ in repaid])
        weights = regress([wait.features for wait, _ in repaid], [won for _, won in repaid], floor=guesses)
    print(f"{len(races):,} games, of which it would have won {np.mean([one.won(weights) for one in races]):.1%}")
    return weights
