"""Answers about every event of a game, worked out in advance and within one budget, for a page or a plot."""

from dataclasses import dataclass

from cluesat.apps.explorer.position import CellReason, Outlook, Position, Timeline
from cluesat.apps.replies import Refusal
from cluesat.counting.count import Counter
from cluesat.counting.odds import Odds
from cluesat.deduction.levels import Level
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.model.budget import Budget
from cluesat.model.game import Game

ODDS_STEPS = 4_000_000
ODDS_STEPS_AN_EVENT = 300_000
REASON_STEPS = 4_000_000


@dataclass(frozen=True)
class AllAnswers:
    """For a page that has no Python behind it."""

    title: str
    timeline: Timeline
    reasons: dict[str, CellReason]
    """By "cell/event", where the event is the one that made the mark. Past the budget, some are missing."""
    outlooks: tuple[Outlook, ...]


def all_answers(game: Game) -> AllAnswers:
    position = Position(game)
    return AllAnswers(game.title, position.timeline(), _reasons(position), _outlooks(position))


def _reasons(position: Position) -> dict[str, CellReason]:
    reasons: dict[str, CellReason] = {}
    for level, notebook in position.notebooks.items():
        for number, cell in enumerate(position.cells):
            event = notebook[cell].turn
            # A reason is that of the lowest level with the mark, so levels that make it at one event share it.
            if event is not None and f"{number}/{event}" not in reasons:
                reasons[f"{number}/{event}"] = position.reason(level, event, number)
    return reasons


def _outlooks(position: Position) -> tuple[Outlook, ...]:
    """From the last event back, since the latest odds are the most wanted and the cheapest."""
    budget = Budget(ODDS_STEPS)
    outlooks: list[Outlook] = []
    later = None
    for event in reversed(range(len(position.game.events) + 1)):
        view = position.notebooks[Level.PERFECT].at(event).view if budget.left > 0 else None
        if view is None:
            refusal = f"These odds were too much work for one page. For them, run: cluesat odds FILE --turn {event}"
            outlooks.append(Outlook(Refusal(refusal)))
        elif later and (view.unknown, view.needs) == (later.unknown, later.needs):
            outlooks.append(outlooks[-1])
        else:
            counter = Counter(Budget(ODDS_STEPS_AN_EVENT), rough=True)
            outlooks.append(position.outlook(event, advice=False, counter=counter))
            budget.left -= ODDS_STEPS_AN_EVENT - counter.budget.left + 5 * len(position.cells)
        later = view
    return tuple(reversed(outlooks))


def odds_by_event(notebook: Notebook) -> list[Odds]:
    """After the set-up and after each event."""
    perfect = perfected(notebook)
    return [Odds(perfect.at(event)) for event in range(perfect.turn + 1)]
