"""A chance as the logistic function of a weighted sum of named signs."""

from collections.abc import Mapping

import numpy as np

from cluesat.strategy.opponents.choices import Figures

Signs = Mapping[str, Figures | float]


def chance_from(signs: Signs, weights: Mapping[str, float]) -> Figures:
    score = sum(weight * signs[name] for name, weight in weights.items())
    return logistic(np.asarray(score))


def logistic(score: Figures) -> Figures:
    """By the hyperbolic tangent, which cannot overflow."""
    found: Figures = 0.5 + 0.5 * np.tanh(0.5 * score)
    return found
