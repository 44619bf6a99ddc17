"""Count the deals exactly if the budget allows, and otherwise estimate."""

from contextlib import suppress

from cluesat.counting.envelopes import envelope_weights
from cluesat.counting.estimate.pool import Estimate
from cluesat.counting.fitting import Fitting
from cluesat.counting.layers import Layers
from cluesat.deduction.view import View
from cluesat.model.budget import Budget, OverBudget

POSITION_STEPS = 5_000_000
"""For all that is counted exactly about one position."""
LAYER_STEPS = 3_000_000
"""The part of that which the layers may take. It also bounds their memory."""
ESTIMATE_STEPS = 1_500_000
ROUGH_STEPS = 150_000
"""For an estimate that is only drawn from, or is one of many."""


class Counter:
    """Counts within a budget of work. Several positions may share one."""

    def __init__(self, budget: Budget | None = None, rough: bool = False) -> None:
        self.budget = budget or Budget(POSITION_STEPS)
        self._estimate_steps = ROUGH_STEPS if rough else ESTIMATE_STEPS

    def deals(self, view: View) -> Fitting:
        """The view is that of a perfect notebook."""
        with suppress(OverBudget), self.budget.share(LAYER_STEPS) as budget:
            return Layers(view, budget)
        return self._estimate(view)

    def envelopes(self, view: View, fitting: Fitting) -> tuple[dict[int, float], float]:
        """The share of each envelope, and their margin. To tell thousands apart can be too much where cells are not."""
        if isinstance(fitting, Layers):
            with suppress(OverBudget):
                return envelope_weights(fitting, self.budget), 0.0
        estimate = fitting if isinstance(fitting, Estimate) else self._estimate(view)
        return estimate.envelopes

    def _estimate(self, view: View) -> Estimate:
        estimate = Estimate(view, self._estimate_steps)
        self.budget.left -= estimate.steps_taken
        return estimate


def deals_to_draw(view: View) -> Fitting:
    return Counter(rough=True).deals(view)
