"""A league's ratings, from its games."""

from collections import Counter
from collections.abc import Sequence
from math import log, sqrt

import numpy as np

from cluesat.experiments.intervals import Interval, student
from cluesat.experiments.luce import fit
from cluesat.experiments.outcomes import Outcomes
from cluesat.experiments.results import Rating
from cluesat.experiments.schedule import Schedule

POINTS = 400 / log(10)
"""For each unit of log strength: Elo's scale."""


def standings(schedule: Schedule, outcomes: Outcomes, seats: int, deals: Sequence[int]) -> tuple[Rating, ...]:
    """Best first. A game that nobody won says nothing about strength."""
    labels = schedule.plan.levels
    index = {label: at for at, label in enumerate(labels)}
    tables = np.zeros((len(deals), seats), np.intp)
    wins = np.zeros((len(deals), seats))
    wrong = Counter[str]()
    unfinished = Counter[str]()
    for at, deal in enumerate(deals):
        games = schedule.games_of(seats, deal, schedule.rows[0])
        table = schedule.fixture(games[0]).seating
        tables[at] = [index[label] for label in table]
        for rotation, game in enumerate(games):
            outcome = outcomes[game]
            for place, label in enumerate(table):
                seat = (place + rotation) % seats + 1
                wins[at, place] += outcome.winner == seat
                wrong[label] += outcome.wrong_accusations(seat)
                unfinished[label] += not outcome.finished

    logs, covariance = fit(tables, wins, len(labels))
    deals_played = np.bincount(tables.ravel(), minlength=len(labels)).tolist()
    won = np.bincount(tables.ravel(), wins.ravel(), len(labels)).tolist()
    points = (POINTS * logs).tolist()
    best_first = sorted(range(len(labels)), key=lambda at: -round(points[at], 6))

    def around(value: float, variance: float, at: int) -> Interval:
        margin = student(max(1, deals_played[at] - 1)) * POINTS * sqrt(max(0, variance))
        return value - margin, value + margin

    def lead_of(at: int, behind: int | None) -> tuple[float | None, Interval | None]:
        if behind is None:
            return None, None
        lead = points[at] - points[behind]
        return lead, around(lead, covariance[at, at] + covariance[behind, behind] - 2 * covariance[at, behind], at)

    return tuple(
        Rating(
            labels[at],
            points[at],
            around(points[at], covariance[at, at], at),
            deals_played[at] * seats,
            won[at] / max(1, deals_played[at] * seats),
            *lead_of(at, behind),
            wrong_accusations=wrong[labels[at]],
            unfinished=unfinished[labels[at]],
        )
        for at, behind in zip(best_first, [*best_first[1:], None], strict=True)
    )
