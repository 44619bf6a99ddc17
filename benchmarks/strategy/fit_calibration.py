"""This module fits how far a belief is trusted, over the whole field and styles that the habits were not fitted on."""

from itertools import product
from math import log2
from random import Random

import numpy as np

import cluesat
from benchmarks.strategy.fit_games import SEED, lineup_of
from benchmarks.strategy.styles import FOR_CALIBRATION
from cluesat.strategy.adviser import beliefs_in
from cluesat.strategy.styles import Calibration

STYLES = (*FOR_CALIBRATION, *[None] * len(FOR_CALIBRATION))
"""None is a table from the field, which gets half of the games."""
CALIBRATIONS = [Calibration(*pair) for pair in product((0.6, 0.7, 0.8, 0.9, 1), (0.01, 0.05, 0.15))]
AS_GOOD = 0.01
"""The weakest power that comes within this many bits of the best is chosen, since strangers will differ more."""


def gains_in(deal):
    """Return the bits that each calibration gives the truth beyond the exact odds, averaged over two positions."""
    draw = Random(deal)
    style = STYLES[deal % len(STYLES)]
    players, board, _ = lineup_of(deal, SEED + 2)
    game = cluesat.simulate(SEED + 2, [style or player for player in players], deal=deal + 1, board=board)
    notebook = game.notebook(draw.randint(1, len(players)))
    gains = []
    for _ in range(2):
        odds = cluesat.odds(notebook.at(draw.randrange(notebook.turn)))
        beliefs = beliefs_in(odds)
        for calibration in CALIBRATIONS:
            beliefs.weigh(calibration)
            gains.append(log2(dict(beliefs.envelopes())[game.envelope] / dict(odds.envelopes)[game.envelope]))
    return np.reshape(gains, (2, -1)).mean(axis=0)


def fit_calibration(gains):
    """Choose by the mean style and the worst alike. `gains` has `gains_in` of each deal, from 0."""
    by_style = np.array([np.mean(gains[style :: len(STYLES)], axis=0) for style in range(len(STYLES))])
    scores = (by_style.mean(axis=0) + by_style.min(axis=0)) / 2
    best = np.flatnonzero(scores >= scores.max() - AS_GOOD)[0]
    for style, gain in zip(STYLES, by_style[:, best], strict=True):
        print(f"{getattr(style, '__name__', 'the field')}: {gain:+.2f} bits", flush=True)
    return CALIBRATIONS[best]
