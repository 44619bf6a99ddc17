"""The hot loops, compiled with numba. Each takes arrays and returns arrays.

The Python engine is the definition, and a kernel gives the same games.
Only `switch` is for use without numba.
"""
