"""Model counting with CP-SAT: all the deals that fit a notebook, or a well-spread sample of them."""

from importlib.metadata import version
from typing import NamedTuple

import numpy as np
from ortools.sat.python import cp_model

from cluesat.counting.deals import Deals, Indices, as_array
from cluesat.deduction.grid import Grid
from cluesat.deduction.sat.backbone import Backbone
from cluesat.deduction.sat.encoding import cardinalities
from cluesat.deduction.view import View
from cluesat.errors import ClueError
from cluesat.model.bits import members

DIGIT, DIGITS = 5, 12  # The bits that hold a card's place, and how many cards fit in one of the solver's sums.

# Under the default search, the first solutions are near copies of one deal. These settings restart after
# every conflict and choose every branch at random. With two workers, enumeration misses solutions.
PARAMETERS = """
    enumerate_all_solutions: true  num_workers: 1  catch_sigint_signal: false
    use_phase_saving: false  initial_polarity: POLARITY_RANDOM  random_polarity_ratio: 1
    random_branches_ratio: 1  restart_algorithms: FIXED_RESTART  restart_period: 1
    cp_model_presolve: false  linearization_level: 0  cp_model_probing_level: 0  symmetry_level: 0
    use_sat_inprocessing: false
"""
# The limit on time is counted in work done, so that results do not depend on the machine.
LEAST_WORK = 0.5
WORK_A_DEAL = 0.002


class Sample(NamedTuple):
    """Distinct fitting deals. If `complete` there are no others, and their number is the model count."""

    deals: Deals
    complete: bool


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, words: list[cp_model.FlatIntExpr], limit: int) -> None:
        super().__init__()
        self._words, self._limit = words, limit
        self.found: list[list[int]] = []

    def on_solution_callback(self) -> None:
        self.found.append([self.value(word) for word in self._words])
        if len(self.found) == self._limit:
            self.stop_search()


class _Model(cp_model.CpModel):
    def _add_pre_pep8_methods(self) -> None:
        """Making these old aliases, which nothing here calls, costs a tenth of a whole enumeration."""


def _words(chosen: dict[int, cp_model.IntVar], width: int) -> tuple[list[cp_model.FlatIntExpr], Indices, Indices]:
    """Sums whose digits say which of its open places each open card has; those cards; and those places.

    Reading a solution costs more than finding it, so it is read in as few terms and calls as will do.
    """
    rows: dict[int, list[int]] = {}
    for cell in chosen:
        rows.setdefault(cell % width, []).append(cell)
    cells = list(rows.values())
    places = np.zeros((len(rows), 2**DIGIT), np.intp)
    words = []
    for at, row in enumerate(cells):
        places[at, : len(row)] = [cell // width for cell in row]
    for start in range(0, len(cells), DIGITS):
        some = enumerate(cells[start : start + DIGITS])
        terms = {cell: choice << (DIGIT * at) for at, row in some for choice, cell in enumerate(row) if choice}
        total = cp_model.LinearExpr.weighted_sum([chosen[cell] for cell in terms], list(terms.values()))
        words.append(cp_model.FlatIntExpr(total))
    return words, np.array(list(rows)), places


def enumerate_deals(view: View, limit: int, seed: int) -> Sample:
    """Up to `limit` deals that fit a notebook's view."""
    layout = view.layout
    if not view.unknown:
        return Sample(as_array([view.yes], layout), True)
    model = _Model()
    chosen = {cell: model.new_bool_var("") for cell in members(view.unknown)}

    def open_cells(cells: int) -> list[cp_model.IntVar]:
        return [chosen[cell] for cell in members(cells & view.unknown)]

    for cells, least, most in cardinalities(layout):
        held = (cells & view.yes).bit_count()
        if cells & view.unknown and least - held == most - held == 1:
            model.add_exactly_one(open_cells(cells))
        elif cells & view.unknown:
            model.add_linear_constraint(cp_model.LinearExpr.sum(open_cells(cells)), least - held, most - held)
    for need in view.needs:
        model.add_bool_or(open_cells(need))

    solver = cp_model.CpSolver()
    work = max(LEAST_WORK, WORK_A_DEAL * limit)
    if not solver.parameters.merge_text_format(f"{PARAMETERS} max_deterministic_time: {work} random_seed: {seed}"):
        # It drops all that follows a setting which it does not know, the seed and the limit on work included.
        raise ClueError(
            f"OR-Tools {version('ortools')} lacks a setting that smart needs. Install 9.15, or use smart-exact"
        )
    words, cards, places = _words(chosen, layout.width)
    collector = _Collector(words, limit)
    status = solver.solve(model, collector)
    if not collector.found:  # Out of time on a pigeonhole, which the backbone can get through.
        return Sample(as_array([Backbone(layout).find(Grid.from_view(view))], layout), False)

    at = np.arange(len(cards))
    sums = np.array(collector.found)[:, at // DIGITS]
    choices = (sums >> (DIGIT * (at % DIGITS))) % 2**DIGIT
    deals = as_array([view.yes], layout).repeat(len(choices), axis=0)
    deals[:, cards] = places[at, choices]
    return Sample(deals, status == cp_model.OPTIMAL and len(deals) < limit)
