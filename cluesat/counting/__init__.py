"""Model counting: the deals that fit a notebook, counted, listed or drawn.

`odds.py` is the public face. `counter.py` counts with `exact.py` while the budget lasts, and otherwise turns to
`estimate.py`. `cpsat.py` samples deals with CP-SAT. `corrections.py` uses counts to rank the likely mistakes in a game
that no deal fits.
"""
