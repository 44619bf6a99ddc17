"""This module fits how far a belief is trusted, on styles of play that the habits were not fitted on."""

from itertools import product
from math import log2
from random import Random

import numpy as np

import cluesat
from benchmarks.strategy.fit_games import SEED, TABLE_SIZES
from benchmarks.strategy.styles import FOR_CALIBRATION
from cluesat.strategy.adviser import beliefs_in
from cluesat.strategy.styles import Calibration

STYLES = (*FOR_CALIBRATION, "smart-exact", "person")
CALIBRATIONS = [Calibration(*pair) for pair in product((0.6, 0.7, 0.8, 0.9, 1), (0.01, 0.03, 0.06, 0.1, 0.15, 0.25))]
WEIGHT_OF_THE_WORST = 0.5
"""How much the worst style counts for, beside the mean of all."""


def gains_in(deal):
    """Return the bits that each calibration gives the truth beyond the exact odds, averaged over two positions."""
    draw = Random(deal)
    style = STYLES[deal % len(STYLES)]
    players = draw.choice(TABLE_SIZES)
    game = cluesat.simulate(SEED + 2, style, players=players, deal=deal + 1, board=draw.random() < 0.5)
    notebook = game.notebook(draw.randint(1, players))
    gains = []
    for _ in range(2):
        odds = cluesat.odds(notebook.at(draw.randrange(notebook.turn)))
        beliefs = beliefs_in(odds)
        for calibration in CALIBRATIONS:
            beliefs.weigh(calibration)
            gains.append(log2(dict(beliefs.envelopes())[game.envelope] / dict(odds.envelopes)[game.envelope]))
    return np.reshape(gains, (2, -1)).mean(axis=0)


def fit_calibration(gains):
    """Return the best calibration over all the styles. `gains` has `gains_in` of each deal, from 0."""
    by_style = np.array([np.mean(gains[style :: len(STYLES)], axis=0) for style in range(len(STYLES))])
    best = (by_style.mean(axis=0) + WEIGHT_OF_THE_WORST * by_style.min(axis=0)).argmax()
    for style, gain in zip(STYLES, by_style[:, best], strict=True):
        print(f"{getattr(style, '__name__', style)}: {gain:+.2f} bits", flush=True)
    return CALIBRATIONS[best]
