"""The chance of every cell, envelope and claim, taking every fitting deal to be equally likely.

`Odds` reads the cells and the envelopes from one count of the position. The chance of a claim is a ratio of two counts,
each made by a further pass over the same layers. Where the position is only estimated, so is the ratio.
"""

from contextlib import suppress
from functools import cached_property
from math import log2
from random import Random
from typing import Any

import numpy as np

from cluesat.counting.counter import Counter
from cluesat.counting.deals import Fitting, Floats, Indices, count_meeting
from cluesat.counting.estimate import SLIVER, check_envelopes_are_few
from cluesat.counting.exact import Layers
from cluesat.deduction.engine import perfect_view
from cluesat.deduction.facts import ALWAYS, NEVER, Condition, combined
from cluesat.deduction.grid import Clash
from cluesat.deduction.layout import Layout, View
from cluesat.deduction.notebook import Notebook, perfected, supposition_for
from cluesat.model.arguments import Whole, seed_text
from cluesat.model.cards import Envelope, members
from cluesat.model.limits import LAYER_STEPS, POSITION_STEPS, STEPS_A_PAIR, STEPS_A_PART, Budget, OverBudget, TooHard
from cluesat.model.stream import Stream
from cluesat.notation.names import names_of
from cluesat.notation.query import Claim


class Odds:
    """The odds of one position. They do not change when its notebook does."""

    def __init__(self, notebook: Notebook, counter: Counter | None = None) -> None:
        self._counter = counter or Counter()
        self.notebook = perfected(notebook)
        """The position, at level perfect."""
        self._names = names_of(self.notebook.game.table)

    @cached_property
    def fitting(self) -> Fitting:
        """The fitting deals, to list or to draw many at once. They are counted when first needed."""
        return self._counter.deals(self.notebook.view)

    @property
    def exact(self) -> bool:
        """False if the position is past the budget, and so all the figures are estimates."""
        return self.fitting.exact

    @property
    def deals(self) -> int:
        """How many deals fit."""
        return self.fitting.count

    @property
    def error(self) -> float:
        """The margin within which every cell's chance lies, 95 times in 100."""
        return self.fitting.error

    @property
    def deals_error(self) -> float:
        """The 95% margin of `deals`, as a share of it."""
        return self.fitting.count_error

    def __getitem__(self, cell: tuple[str, str]) -> float:
        """Return the chance that `[card, place]` is held."""
        card, place = self._names.cell(cell)
        return float(self.fitting.chances[self.notebook.deck.index[card], self.notebook.places.index(place)])

    __iter__ = None

    def chance(self, claim: Claim, given: Claim | None = None) -> float:
        """Return the share of the fitting deals in which a claim is true.

        It is exact if the odds are. Either way it is 0 or 1 only if that is proved.

        Args:
            claim: A line of text, an event, or events combined with `&`, `|` and `~`.
            given: Another claim. Only the deals in which it is true are counted.

        Raises:
            InputError: A claim cannot be read, or `given` is impossible.
            TooHard: The count would take more work than is allowed.

        >>> odds = cluesat.odds(cluesat.load("examples/friday.clue"))
        >>> odds.chance("Cat has Scarlett", given="Cat lacks Conservatory")
        1.0
        """
        condition = self.notebook.condition_for(claim)
        supposed = supposition_for(self.notebook, given)
        if not self.notebook.deal_meeting(combined(True, [supposed, condition])):
            return 0.0
        if not self.notebook.deal_meeting(combined(True, [supposed, condition.denied()])):
            return 1.0
        return _chance_of(condition, supposed, self.notebook.view, self.fitting)

    @cached_property
    def envelopes(self) -> list[Envelope]:
        """Every possible envelope with its chance, likeliest first. Past 100,000 this raises ClueError."""
        shares, _ = self._shares
        ranked = sorted(shares, key=lambda cards: (-round(shares[cards], 14), *members(cards)))
        return [Envelope(self.notebook.deck.names(cards), shares[cards]) for cards in ranked]

    @property
    def envelopes_error(self) -> float:
        """The margin within which every envelope's chance lies, 95 times in 100. It is 0 if they were counted."""
        _, margin = self._shares
        return margin

    @cached_property
    def _shares(self) -> tuple[dict[int, float], float]:
        view = self.notebook.view
        check_envelopes_are_few(view)  # This comes before the count, which may be slow.
        return self._counter.envelopes(view, self.fitting)

    @property
    def bits(self) -> float:
        """The entropy of the envelope."""
        return max(0.0, -sum(p * log2(p) for _, p in self.envelopes))

    def draw(self, count: Whole = 1, seed: Whole | str = 1) -> list[dict[str, str]]:
        """Draw fitting deals at random, and return each as the place of every card. They are uniform if `exact`.

        Args:
            count: How many deals to draw.
            seed: A number or a text. The same seed gives the same deals.

        >>> cluesat.odds(cluesat.load("examples/friday.clue")).draw()[0]["Wrench"]
        'Cat'
        """
        cards, places = self.notebook.deck.cards, self.notebook.places
        deals = self.fitting.draw(count, Stream(seed_text(seed))).tolist()
        return [{card: places[place] for card, place in zip(cards, deal, strict=True)} for deal in deals]

    def to_dict(self) -> dict[str, Any]:
        """Return what `cluesat odds --json` prints: the `grid` of chances, the `envelopes`, and the count."""
        envelopes = [envelope._asdict() for envelope in self.envelopes]
        rows = zip(self.notebook.deck.cards, self.fitting.chances.tolist(), strict=True)
        return {
            "exact": self.exact,
            "deals": self.deals,
            "error": self.error,
            "deals_error": self.deals_error,
            "envelopes_error": self.envelopes_error,
            "grid": {card: dict(zip(self.notebook.places, row, strict=True)) for card, row in rows},
            "envelopes": envelopes,
        }

    def __repr__(self) -> str:
        return f"<Odds over {'' if self.exact else 'about '}{self.deals:,} deals>"

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


