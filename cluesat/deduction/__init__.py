"""Deduction: what the events of a game prove about who holds which card.

`notebook.py` is the public face. `facts.py` turns each event into facts, `grid.py` holds them, and `engine.py` applies
the rules of `rules.py`, easiest first. What the rules miss is left to SAT: `cnf.py` writes the formula, `solver.py`
runs it, and `backbone.py` finds the literals that are true in every model. `explain.py` gives the reason for a mark,
and `contradictions.py` finds an unsatisfiable core when no deal fits.
"""
