"""The smallest corrections of a record that no deal fits, likeliest first.

The set-up, and each event whose removal would cure the contradiction, are tried with the slips of `slips.py`. By
Bayes' rule, a correction is weighed by how common its kind of slip is, times the number of deals that would then fit.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from cluesat.counting.counter import Counter
from cluesat.counting.deals import Fitting, count_meeting
from cluesat.counting.slips import (
    SetUpSlip,
    set_aside,
    slips_in,
    swapped_sizes,
    with_event,
    wrong_hands,
    wrong_seatings,
)
from cluesat.deduction.contradictions import diagnose, fitting_deal
from cluesat.deduction.facts import condition_from, event_facts, game_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.notebook import Notebook
from cluesat.errors import ClueError, Contradiction, InputError
from cluesat.model.arguments import Whole, described, whole
from cluesat.model.events import (
    Game,
    Has,
    Reveals,
    joined,
)
from cluesat.model.limits import STEPS_ON_COUNTS, Budget, OverBudget, TooHard, one_budget
from cluesat.model.play import players_gone
from cluesat.model.stream import Stream
from cluesat.model.words import visible
from cluesat.notation.json_file import game_data
from cluesat.notation.reseating import carried_over

DEALS = 2_000
MOST_SUSPECT_EVENTS = 40
MOST_HANDS = 60


@dataclass(frozen=True)
class Correction:
    """One change that would let a deal fit the game."""

    text: str
    """The mistake, in plain words."""
    event: int | None
    """The number of the event that it changes, or None if it changes the set-up."""
    chance: float
    """The chance that this was the mistake, if just one was made and it is of a kind that is looked for."""
    game: Game = field(repr=False)
    """The game with the correction made."""

    def to_dict(self) -> dict[str, Any]:
        """Return the correction as plain values. Its `game` is as a JSON file has it."""
        return {"text": self.text, "event": self.event, "chance": self.chance, "game": game_data(self.game)}


def corrections(error: Contradiction, top: Whole = 3) -> list[Correction]:
    """List the likeliest corrections of a game that no deal fits.

    Each is weighed by how common its kind of mistake is, times the number of deals that would then fit. If no single
    correction would be enough, these are for the first point at which no deal fitted.

    Args:
        error: The `Contradiction` that cluesat raised.
        top: The most corrections to return.

    Returns:
        A list of `Correction`, likeliest first. It is empty if the error does not name all the events at odds.

    Raises:
        InputError: `error` is not such a contradiction, or `top` is less than 1.

    >>> try:
    ...     cluesat.load("examples/friday.clue").record("Bob has Wrench")
    ... except cluesat.Contradiction as error:
    ...     len(cluesat.corrections(error, top=2))
    2
    """
    if not isinstance(error, Contradiction) or not isinstance(error.game, Game):
        raise InputError(f"corrections takes a Contradiction that cluesat raised, not {described(error)}")
    top = whole(top, "top", least=1)
    if not (error.events and error.complete):
        return []
    game = error.game
    with one_budget():
        found = _weighed(game, error)
        if error.events[-1] < len(game.events) and not any(correction.event for correction in found):
            partial = _up_to(error.events[-1], game)
            found += _as_less_likely([one for one in partial if one.event], found) if found else partial
    total = sum(correction.chance for correction in found)
    likeliest = sorted(found, key=lambda correction: -correction.chance)[:top]
    return [replace(correction, chance=correction.chance / total) for correction in likeliest]


def _up_to(number: int, game: Game) -> list[Correction]:
    start = replace(game, events=game.events[:number])
    later = game.events[number:]
    found = _weighed(start, diagnose(start))
    return [
        replace(
            one, game=replace(one.game, events=one.game.events + later) if one.event else carried_over(game, one.game)
        )
        for one in found
    ]


def _as_less_likely(partial: list[Correction], whole_cures: list[Correction]) -> list[Correction]:
    """Put corrections that leave another mistake behind those that cure everything."""
    scale = min(one.chance for one in whole_cures) / (1 + sum(one.chance for one in partial))
    return [replace(one, chance=one.chance * scale) for one in partial]


def _weighed(game: Game, error: Contradiction) -> list[Correction]:
    """List the corrections with their weights. In a tangled game, list those that are found within the budget."""
    counter = Counter(Budget(STEPS_ON_COUNTS), rough=True)
    found: list[Correction] = []
    with suppress(TooHard, OverBudget), one_budget() as budget:
        found.extend(_of_set_up(swapped_sizes(game), counter, budget))
        for number in reversed(error.cures[-MOST_SUSPECT_EVENTS:]):
            found.extend(_of_event(game, number, counter))
        found.extend(_of_set_up(_hands_that_fit(game, error.events), counter, budget))
        found.extend(_of_set_up(wrong_seatings(game), counter, budget))
    return found


def _of_set_up(slips: Iterable[SetUpSlip], counter: Counter, budget: Budget) -> Iterator[Correction]:
    for text, commonness, meant in slips:
        layout = layout_of(meant.table)
        if _reveals_agree(meant) and fitting_deal(layout, game_facts(meant, layout), budget):
            yield Correction(visible(text), None, commonness * _fitting(Notebook(meant), counter).count, meant)


def _hands_that_fit(game: Game, at_odds: Sequence[int]) -> list[SetUpSlip]:
    """Sift the slips in the owner's hand with one solver, which knows every event and nothing of that hand."""
    slips = sorted(
        wrong_hands(game, [game.events[number - 1] for number in at_odds]), key=lambda slip: -slip.commonness
    )
    try:
        onlooker = Notebook(replace(game, me=None, hand=()))
    except Contradiction:
        return []
    fitting = (
        slip
        for slip in slips
        if onlooker.possible(joined("and", [Has(game.me or "", card) for card in slip.meant.hand]))
    )
    return list(islice(fitting, MOST_HANDS))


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
        condition = condition_from(event_facts(meant, number, fitting.layout, gone))
        hits = count_meeting(condition, deals, fitting.layout)
        if hits or (len(deals) < fitting.count and without.deal_meeting(condition)):
            weight = commonness * fitting.count * max(hits, 1 / 2) / len(deals)
            yield Correction(visible(text), number, weight, with_event(game, number, meant))
