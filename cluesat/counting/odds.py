"""The chance of every cell and every envelope, taking every fitting deal to be equally likely."""

from functools import cached_property
from math import log2, sqrt
from typing import Any, NamedTuple

import numpy as np

from cluesat.counting.envelopes import envelope_weights
from cluesat.counting.estimate import STUDENT_FOR_RUNS, count_deals
from cluesat.counting.layers import Layers
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.model.arguments import seed_text
from cluesat.model.bits import members
from cluesat.model.deck import Trio
from cluesat.model.stream import Stream
from cluesat.notation.names import names_of


class Envelope(NamedTuple):
    cards: Trio
    p: float


class Odds:
    """The odds of one position. They do not change when its notebook does."""

    def __init__(self, notebook: Notebook) -> None:
        self.notebook = perfected(notebook)
        """The position, at level perfect."""
        self._runs = runs = count_deals(self.notebook.view)
        self.fitting: Layers = runs[0]
        """The fitting deals, to list or to draw many at once."""
        self.exact: bool = runs[0].exact
        """False if the position is past the budget of states, and so all the figures are estimates."""
        self.deals: int = runs[0].count
        """How many deals fit."""
        self.error: float = 0.0
        """The 95% margin of the least certain cell's chance."""
        self.deals_error: float = 0.0
        """The 95% margin of `deals`, as a share of it."""
        self._names = names_of(self.notebook.game.table)
        self._chances = runs[0].chances
        if not self.exact:
            self._pool(runs)

    def _pool(self, runs: list[Layers]) -> None:
        weights, chances = np.array([run.weight for run in runs]), np.array([run.chances for run in runs])
        self.deals = round(weights.mean())
        weights /= weights.mean()
        self._chances = np.average(chances, axis=0, weights=weights).clip(0, 1)
        margin = STUDENT_FOR_RUNS / sqrt(len(runs))
        self.error = margin * float((weights[:, None, None] * (chances - self._chances)).std(axis=0, ddof=1).max())
        self.deals_error = margin * float(weights.std(ddof=1))

    def __getitem__(self, cell: tuple[str, str]) -> float:
        """The chance that `[card, place]` is held."""
        card, place = self._names.cell(cell)
        return float(self._chances[self.notebook.deck.index[card], self.notebook.places.index(place)])

    __iter__ = None

    @cached_property
    def envelopes(self) -> list[Envelope]:
        """Every possible envelope with its chance, likeliest first."""
        shares: dict[int, float] = {}
        total = sum(run.weight for run in self._runs)
        for run in self._runs:
            for cards, share in envelope_weights(run).items():
                shares[cards] = shares.get(cards, 0.0) + share * (run.weight / total)
        ranked = sorted(shares, key=lambda cards: (-round(shares[cards], 14), *members(cards)))
        return [Envelope(self.notebook.deck.trio(cards), shares[cards]) for cards in ranked]

    @property
    def bits(self) -> float:
        """The entropy of the envelope."""
        return max(0.0, -sum(p * log2(p) for _, p in self.envelopes))

    def draw(self, count: int = 1, seed: int = 1) -> list[dict[str, str]]:
        """Fitting deals at random, each as the place of every card. They are exactly uniform if `exact`."""
        cards, places = self.notebook.deck.cards, self.notebook.places
        deals = self.fitting.draw(count, Stream(seed_text(seed))).tolist()
        return [{card: places[place] for card, place in zip(cards, deal, strict=True)} for deal in deals]

    def to_dict(self) -> dict[str, Any]:
        """What `cluesat odds --json` prints."""
        rows = zip(self.notebook.deck.cards, self._chances.tolist(), strict=True)
        return {
            "exact": self.exact,
            "deals": self.deals,
            "error": self.error,
            "deals_error": self.deals_error,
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
    return Odds(notebook)
