"""Model counting with CP-SAT: all the deals that fit a grid, or a well-spread sample of them."""

from typing import NamedTuple

import numpy as np
from ortools.sat.python import cp_model

from cluesat.counting.deals import Deals, as_array
from cluesat.deduction.backbone import Backbone
from cluesat.deduction.encoding import cardinalities
from cluesat.deduction.grid import Grid
from cluesat.model.bits import members

WORD = 60  # Cells read from the solver in one call, as the bits of one sum.

# Under the default search, the first solutions are near copies of one deal. These settings restart after
# every conflict and choose every branch at random. With two workers, enumeration misses solutions. The
# limit on time is counted in work done, so that results do not depend on the machine.
PARAMETERS = """
    enumerate_all_solutions: true  num_workers: 1  catch_sigint_signal: false  max_deterministic_time: 0.5
    use_phase_saving: false  initial_polarity: POLARITY_RANDOM  random_polarity_ratio: 1
    random_branches_ratio: 1  restart_algorithms: FIXED_RESTART  restart_period: 1
    cp_model_presolve: false  linearization_level: 0  cp_model_probing_level: 0  symmetry_level: 0
    use_sat_inprocessing: false
"""


class Sample(NamedTuple):
    """Distinct fitting deals. If `complete` there are no others, and their number is the model count."""

    deals: Deals
    complete: bool


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, chosen: list[cp_model.IntVar], limit: int) -> None:
        super().__init__()
        words = [chosen[start : start + WORD] for start in range(0, len(chosen), WORD)]
        self._sums = [cp_model.LinearExpr.weighted_sum(word, [1 << i for i in range(len(word))]) for word in words]
        self._limit = limit
        self.found: list[list[int]] = []

    def on_solution_callback(self) -> None:
        self.found.append([self.value(word) for word in self._sums])
        if len(self.found) == self._limit:
            self.stop_search()


def enumerate_deals(grid: Grid, limit: int, seed: int) -> Sample:
    """Up to `limit` deals that fit a settled grid."""
    layout = grid.layout
    if not grid.unknown:
        return Sample(as_array([grid.yes], layout), True)
    model = cp_model.CpModel()
    chosen = {cell: model.new_bool_var("") for cell in members(grid.unknown)}

    def open_cells(cells: int) -> list[cp_model.IntVar]:
        return [chosen[cell] for cell in members(cells & grid.unknown)]

    for cells, least, most in cardinalities(layout):
        held = (cells & grid.yes).bit_count()
        if cells & grid.unknown and least - held == most - held == 1:
            model.add_exactly_one(open_cells(cells))
        elif cells & grid.unknown:
            model.add_linear_constraint(cp_model.LinearExpr.sum(open_cells(cells)), least - held, most - held)
    for need in grid.needs():
        model.add_bool_or(open_cells(need))

    solver = cp_model.CpSolver()
    solver.parameters.merge_text_format(f"{PARAMETERS} random_seed: {seed}")
    collector = _Collector(list(chosen.values()), limit)
    status = solver.solve(model, collector)
    if not collector.found:  # Out of time on a pigeonhole, which the backbone can get through.
        return Sample(as_array([Backbone(layout).find(grid)], layout), False)

    words = np.array(collector.found)
    bits = (words[:, :, None] >> np.arange(WORD) & 1).reshape(len(words), -1)
    rows, columns = np.nonzero(bits)
    places, cards = np.divmod(np.array(list(chosen))[columns], layout.width)
    deals = as_array([grid.yes], layout).repeat(len(words), axis=0)
    deals[rows, cards] = places
    return Sample(deals, status == cp_model.OPTIMAL and len(words) < limit)