def odds(notebook: Notebook) -> Odds:
    """Count the deals that fit a notebook's game, and return their `Odds`.

    Args:
        notebook: The notebook. Its level makes no difference.

    Raises:
        Contradiction: No deal fits the game.
        ClueError: The clues are too tangled even to estimate.

    >>> odds = cluesat.odds(cluesat.load("examples/friday.clue"))
    >>> odds.exact, odds["Wrench", "Cat"]
    (True, 1.0)
    """
    found = Odds(notebook)
    _ = found.fitting  # Count now, so that a refusal comes from this call.
    return found


# Conditional chances


FEW_CLUES = 3
"""A condition with more clues is counted as a position of its own, with its cards in the order that suits them."""
FEW_PARTS = 20
MOST_LISTED = 200_000
"""A condition with more than FEW_PARTS parts is tried on each deal, if no more than this many fit."""
DEALS_DRAWN = 50_000
FEWEST_DEALS_GIVEN = 400


def _chance_of(condition: Condition, given: Condition, view: View, fitting: Fitting) -> float:
    """Return the chance of a condition among the deals that meet `given`. It must be strictly between 0 and 1."""
    both = combined(True, [condition, given])
    if not isinstance(fitting, Layers):
        return _estimated(both, given, fitting, Stream("chance"))
    if both.size > FEW_PARTS and fitting.count <= MOST_LISTED:
        deals = fitting.sample(MOST_LISTED, Stream())
        return count_meeting(both, deals, view.layout) / count_meeting(given, deals, view.layout)
    budget = Budget(POSITION_STEPS)
    try:
        chance = _deals_meeting(both, view, fitting, budget) / _deals_meeting(given, view, fitting, budget)
    except OverBudget:
        raise TooHard("the query is too tangled to count. Ask about a part of it") from None
    return min(chance, float(np.nextafter(1, 0)))


