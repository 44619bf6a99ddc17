"""Whole games in code that numba compiles, for long runs.

The Python engine is the definition, and each module here is the twin of a part of it, which gives the same games.
Start at `games.py`. Only `switch.py` is for use without numba.
"""
