"""Every suggestion played against every deal at once."""

from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.counting.deals import Deals, Floats, Indices, envelope_numbers
from cluesat.deduction.layout import Layout
from cluesat.model.deck import Deck, Trio
from cluesat.model.events import Event, Suggestion
from cluesat.model.table import Table

LARGEST_DENSE_TALLY = 2**21


class Replies(NamedTuple):
    """What the asker may see: an entry for each suggestion, deal and way to answer that can happen.

    A holder of several cards shows each with the same chance.
    """

    suggestion: Indices
    deal: Indices
    seen: Indices
    """The answer, numbered from 0 to `kinds - 1`."""
    chance: Floats
    kinds: int


@lru_cache(maxsize=64)
def all_suggestions(deck: Deck, room: str | None = None) -> Indices:
    """A row of three card numbers for each suggestion, or for each that names this room."""
    trios = product(deck.suspects, deck.weapons, [room] if room else deck.rooms)
    return np.array([[deck.index[card] for card in trio] for trio in trios])


def among(suggestions: Indices, trios: Iterable[Trio], deck: Deck) -> NDArray[np.bool_]:
    """Which of the suggestions are one of these."""
    found = np.zeros(len(suggestions), bool)
    for trio in set(trios):
        found |= (suggestions == [deck.index[card] for card in trio]).all(axis=1)
    return found


def trio_named(numbers: Iterable[int], deck: Deck) -> Trio:
    """The cards of one row of suggestions."""
    suspect, weapon, room = (deck.cards[number] for number in numbers)
    return suspect, weapon, room


def best_by_room(gains: Floats, deck: Deck) -> dict[str, float]:
    """From a gain for each of `all_suggestions(deck)`, the highest in each room."""
    best = gains.reshape(-1, len(deck.rooms)).max(axis=0)
    return dict(zip(deck.rooms, best.tolist(), strict=True))


def times_named(table: Table, me: str | None, events: Iterable[Event]) -> Floats:
    """For each place and card, how often that opponent has named it."""
    width = len(table.deck.cards)
    questions = [event for event in events if isinstance(event, Suggestion) and event.by != me]
    cells = [table.index[event.by] * width + table.deck.index[card] for event in questions for card in event.caught]
    times = np.bincount(np.array(cells, np.intp), minlength=len(table.places) * width)
    return times.reshape(-1, width).astype(float)


def asking_weights(deals: Deals, table: Table, me: str | None, events: Iterable[Event], weight: float) -> Floats:
    """How likely each deal is: `weight` times as likely for each time that an opponent named a card of their own."""
    times = times_named(table, me, events)[deals, np.arange(deals.shape[1])].sum(axis=1)
    weights: Floats = weight ** (times - times.min())
    weights /= weights.sum()
    return weights


def answering_ranks(deals: Deals, table: Table, asker: str, gone: Collection[str] = ()) -> Deals:
    """For each card and deal, how many sit between the asker and its holder; all opponents if nobody could show it."""
    order = table.after(asker)
    rank_of = {player: rank for rank, player in enumerate(order) if player not in gone}
    ranks = np.array([rank_of.get(place, len(order)) for place in table.places], np.int8)
    return np.ascontiguousarray(ranks[deals].T)


def replies(deals: Deals, table: Table, asker: str, suggestions: Indices, gone: Collection[str] = ()) -> Replies:
    nobody = len(table.players) - 1
    ranks = answering_ranks(deals, table, asker, gone)[suggestions.T]
    slots = np.arange(3, dtype=np.int8)[:, None, None]
    if table.answering == "first":
        first = ranks.min(axis=0)
        can_show = ranks == first
        can_show[1:] &= first < nobody
        seen, kinds = 3 * first + slots, 3 * nobody + 1
    else:
        # In way j, whoever holds card j shows it, and keeps back any other. Only one player can hold several.
        together = (ranks[:, None] == ranks[None]) & (ranks < nobody) & (slots[:, None] != slots[None])
        digits = np.where(together, nobody, ranks[None]).astype(np.int16)
        seen, kinds = np.einsum("jikd,i->jkd", digits, (nobody + 1) ** np.arange(3)), (nobody + 1) ** 3
        can_show = together.any(axis=1)
        can_show[0] |= ~can_show.any(axis=0)
    entries = np.flatnonzero(can_show)
    pair = entries - entries // ranks[0].size * ranks[0].size  # Quicker than %.
    suggestion = pair // len(deals)
    ways = can_show.sum(axis=0, dtype=np.int8).take(pair)
    return Replies(suggestion, pair - suggestion * len(deals), seen.take(entries), 1 / ways, kinds)


class Outcomes(NamedTuple):
    """Replies weighted by their deals."""

    replies: Replies
    chance: Floats
    answer_chance: Floats
    """For each entry, the whole chance of its answer to its suggestion."""
    joint_chance: Floats
    """The chance of that answer together with the entry's envelope."""

    def mean(self, values: Floats) -> Floats:
        """For each suggestion, the mean of a figure that is given for each entry."""
        return np.asarray(np.bincount(self.replies.suggestion, self.chance * values), float)

    def bits_left(self) -> Floats:
        """For each suggestion, the mean entropy of the envelope after its answer."""
        return np.maximum(self.mean(np.log2(self.answer_chance / self.joint_chance)), 0.0)


def outcomes(
    deals: Deals, weights: Floats, layout: Layout, asker: str, suggestions: Indices, gone: Collection[str] = ()
) -> Outcomes:
    """What each suggestion can lead to. The weights add up to 1."""
    found = replies(deals, layout.table, asker, suggestions, gone)
    envelopes = envelope_numbers(deals, layout)
    count = int(envelopes.max()) + 1
    chance = found.chance * np.maximum(weights, 1e-300).take(found.deal)
    answers = found.suggestion * found.kinds + found.seen
    pairs = answers * count + envelopes.take(found.deal)
    if len(suggestions) * found.kinds * count > LARGEST_DENSE_TALLY:
        pairs = np.unique(pairs, return_inverse=True)[1]
    return Outcomes(found, chance, _totals(answers, chance), _totals(pairs, chance))


def _totals(groups: Indices, chance: Floats) -> Floats:
    """For each entry, the sum over its group."""
    return np.asarray(np.bincount(groups, chance), float).take(groups)
