"""This module plays the games that EXPERT is fitted on.

Their seats go to built-in players, to `person` with all its manners, and to the players of `askers.py`.
"""

from functools import partial
from random import Random
from typing import NamedTuple

import cluesat
from benchmarks.strategy.askers import Amateur, Contestant, Quirky
from cluesat.players.builtin import MANNERS

SEED = 700
TABLE_SIZES = (3, 4, 4, 4, 5, 6)
ALIKE = 0.55
"""The share of the tables at which every seat has the same player."""
ON_THE_BOARD = 0.35
SHARES = {
    "smart-exact": (25, 9),
    "smart": (4, 1),
    "most-crosses": (9, 4),
    "perfect": (2, 3),
    "basic": (1, 1),
    "bluffer": (1, 1),
    "person": (14, 24),
    Amateur: (7, 37),
    Quirky: (10, 12),
    Contestant: (27, 8),
}
"""The percentage of each kind of player without a board, where most are programs, and on it, where most are people."""


class Lineup(NamedTuple):
    players: list
    board: bool
    alike: bool


def mixed_manners(draw):
    """Draw manners in which each habit is absent half of the time, and otherwise often near an extreme."""
    manners = {manner.name: draw.choice([0, draw.betavariate(0.8, 0.6)]) for manner in MANNERS}
    manners["notes"] = min(1, 1.4 * draw.random())
    manners["careless"] *= draw.random()
    return manners


def fixed_manners(draw):
    """Draw the manners of a person who keeps full notes, and has a few habits that they almost never break."""
    manners = {manner.name: draw.uniform(0.9, 1) if draw.random() < 0.3 else 0 for manner in MANNERS}
    manners["notes"] = 1
    manners["own"] = draw.choice([0, manners["own"], 1, draw.random()])
    manners["loyal"] = draw.choice([0, 1])
    manners["careless"] *= draw.choice([0, 0, 1])
    return manners


def any_person(draw):
    manners = draw.choice([mixed_manners, fixed_manners])(draw)
    manners["reshow"] = 1 - manners["reshow"]
    manners["sure"] = draw.choice([1, 1, draw.uniform(0.15, 0.6)])
    level = draw.choice(["counting", "clauses", "clauses", "perfect"])
    return f"person(level={level},{','.join(f'{name}={value:.2f}' for name, value in manners.items())})"


def any_player(draw, board):
    (kind,) = draw.choices(list(SHARES), [shares[board] for shares in SHARES.values()])
    if kind == "person":
        return any_person(draw)
    return kind if isinstance(kind, str) else partial(kind, draw.random())


def lineup_of(deal, seed=SEED):
    draw = Random(f"{seed}/{deal}")
    seats = draw.choice(TABLE_SIZES)
    alike = draw.random() < ALIKE
    board = draw.random() < ON_THE_BOARD
    players = [any_player(draw, board)] * seats if alike else [any_player(draw, board) for _ in range(seats)]
    return Lineup(players, board, alike)


def history_of(deal):
    table = lineup_of(deal)
    return cluesat.simulate(SEED, table.players, deal=deal, board=table.board).history
