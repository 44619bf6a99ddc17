"""A league's ratings, from its games."""

from math import log, sqrt

import numpy as np

from cluesat.experiments.deals import whole_deals
from cluesat.experiments.intervals import Interval, student
from cluesat.experiments.luce import fit
from cluesat.experiments.outcomes import UNFINISHED, Outcomes
from cluesat.experiments.results import Rating
from cluesat.experiments.schedule import Schedule

POINTS = 400 / log(10)
"""For each unit of log strength: Elo's scale."""


def standings(schedule: Schedule, outcomes: Outcomes) -> tuple[Rating, ...]:
    """Best first. A game that nobody won says nothing about strength."""
    labels = schedule.plan.levels
    (seats,) = schedule.plan.sittings
    index = {label: at for at, label in enumerate(labels)}
    # By a player's place at the table, and by rotation.
    seat_numbers = (np.arange(seats)[:, None] + np.arange(seats)) % seats + 1
    some_tables = []
    some_wins = []
    wrong = np.zeros(len(labels), np.int64)
    unfinished = np.zeros(len(labels), np.int64)
    for _, games, ends in whole_deals(schedule, outcomes, seats):
        seatings = (schedule.fixture(game).seating for game in games[:, 0, 0].tolist())
        table = np.array([[index[label] for label in seating] for seating in seatings], np.intp)
        some_tables.append(table)
        some_wins.append((ends["winner"] == seat_numbers).sum(axis=2, dtype=np.int8))
        np.add.at(wrong, table, ((ends["wrong"] >> seat_numbers) & 1).sum(axis=2))
        np.add.at(unfinished, table, (ends["state"] == UNFINISHED).sum(axis=2))
    tables = np.concatenate(some_tables)
    wins = np.concatenate(some_wins).astype(float)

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
            wrong_accusations=int(wrong[at]),
            unfinished=int(unfinished[at]),
        )
        for at, behind in zip(best_first, [*best_first[1:], None], strict=True)
    )
