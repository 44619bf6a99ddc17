"""The smallest corrections of a record that no deal fits, likeliest first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from cluesat.counting.count import Counter
from cluesat.counting.deals import Deals
from cluesat.counting.fitting import Fitting
from cluesat.deduction.conditions import condition_from
from cluesat.deduction.effort import TooHard, one_budget
from cluesat.deduction.explain.contradiction import diagnose
from cluesat.deduction.explain.cores import fitting_deal
from cluesat.deduction.facts import Facts, event_facts, game_facts
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.notebook import Notebook, deal_meeting
from cluesat.errors import ClueError, Contradiction, InputError
from cluesat.mending.slips import SWAPPED_SIZES, slips_in, swapped_sizes
from cluesat.model.arguments import Whole, described, whole
from cluesat.model.budget import Budget, OverBudget
from cluesat.model.events import Event, Leaves, Reveals, Suggestion
from cluesat.model.game import Game
from cluesat.model.play import players_gone
from cluesat.model.stream import Stream
from cluesat.model.words import visible

DEALS = 2_000
MOST_SUSPECT_EVENTS = 40
STEPS_ON_COUNTS = 20_000_000


@dataclass(frozen=True)
class Correction:
    text: str
    """The mistake, in plain words."""
    event: int | None
    """The number of the event that it changes, or None if it changes the set-up."""
    chance: float
    """That this was the mistake, if just one was made and it is of a kind that is looked for."""
    game: Game = field(repr=False)
    """With the correction made."""


def corrections(error: Contradiction, top: Whole = 3) -> list[Correction]:
    """Each is weighed by how common its kind of mistake is, times the number of deals that would then fit.

    If no one correction would be enough, these are for the first point at which no deal fitted.
    """
    if not isinstance(error, Contradiction) or not isinstance(error.game, Game):
        raise InputError(f"corrections takes a Contradiction that cluesat raised, not {described(error)}")
    top = whole(top, "top", least=1)
    if not (error.events and error.complete):
        return []
    game = error.game
    with one_budget():
        found = _weighed(game, error.cures)
        if not found and error.events[-1] < len(game.events):
            found = _up_to(error.events[-1], game)
    total = sum(correction.chance for correction in found)
    likeliest = sorted(found, key=lambda correction: -correction.chance)[:top]
    return [replace(correction, chance=correction.chance / total) for correction in likeliest]


def _up_to(number: int, game: Game) -> list[Correction]:
    start = replace(game, events=game.events[:number])
    later = game.events[number:]
    found = _weighed(start, diagnose(start).cures)
    return [replace(one, game=replace(one.game, events=one.game.events + later)) for one in found]


def _weighed(game: Game, suspect_events: Sequence[int]) -> list[Correction]:
    """In a tangled game, those that are found within the budget."""
    counter = Counter(Budget(STEPS_ON_COUNTS), rough=True)
    found: list[Correction] = []
    with suppress(TooHard, OverBudget), one_budget() as budget:
        for text, resized in swapped_sizes(game):
            layout = layout_of(resized.table)
            if _reveals_agree(resized) and fitting_deal(layout, game_facts(resized, layout), budget):
                deals = _fitting(Notebook(resized), counter).count
                found.append(Correction(visible(text), None, SWAPPED_SIZES * deals, resized))
        for number in reversed(suspect_events[-MOST_SUSPECT_EVENTS:]):
            found.extend(_of_event(game, number, counter))
    return found


def _reveals_agree(game: Game) -> bool:
    table = game.table
    revealed = (event for event in game.events if isinstance(event, Reveals))
    return all(table.sizes[table.index[event.player]] in (None, len(event.cards)) for event in revealed)


def _fitting(notebook: Notebook, counter: Counter) -> Fitting:
    counter.budget.spend(0)
    try:
        return counter.deals(notebook.view)
    except ClueError:
        raise OverBudget from None


def _of_event(game: Game, number: int, counter: Counter) -> Iterator[Correction]:
    rest = with_event(game, number, *set_aside(game.events[number - 1]))
    try:
        without = Notebook(rest)
    except Contradiction:  # The fault is that this player stopped answering, which no correction takes back.
        return
    gone = players_gone(game.events[: number - 1])
    fitting = _fitting(without, counter)
    deals = fitting.sample(DEALS, Stream("corrections"))
    for text, commonness, meant in slips_in(game, number):
        facts = event_facts(meant, number, fitting.layout, gone)
        hits = _true_in(facts, deals, fitting.layout)
        if hits or (len(deals) < fitting.count and deal_meeting(without, condition_from(facts))):
            weight = commonness * fitting.count * max(hits, 1 / 2) / len(deals)
            yield Correction(visible(text), number, weight, with_event(game, number, meant))


def _true_in(facts: Facts, deals: Deals, layout: Layout) -> int:
    """In how many of the deals."""

    def held(cells: int) -> np.ndarray:
        numbers = np.array(layout.numbers(cells), np.intp).reshape(-1, 2)
        return np.asarray(deals[:, numbers[:, 0]] == numbers[:, 1])

    is_true = held(facts.holds).all(axis=1) & ~held(facts.lacks).any(axis=1)
    for clue in facts.clues + facts.shows:
        is_true &= held(clue).any(axis=1)
    if facts.wrong:
        is_true &= ~held(facts.wrong).all(axis=1)
    return int(is_true.sum())


def with_event(game: Game, number: int, *events: Event) -> Game:
    """The game with these in place of the event of that number."""
    return replace(game, events=(*game.events[: number - 1], *events, *game.events[number:]), origins=())


def set_aside(event: Event) -> tuple[Event, ...]:
    """What is left of an event without all that it says about the cards."""
    if isinstance(event, Suggestion):
        return (Suggestion(event.by, event.cards),)
    return (Leaves(event.player),) if isinstance(event, Reveals) else ()
