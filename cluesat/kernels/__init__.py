"""Compiled twins of the hot loops, on numba. Arrays in, arrays out.

The Python engine is the definition, and a kernel gives the same games.
Only `switch` and `clock` are for use without numba.
"""
