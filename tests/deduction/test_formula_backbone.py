import pytest

import cluesat
from tests.games import FRIDAY, marks, small_game
from tests.scale import seeds


def test_the_textbook_backbone_is_the_perfect_notebook():
    for seed in seeds(200):
        notebook = cluesat.Notebook(small_game(seed))
        formula = cluesat.cnf(notebook)
        steps = list(formula.backbone_steps())
        assert {formula.cell(one): "yes" if one > 0 else "no" for one in formula.backbone()} == marks(notebook)
        assert sum(step.proved + len(step.ruled_out) for step in steps) == steps[0].left
        assert steps[-1].left == 0


def test_a_clause_of_your_own_counts():
    formula = cluesat.cnf(cluesat.load(FRIDAY))
    formula.append([literal := formula.variable("Lounge", "Bob")])
    assert literal in formula.backbone()
    formula.append([-literal])
    with pytest.raises(cluesat.Contradiction):
        formula.backbone()
