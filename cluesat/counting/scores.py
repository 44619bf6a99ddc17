"""Every suggestion played against every deal at once."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import Deals, Floats, Indices, envelope_numbers
from cluesat.deduction.layout import Layout
from cluesat.model.deck import Deck
from cluesat.model.events import Event, Suggestion
from cluesat.model.table import Table

ASKED_OWN_CARD = 0.3
"""People rarely name their own cards: a deal's weight is multiplied by this each time that it says they did."""

LARGEST_DENSE_TALLY = 2**21


class Replies(NamedTuple):
    """What the asker may see. A holder of several cards shows each with the same chance.

    `seen` and `chance` have a layer for each of up to three ways to answer, a row for each suggestion and a
    column for each deal. `seen` numbers the answers from 0 to `kinds - 1`.
    """

    seen: Indices
    chance: Floats
    kinds: int


@lru_cache(maxsize=64)
def all_suggestions(deck: Deck, room: str | None = None) -> Indices:
    """A row of three card numbers for each suggestion, or for each that names this room."""
    trios = product(deck.suspects, deck.weapons, [room] if room else deck.rooms)
    return np.array([[deck.index[card] for card in trio] for trio in trios])


def asking_weights(deals: Deals, table: Table, me: str | None, events: Iterable[Event]) -> Floats:
    """How likely each deal is, given what the opponents asked."""
    asked = np.zeros((len(table.places), len(table.deck.cards)))
    for event in events:
        if isinstance(event, Suggestion) and event.by != me:
            for card in event.cards:
                asked[table.index[event.by], table.deck.index[card]] += 1
    times = asked[deals, np.arange(deals.shape[1])].sum(axis=1)
    weights: Floats = ASKED_OWN_CARD ** (times - times.min())
    weights /= weights.sum()
    return weights


def answering_ranks(deals: Deals, table: Table, asker: str) -> Deals:
    """For each card and deal, how many answer before its holder; the number of opponents if none holds it."""
    order = table.after(asker)
    ranks = np.array([order.index(place) if place in order else len(order) for place in table.places], np.int8)
    return np.ascontiguousarray(ranks[deals].T)


def replies(deals: Deals, table: Table, asker: str, suggestions: Indices) -> Replies:
    nobody = len(table.players) - 1
    ranks = answering_ranks(deals, table, asker)[suggestions.T]
    slots = np.arange(3, dtype=np.int8)[:, None, None]
    if table.answering == "first":
        first = ranks.min(axis=0)
        can_show = ranks == first
        seen = (3 * first + slots * (first < nobody)).astype(np.intp)
        return Replies(seen, can_show / can_show.sum(axis=0, dtype=np.int8), 3 * nobody + 1)
    # In way j, whoever holds card j shows it, and keeps back any other. Only one player can hold several.
    together = (ranks[:, None] == ranks[None]) & (ranks < nobody) & (slots[:, None] != slots[None])
    digits = np.where(together, nobody, ranks[None]).astype(np.intp)
    seen = np.einsum("jikd,i->jkd", digits, (nobody + 1) ** np.arange(3))
    has_choice = together.any(axis=1)
    can_show = has_choice | ~has_choice.any(axis=0)
    return Replies(seen, can_show / can_show.sum(axis=0), (nobody + 1) ** 3)


class Outcomes(NamedTuple):
    """The chance of each answer together with each envelope, for the pairs that can happen."""

    answer: Indices
    """The suggestion's row times `kinds`, plus the answer's number."""
    chance: Floats
    kinds: int
    suggestions: int

    def answer_chances(self) -> Floats:
        """A row a suggestion, a column an answer."""
        totals = np.bincount(self.answer, self.chance, self.suggestions * self.kinds)
        return totals.reshape(self.suggestions, self.kinds).astype(float)

    def bits_left(self) -> Floats:
        """For each suggestion, the mean entropy of the envelope after its answer."""
        given_answer = self.chance / self.answer_chances().ravel()[self.answer]
        bits = np.bincount(self.answer // self.kinds, -self.chance * np.log2(given_answer), self.suggestions)
        return np.maximum(bits, 0.0)


def outcomes(deals: Deals, weights: Floats, layout: Layout, asker: str, suggestions: Indices) -> Outcomes:
    """What each suggestion can lead to. The weights add up to 1."""
    seen, chance, kinds = replies(deals, layout.table, asker, suggestions)
    envelopes = envelope_numbers(deals, layout)
    count = int(envelopes.max()) + 1
    seen += np.arange(len(suggestions))[:, None] * kinds
    seen *= count
    seen += envelopes
    chance *= weights
    pairs, shares = seen.ravel(), chance.ravel()
    if len(suggestions) * kinds * count <= LARGEST_DENSE_TALLY:
        totals = np.bincount(pairs, shares)
        pairs = np.flatnonzero(totals > 0)
        totals = totals[pairs]
    else:
        pairs, inverse = np.unique(pairs[shares > 0], return_inverse=True)
        totals = np.bincount(inverse, shares[shares > 0])
    return Outcomes(pairs // count, totals.astype(float, copy=False), kinds, len(suggestions))
