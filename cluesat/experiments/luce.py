"""Strengths from who won at which table, by Luce's model: each player wins in proportion to its strength."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Tables = NDArray[np.intp]

PRIOR = 0.1
"""The precision of a weak prior on each log strength, so that a player who never wins still has one."""
MOST_STEPS = 200
CLOSE_ENOUGH = 1e-10


class Fit(NamedTuple):
    log_strengths: Floats
    """0 is the mean strength. Unlike the mean of the logarithms, that is not swayed by a player who never wins."""
    covariance: Floats


def fit(tables: Tables, wins: Floats, entrants: int) -> Fit:
    """Both arrays have a row for each deal: who sat at its table, and how many of its games each of them won."""
    logs = np.zeros(entrants)
    for _ in range(MOST_STEPS):
        surprises, information = _derivatives(logs, tables, wins)
        gradient = np.bincount(tables.ravel(), surprises.ravel(), entrants) - PRIOR * logs
        step = np.linalg.solve(information, gradient)
        longest = np.abs(step).max()
        logs += step / max(1, longest)  # Far from the top, a whole step of Newton's can overshoot.
        if longest < CLOSE_ENOUGH:
            break
    strengths = np.exp(logs)
    centring = np.eye(entrants) - strengths / strengths.sum()
    covariance = centring @ _covariance(logs, tables, wins) @ centring.T
    return Fit(logs - np.log(strengths.mean()), covariance)


def _derivatives(logs: Floats, tables: Tables, wins: Floats) -> tuple[Floats, Floats]:
    """Each seat's wins beyond those expected, and the curvature of the log posterior."""
    strengths = np.exp(logs)[tables]
    chances = strengths / strengths.sum(axis=1, keepdims=True)
    expected = chances * wins.sum(axis=1, keepdims=True)
    expected_in_all = np.bincount(tables.ravel(), expected.ravel(), len(logs))
    information = np.diag(expected_in_all + PRIOR) - _pair_sums(tables, expected, chances, len(logs))
    return wins - expected, information


def _covariance(logs: Floats, tables: Tables, wins: Floats) -> Floats:
    """The sandwich estimate. It takes the spread between deals as it is, however the games of one deal go together."""
    entrants = len(logs)
    surprises, information = _derivatives(logs, tables, wins)
    deals_to_spare = max(1, len(tables) - entrants + 1)
    spread = _pair_sums(tables, surprises, surprises, entrants) * len(tables) / deals_to_spare
    spread += np.eye(entrants)  # Deals that all agree count as if one game had gone otherwise.
    inverse = np.linalg.inv(information)
    return np.asarray(inverse @ spread @ inverse, float)


def _pair_sums(tables: Tables, left: Floats, right: Floats, entrants: int) -> Floats:
    """For each pair of entrants, the sum over their tables of the one's `left` times the other's `right`."""
    sums = np.zeros((entrants, entrants))
    for seat in range(tables.shape[1]):
        np.add.at(sums, (tables[:, [seat]], tables), left[:, [seat]] * right)
    return sums
