"""The chance of every cell and every envelope, taking every fitting deal to be equally likely."""

from functools import cached_property
from math import log2
from typing import Any

from cluesat.counting.conditional import chance_of
from cluesat.counting.count import Counter
from cluesat.counting.fitting import Fitting
from cluesat.deduction.conditions import combined
from cluesat.deduction.notebook import Notebook, condition_for, deal_meeting, perfected, supposition_for
from cluesat.model.arguments import Whole, seed_text
from cluesat.model.bits import members
from cluesat.model.deck import Envelope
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
        """The chance that `[card, place]` is held."""
        card, place = self._names.cell(cell)
        return float(self.fitting.chances[self.notebook.deck.index[card], self.notebook.places.index(place)])

    __iter__ = None

    def chance(self, claim: Claim, given: Claim | None = None) -> float:
        """The share of the fitting deals in which a claim is true, among those in which `given` is.

        It is exact if the odds are, and either way it is 0 or 1 only if that is proved.
        """
        condition = condition_for(self.notebook, claim)
        supposed = supposition_for(self.notebook, given)
        if not deal_meeting(self.notebook, combined(True, [supposed, condition])):
            return 0.0
        if not deal_meeting(self.notebook, combined(True, [supposed, condition.denied()])):
            return 1.0
        return chance_of(condition, supposed, self.notebook.view, self.fitting)

    @cached_property
    def envelopes(self) -> list[Envelope]:
        """Every possible envelope with its chance, likeliest first."""
        shares, _ = self._shares
        ranked = sorted(shares, key=lambda cards: (-round(shares[cards], 14), *members(cards)))
        return [Envelope(self.notebook.deck.trio(cards), shares[cards]) for cards in ranked]

    @property
    def envelopes_error(self) -> float:
        """The margin within which every envelope's chance lies, 95 times in 100. It is 0 if they were counted."""
        _, margin = self._shares
        return margin

    @cached_property
    def _shares(self) -> tuple[dict[int, float], float]:
        return self._counter.envelopes(self.notebook.view, self.fitting)

    @property
    def bits(self) -> float:
        """The entropy of the envelope."""
        return max(0.0, -sum(p * log2(p) for _, p in self.envelopes))

    def draw(self, count: Whole = 1, seed: Whole | str = 1) -> list[dict[str, str]]:
        """Fitting deals at random, each as the place of every card. They are exactly uniform if `exact`."""
        cards, places = self.notebook.deck.cards, self.notebook.places
        deals = self.fitting.draw(count, Stream(seed_text(seed))).tolist()
        return [{card: places[place] for card, place in zip(cards, deal, strict=True)} for deal in deals]

    def to_dict(self) -> dict[str, Any]:
        """What `cluesat odds --json` prints."""
        rows = zip(self.notebook.deck.cards, self.fitting.chances.tolist(), strict=True)
        return {
            "exact": self.exact,
            "deals": self.deals,
            "error": self.error,
            "deals_error": self.deals_error,
            "envelopes_error": self.envelopes_error,
            "grid": {card: dict(zip(self.notebook.places, row, strict=True)) for card, row in rows},
            "envelopes": [envelope._asdict() for envelope in self.envelopes],
        }

    def __repr__(self) -> str:
        return f"<Odds over {'' if self.exact else 'about '}{self.deals:,} deals>"

    def _repr_html_(self) -> str:
        from cluesat.display.html.hooks import shown

        return shown(self)


def odds(notebook: Notebook) -> Odds:
    """Count the deals that fit a notebook's game. The notebook's level makes no difference."""
    found = Odds(notebook)
    _ = found.fitting  # Count now, so that a refusal comes from this call.
    return found
