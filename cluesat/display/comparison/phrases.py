"""How a figure, an interval and an experiment's setting are put into words."""

from cluesat.experiments.intervals import Interval
from cluesat.experiments.plan import Plan
from cluesat.experiments.results import Results
from cluesat.model.words import listed


def span(interval: Interval | None, form: str) -> str:
    return " to ".join(format(end, form) for end in interval or ())


def with_margin(mean: float, interval: Interval) -> str:
    low, high = interval
    return f"{mean:+.2f} ± {max(high - mean, mean - low):.2f}"


def clear_of_zero(interval: Interval) -> str:
    low, high = interval
    return "no" if low <= 0 <= high else "yes"


def table_words(plan: Plan, players: int) -> str:
    return f"{players} players{' on the board' if plan.board else ''}"


def deals_words(plan: Plan) -> str:
    deck = plan.edition if isinstance(plan.edition, str) else f"your own deck of {len(plan.edition.cards)} cards"
    return f"seed {plan.seed}" if deck == "classic" else f"{deck}, seed {plan.seed}"


def seats_words(plan: Plan, players: int) -> str:
    if len(plan.rivals) > 1:
        return f"one seat against {listed(plan.rivals)}"
    return f"one seat against {players - 1} {plan.against}" if plan.against else "all seats alike"


def sized(title: str, plan: Plan, players: int) -> str:
    """The table's size is worth a word only if there are several."""
    return f"{title}, with {players} players" if len(plan.sittings) > 1 else title


def software_remarks(results: Results) -> list[str]:
    if len(results.software) < 2:
        return []
    return ["These games were not all played by the same software. manifest.json lists what changed."]
