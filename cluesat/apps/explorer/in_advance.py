"""Answers about every event of a game, worked out in advance and within one budget, for a page or a plot."""

from dataclasses import dataclass

from cluesat.apps.explorer.position import CellReason, Outlook, Position, Timeline
from cluesat.apps.replies import Refusal
from cluesat.apps.sheet import Sheet
from cluesat.counting.count import Counter
from cluesat.counting.odds import Odds
from cluesat.deduction.effort import TooHard, one_budget
from cluesat.deduction.explain.why import Explanation
from cluesat.deduction.levels import Level
from cluesat.deduction.marks import Mark
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.model.budget import Budget
from cluesat.model.game import Game
from cluesat.model.table import ENVELOPE

ODDS_STEPS = 3_000_000
ODDS_STEPS_AN_EVENT = 300_000
REASON_STEPS = 4_000_000
STEPS_A_REASON = 2_000_000
STEPS_A_CELL = 5
"""What a reason or the odds cost besides the search or the count."""


@dataclass(frozen=True)
class AllAnswers:
    """For a page that has no Python behind it."""

    title: str
    timeline: Timeline
    reasons: dict[str, CellReason]
    """By "cell/event", where the event is the one that made the mark."""
    outlooks: tuple[Outlook, ...]


def all_answers(game: Game) -> AllAnswers:
    position = Position(game)
    timeline = position.timeline()
    return AllAnswers(game.title, timeline, _reasons(position, timeline), _outlooks(position))


def _reasons(position: Position, timeline: Timeline) -> dict[str, CellReason]:
    reasons: dict[str, CellReason] = {}
    page = Budget(REASON_STEPS)
    for level, number, mark in _marks_by_interest(position):
        # A reason is that of the lowest level with the mark, so levels that make it at one event share it.
        key = f"{number}/{mark.turn}"
        if key not in reasons:
            sheet = timeline.courses[level].sheet
            reasons[key] = _reason(position, level, number, mark, page) or _last_step(sheet, mark)
    return reasons


def _marks_by_interest(position: Position) -> list[tuple[Level, int, Mark]]:
    """The envelope's first, then the ticks, then the crosses."""
    marks = [
        (level, number, notebook[cell])
        for level, notebook in position.notebooks.items()
        for number, cell in enumerate(position.cells)
        if notebook[cell].value != "unknown"
    ]
    return sorted(marks, key=lambda found: (found[2].place != ENVELOPE, found[2].value != "yes"))


def _reason(position: Position, level: Level, number: int, mark: Mark, page: Budget) -> CellReason | None:
    if page.left <= 0:
        return None
    with one_budget() as budget:
        budget.left = STEPS_A_REASON
        try:
            return position.reason(level, mark.turn or 0, number)
        except TooHard:
            return None
        finally:
            page.left -= STEPS_A_REASON - budget.left + STEPS_A_CELL * len(position.cells)


def _last_step(sheet: Sheet, mark: Mark) -> CellReason:
    steps = [
        f"{sheet.cells[mark.card][mark.place].reason}.",
        "The steps before that one were too much work for one page. For them, run: cluesat why FILE CARD PLACE",
    ]
    return CellReason(Explanation(mark.card, mark.place, mark.value, mark.level, mark.turn, [], steps, [0, 0]), ())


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
            budget.left -= ODDS_STEPS_AN_EVENT - counter.budget.left + STEPS_A_CELL * len(position.cells)
        later = view
    return tuple(reversed(outlooks))


def odds_by_event(notebook: Notebook) -> list[Odds]:
    """After the set-up and after each event. A plot needs no fine margins, so estimates are rough."""
    perfect = perfected(notebook)
    events = range(perfect.turn + 1)
    return [Odds(perfect.at(event), Counter(Budget(ODDS_STEPS_AN_EVENT), rough=True)) for event in events]
