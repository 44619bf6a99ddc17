"""Fitting deals, each weighted by how well it explains what the opponents did."""

import copy
from collections.abc import Mapping
from random import Random

import numpy as np

from cluesat.counting.deals import Floats, Indices, envelope_sets
from cluesat.counting.fitting import Fitting
from cluesat.deduction.notebook import Notebook
from cluesat.model.deck import Envelope
from cluesat.model.play import players_gone, players_out
from cluesat.strategy.opponents.envelopes import envelope_chances, possible_from
from cluesat.strategy.opponents.fitted import Caution, fitted
from cluesat.strategy.opponents.minds import Minds
from cluesat.strategy.opponents.reading import read_opponents
from cluesat.strategy.opponents.sample import sample_of
from cluesat.strategy.opponents.showing import log_chance_of_cards_shown
from cluesat.strategy.opponents.styles import Traits
from cluesat.strategy.scores import times_named

DEALS = 1500
LEAST_LOG_WEIGHT = -50
"""Beside 0 for the likeliest deal."""


class Beliefs:
    """One seat's, after its last event. `odds` has the share of the fitting deals of each possible envelope."""

    def __init__(
        self,
        notebook: Notebook,
        fitting: Fitting,
        odds: Mapping[int, float],
        board: bool | None,
        caution: Caution,
        random: Random,
    ) -> None:
        events = notebook.events
        table = fitting.layout.table
        self.notebook = notebook
        self.layout = fitting.layout
        self.me = notebook.me or ""
        self.opponents = table.after(self.me)
        self.gone = players_gone(events)
        out = players_out(events)
        self.playing = np.array([name not in out for name in self.opponents])

        is_named = times_named(table, self.me, events).T > 0
        self._sample = sample_of(fitting, is_named, DEALS, random)
        self.deals = self._sample.deals
        self._possible = possible_from(odds)
        self._envelopes = np.searchsorted(self._possible.cards, envelope_sets(self.deals, self.layout))

        self._generator = np.random.default_rng(random.getrandbits(64))
        seats = [table.index[name] for name in self.opponents]
        self.minds = Minds(self.layout, self.deals, seats, self._generator)
        self.model = fitted()
        self.traits = read_opponents(events, self.minds, board, self.model, caution.wariness)
        self._log_chance_of_shows = log_chance_of_cards_shown(events, self.me, self.minds)
        self.weigh(caution)

    def weigh(self, caution: Caution) -> None:
        """Set the `chances` of the envelopes, none of which is 0, and the `weights` of the deals to agree with them."""
        logs = caution.power * (self.traits.log_chance + self._log_chance_of_shows)
        weights = self._sample.shares * np.exp(np.maximum(logs - logs.max(), LEAST_LOG_WEIGHT))
        weights /= weights.sum()
        read = envelope_chances(self._possible, self._sample, self._envelopes, weights)
        self.chances: Floats = (1 - caution.exact_share) * read + caution.exact_share * self._possible.odds

        in_sample = np.bincount(self._envelopes, weights, len(self.chances))
        weights *= self.chances[self._envelopes] / in_sample[self._envelopes]
        self.weights: Floats = weights / weights.sum()

    def envelopes(self, most: int | None = None) -> list[Envelope]:
        """Likeliest first."""
        order = np.argsort(-self.chances, kind="stable")[:most]
        pairs = zip(self._possible.cards[order].tolist(), self.chances[order].clip(max=1).tolist(), strict=True)
        return [Envelope(self.notebook.deck.trio(cards), chance) for cards, chance in pairs]

    @property
    def bits(self) -> float:
        """The entropy of the envelope."""
        return max(0.0, float(-self.chances @ np.log2(self.chances)))

    def thinned(self, most: int) -> "Beliefs":
        """About the same beliefs, on at most so many of the deals."""
        if len(self.deals) <= most:
            return self
        chance_kept = np.minimum(1, self.weights * most)
        for _ in range(3):  # What is capped at 1 leaves room for more of the rest.
            chance_kept = np.minimum(1, chance_kept * most / chance_kept.sum())
        kept_so_far = np.floor(chance_kept.cumsum() + self._generator.random())
        kept = np.flatnonzero(np.diff(kept_so_far, prepend=0))
        return self._only(kept, self.weights[kept] / chance_kept[kept])

    def _only(self, kept: Indices, weights: Floats) -> "Beliefs":
        twin = copy.copy(self)
        twin.deals = self.deals[kept]
        twin.minds = self.minds.only(kept)
        twin.traits = Traits(*(figures.take(kept, axis=-1) for figures in self.traits))
        twin.weights = weights / weights.sum()
        return twin
