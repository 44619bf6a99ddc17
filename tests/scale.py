"""This module scales the seeded loops: `pytest` runs a part of each, and `pytest --all` runs the whole."""

import os

SETTING = "CLUESAT_ALL_TESTS"
QUICK_SHARE = 0.1


def is_whole():
    return bool(os.environ.get(SETTING))


def scaled(whole, at_least=1):
    """Return how many of `whole` cases this run tries."""
    return whole if is_whole() else max(at_least, round(whole * QUICK_SHARE))


def seeds(whole, at_least=1):
    return range(scaled(whole, at_least))
