"""Count the deals exactly if the budget allows, and otherwise estimate."""

from cluesat.counting.estimate.pool import Estimate
from cluesat.counting.fitting import Fitting
from cluesat.counting.layers import Layers
from cluesat.deduction.view import View
from cluesat.model.budget import Budget, OverBudget

EXACT_STEPS = 3_000_000
ENVELOPE_STEPS = 5_000_000
ESTIMATE_STEPS = 1_500_000
DRAWING_STEPS = 150_000
"""For an estimate that is only drawn from."""


def count_deals(view: View, exact_steps: float | None = None, estimate_steps: float | None = None) -> Fitting:
    """The view is that of a perfect notebook."""
    try:
        return Layers(view, Budget(exact_steps or EXACT_STEPS))
    except OverBudget:
        pass  # Leaving the handler frees the layers that were made.
    return Estimate(view, estimate_steps or ESTIMATE_STEPS)


def deals_to_draw(view: View) -> Fitting:
    return count_deals(view, estimate_steps=DRAWING_STEPS)