def _deals_meeting(condition: Condition, view: View, counted: Layers, budget: Budget) -> float:
    condition = condition.given(view.yes, view.no)
    clues = [part.holds for part in condition.parts if condition.needs_all and _is_a_clue(part, view.layout)]
    if len(clues) > FEW_CLUES:
        try:
            narrower = perfect_view(
                view.layout, view.yes | condition.holds, view.no | condition.lacks, (*view.needs, *clues)
            )
        except Clash:
            return 0.0
        with suppress(OverBudget), budget.share(LAYER_STEPS / 2) as share:
            counted = Layers(narrower, share)
            rest = [part for part in condition.parts if not _is_a_clue(part, view.layout)]
            condition = combined(True, rest).given(narrower.yes, narrower.no)
    return _paths_meeting(condition, counted, budget)


def _is_a_clue(part: Condition, layout: Layout) -> bool:
    return not part.lacks and not part.parts and layout.in_one_column(part.holds)


def _paths_meeting(condition: Condition, counted: Layers, budget: Budget) -> float:
    """Count the deals that meet a condition, in a forward pass over pairs of a state and a simplified condition."""
    if condition in (ALWAYS, NEVER):
        return counted.weight if condition == ALWAYS else 0.0
    layout = counted.layout
    left = [condition]
    numbers: Indices = np.zeros(1, np.intp)
    states: Indices = np.zeros(1, np.intp)
    weights: Floats = np.ones(1)
    total = 0.0
    for layer, ways in zip(counted.layers, counted.ways, strict=True):
        row = layout.spread << layer.move.card
        cells = [1 << (layout.shifts[place] + layer.move.card) for place in layer.places]
        budget.spend(STEPS_A_PAIR * len(cells) * len(states))
        left, next_numbers = _after_card(left, row, cells, budget)
        numbers = next_numbers.take(numbers, axis=1).ravel()
        states = layer.child.take(states, axis=1).ravel()
        weights = np.tile(weights, len(cells))
        finishes = ways.take(states)
        is_met = numbers == _MET
        total += float(weights[is_met] @ finishes[is_met])
        is_open = (numbers >= 0) & (finishes > 0)
        pairs, merged = np.unique(numbers[is_open] * len(ways) + states[is_open], return_inverse=True)
        weights = np.asarray(np.bincount(merged, weights[is_open], len(pairs)), float)
        alive, numbers = np.unique(pairs // len(ways), return_inverse=True)
        states = pairs % len(ways)
        left = [left[number] for number in alive.tolist()]
        if not left:
            break
    return total


_MET = -1
_FAILED = -2


def _after_card(left: list[Condition], row: int, cells: list[int], budget: Budget) -> tuple[list[Condition], Indices]:
    """Place one card. Return the simplified conditions, and the index among them for each cell and old condition."""
    found = {NEVER: _FAILED, ALWAYS: _MET}
    numbers = np.empty((len(cells), len(left)), np.intp)
    for before, condition in enumerate(left):
        named = condition.cells & row
        budget.spend(STEPS_A_PART * condition.size * (2 + named.bit_count()))
        elsewhere = condition.given(0, row) if named else condition
        for at, cell in enumerate(cells):
            after = condition.given(cell, row ^ cell) if cell & named else elsewhere
            numbers[at, before] = found.setdefault(after, len(found) - 2)
    return list(found)[2:], numbers


def _estimated(both: Condition, given: Condition, fitting: Fitting, random: Random) -> float:
    deals = fitting.draw(DEALS_DRAWN, random)
    deals_given = count_meeting(given, deals, fitting.layout)
    if deals_given < FEWEST_DEALS_GIVEN:
        raise TooHard(
            "these odds are estimates, and what is given is too rare in them. Record it in a copy, and ask that"
        )
    share = count_meeting(both, deals, fitting.layout) / deals_given
    return min(max(share, SLIVER), 1 - SLIVER)
