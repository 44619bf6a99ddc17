"""The CP-SAT sampler: all the deals that fit a notebook, or a well-spread sample of them.

The model has a Boolean variable for each open cell, and the same constraints as `deduction/cnf.py`. CP-SAT enumerates
its solutions with random branching, until it has them all or has reached the limit. The sample is not exactly uniform.
Start at `enumerate_deals`: the classes before it only make models quick to build and solutions quick to read.
"""

import threading
from functools import lru_cache
from importlib.metadata import version
from typing import NamedTuple

import numpy as np
from ortools.sat.python import cp_model

from cluesat.counting.deals import Deals, as_array
from cluesat.deduction.backbone import Backbone
from cluesat.deduction.grid import Grid
from cluesat.deduction.layout import View
from cluesat.errors import ClueError
from cluesat.model.cards import members

LARGEST_WORD = 2**62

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


class Enumeration(NamedTuple):
    """Distinct fitting deals. If `complete` there are no others, and their number is the model count."""

    deals: Deals
    complete: bool


class _Collector(cp_model.CpSolverSolutionCallback):
    """A callback that keeps each solution's words, and stops the search at the limit."""

    def __init__(self, words: list[cp_model.FlatIntExpr], limit: int) -> None:
        super().__init__()
        self._words = words
        self._wanted = limit * len(words)
        self.values: list[int] = []
        """The value of each word, solution after solution."""

    def OnSolutionCallback(self) -> None:  # The solver calls this name, and the usual one only by way of it.
        values = self.values
        for word in self._words:
            values.append(self.Value(word))
        if len(values) == self._wanted:
            self.stop_search()


class _Model(cp_model.CpModel):
    """A model with some Boolean variables. They take longer to make than the constraints, so a model is reused."""

    def __init__(self, variables: int) -> None:
        super().__init__()
        self.booleans = [self.new_bool_var("") for _ in range(variables)]

    def _add_pre_pep8_methods(self) -> None:
        """Skip making OR-Tools' old aliases, which nothing here calls and which cost a tenth of an enumeration."""


class _Models(threading.local):
    def __init__(self) -> None:
        self.of_size = lru_cache(maxsize=256)(_Model)


_models = _Models()


class _Decoder:
    """A packing of a solution into a few integers, or words, whose digits say which open place each open card has.

    Reading a solution costs more than finding it, so it is read in as few terms and calls as will do.
    """

    def __init__(self, rows: dict[int, dict[int, cp_model.IntVar]]) -> None:
        """Build the words from `rows`, which has the variable of each open place of each open card."""
        self._cards = list(rows)
        self._places = [list(row) for row in rows.values()]
        self._word_of: list[int] = []
        self._units: list[int] = []
        sums: list[tuple[list[cp_model.IntVar], list[int]]] = []
        unit = LARGEST_WORD
        for row in rows.values():
            if unit * len(row) > LARGEST_WORD:
                sums.append(([], []))
                unit = 1
            variables, coefficients = sums[-1]
            variables += list(row.values())[1:]
            coefficients += range(unit, unit * len(row), unit)
            self._word_of.append(len(sums) - 1)
            self._units.append(unit)
            unit *= len(row)
        self.words = [cp_model.FlatIntExpr(cp_model.LinearExpr.weighted_sum(*terms)) for terms in sums]

    def fill(self, deals: Deals, values: list[int]) -> None:
        """Unpack the words' values into the open cards of `deals`."""
        counts = np.array(list(map(len, self._places)))
        choices = np.array(values).reshape(len(deals), -1)[:, self._word_of] // self._units % counts
        places = np.array([place for some in self._places for place in some])
        deals[:, self._cards] = places[counts.cumsum() - counts + choices]


def _model_of(view: View) -> tuple[_Model, _Decoder]:
    """Build the model of a view. Changing the order of its variables or constraints changes seeded games."""
    layout = view.layout
    cells = list(members(view.unknown))
    model = _models.of_size(len(cells))
    model.proto.constraints.clear()
    chosen = dict(zip(cells, model.booleans, strict=True))
    rows: dict[int, dict[int, cp_model.IntVar]] = {}
    for cell, variable in chosen.items():
        place, card = divmod(cell, layout.width)
        rows.setdefault(card, {})[place] = variable

    for card in sorted(rows):
        model.add_exactly_one(list(rows[card].values()))
    before = 0
    for holder, least, most, _ in layout.holders:
        if count := (holder & view.unknown).bit_count():
            its_variables = model.booleans[before : before + count]
            before += count
            held = (holder & view.yes).bit_count()
            if least - held == most - held == 1:
                model.add_exactly_one(its_variables)
            else:
                model.add_linear_constraint(cp_model.LinearExpr.sum(its_variables), least - held, most - held)
    for need in view.needs:
        model.add_bool_or([chosen[cell] for cell in members(need & view.unknown)])
    return model, _Decoder(rows)


def enumerate_deals(view: View, limit: int, seed: int) -> Enumeration:
    """Return up to `limit` distinct deals that fit the view of a perfect notebook."""
    layout = view.layout
    if not view.unknown:
        return Enumeration(as_array([view.yes], layout), True)
    model, decoder = _model_of(view)
    solver = cp_model.CpSolver()
    work = max(LEAST_WORK, WORK_A_DEAL * limit)
    if not solver.parameters.merge_text_format(f"{PARAMETERS} max_deterministic_time: {work} random_seed: {seed}"):
        # It drops all that follows a setting which it does not know, the seed and the limit on work included.
        raise ClueError(
            f"OR-Tools {version('ortools')} lacks a setting that smart needs. Install 9.15, or use smart-exact"
        )
    collector = _Collector(decoder.words, limit)
    status = solver.solve(model, collector)
    if not collector.values:  # Out of time on a pigeonhole, which the backbone can get through.
        return Enumeration(as_array([Backbone(layout).find(Grid.from_view(view))], layout), False)
    deals = as_array([view.yes], layout).repeat(len(collector.values) // len(decoder.words), axis=0)
    decoder.fill(deals, collector.values)
    return Enumeration(deals, status == cp_model.OPTIMAL and len(deals) < limit)
