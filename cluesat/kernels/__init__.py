"""Compiled twins of the hot loops, on numba. Arrays in, arrays out.

The Python engine is the definition, and a kernel gives the same games.
Only `switch` is for use without numba.
"""
