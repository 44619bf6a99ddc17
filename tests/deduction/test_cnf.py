import copy
import pickle
from collections import Counter

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

import cluesat
from cluesat import InputError, Notebook
from tests import twins
from tests.games import FRIDAY, notes, small_game
from tests.scale import seeds


def deals_of(formula, clauses=None):
    cells = [variable for variable in range(1, formula.nv + 1) if formula.cell(variable)]
    found = []
    with Solver(bootstrap_with=formula if clauses is None else clauses) as solver:
        while solver.solve():
            held = [variable for variable in solver.get_model()[: len(cells)] if variable > 0]
            found.append(sorted(map(formula.cell, held)))
            solver.add_clause([-variable for variable in held])
    return sorted(found)


@pytest.mark.parametrize("encoding", ["direct", "seqcounter", "totalizer"])
def test_its_models_are_the_fitting_deals_and_each_clause_is_under_its_own_event(encoding):
    for game in map(small_game, seeds(12)):
        formula = cluesat.cnf(Notebook(game, "basic"), encoding)
        half = len(game.events) // 2
        early = [
            clause
            for clause, origin in zip(formula.clauses, formula.origins, strict=True)
            if (origin.event or 0) <= half
        ]
        for clauses, events in ((None, len(game.events)), (early, half)):
            deals = twins.fitting_deals(Notebook(game, "basic").at(events).game)
            assert deals_of(formula, clauses) == sorted(sorted(deal.items()) for deal in deals)


@pytest.mark.slow
def test_the_direct_encoding_has_a_cell_for_every_variable():
    formula = cluesat.cnf(Notebook.new(["Ann", "Bob", "Cat"]), encoding="direct")
    assert isinstance(formula, CNF)
    assert formula.nv == 84
    assert [formula.variable(*formula.cell(-variable)) for variable in range(1, 85)] == list(range(1, 85))
    assert Counter(origin.kind for origin in formula.origins) == {
        "card": 21 * 7,
        "size": 3 * (116_280 + 20_349),
        "envelope": 69,
    }


def test_a_constraints_clauses_are_about_its_own_cells_and_helpers():
    formula = cluesat.cnf(cluesat.load(FRIDAY))
    for clause, origin in zip(formula.clauses, formula.origins, strict=True):
        for literal in clause if origin.event is None else ():
            cell = formula.cell(literal)
            if cell is None:
                assert origin.text in formula.meaning(literal)
            else:
                assert (cell[0] if origin.kind == "card" else cell[1]) in origin.text
    assert formula.meaning(-formula.variable("lead pipe", "bob")) == "Bob lacks Lead Pipe"


def test_one_that_is_too_large_is_refused_with_its_size():
    with pytest.raises(InputError, match="has 1,112,565 clauses, but the limit is 1,000,000"):
        cluesat.cnf(Notebook.new(["Ann", "Bob"]), "direct")


def test_it_can_be_changed_copied_and_written_as_python_sats_own(tmp_path):
    formula = cluesat.cnf(notes())
    before = copy.deepcopy(formula.clauses)
    formula.to_file(tmp_path / "game.cnf")
    assert CNF(from_file=str(tmp_path / "game.cnf")).clauses == before
    for twin in (formula.copy(), copy.deepcopy(formula), pickle.loads(pickle.dumps(formula)), cluesat.cnf(notes())):
        twin.clauses[0].append(7)
        twin.append([1])
        assert twin.cell(1) == ("Scarlett", "Ann")
        assert "And 1 clause of your own" in twin._repr_html_()
    assert formula.clauses == cluesat.cnf(notes()).clauses == before


def test_it_draws_itself_in_the_cards_names_as_text():
    notebook = Notebook.new(["<b>", "Bob", "Cat"])
    notebook.record(cluesat.OneOf("<b>", ["Rope", "Hall"]))
    html = cluesat.cnf(notebook)._repr_html_()
    assert "&lt;b&gt; has Rope or &lt;b&gt; has Hall" in html
    assert "<b>" not in html
