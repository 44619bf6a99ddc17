"""Scores for suggestions, from playing every suggestion against every deal of a sample at once.

A suggestion's score is the entropy of the envelope that is expected to be left after its answer, so lower is better.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, combinations, islice, pairwise, product
from math import comb, prod
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.counting.deals import Deals, Floats, Indices, envelope_numbers
from cluesat.deduction.layout import Layout, View
from cluesat.kernels import switch
from cluesat.model.cards import YES_OR_NO, Cards, Deck, Table
from cluesat.model.events import Event, Suggestion
from cluesat.model.play import answering_order

LARGEST_DENSE_TALLY = 2**21
MOST_KINDS_UNCOUNTED = 1024
"""With more possible answers than this, only those that occur are given a number."""
MOST_PATTERNS = 1000
PAIRS_AT_ONCE = 2**16
"""So many pairs of a suggestion and a deal stay in the processor's cache."""


# The suggestions to score


MOST_SUGGESTIONS = 10_000
"""No deck of three categories has more. Of longer questions, which cost more to score, fewer are tried."""


@lru_cache(maxsize=64)
def all_suggestions(table: Table, room: str | None = None) -> Indices:
    """Return a row of card numbers for each suggestion, or for each that names this room."""
    return _suggestions_from(_choices(table, table.deck.cards, room))


class _CardsToChoose(NamedTuple):
    """A part of a question, which names `size` different cards from among these."""

    cards: list[int]
    size: int


def _choices(table: Table, cards: Sequence[str], room: str | None) -> list[_CardsToChoose]:
    """Return the choices that make up a question about some of these cards."""
    deck = table.deck
    if table.questions:
        others = _CardsToChoose([deck.index[card] for card in cards if card != room], table.questions - bool(room))
        return [others, _CardsToChoose([deck.index[room]], 1)] if room else [others]
    named = (
        [room] if room in category else [card for card in category if card in cards] for category in deck.categories
    )
    return [_CardsToChoose([deck.index[card] for card in some if card], 1) for some in named]


def _suggestions_from(choices: Sequence[_CardsToChoose]) -> Indices:
    ways = product(*(combinations(*choice) for choice in choices))
    return np.sort([sum(way, ()) for way in ways], axis=1)


def most_suggestions(table: Table) -> int:
    """Return how many suggestions are scored at most. Each of many holders may have several cards to show."""
    size = max(3, table.question_size)
    cost = (size / 3) ** (3 if table.answering == "everyone" else 1)
    return int(MOST_SUGGESTIONS / cost)


def suggestions_to_try(view: View, asker: str, random: Random, room: str | None = None) -> Indices | None:
    """Return None if every suggestion can be scored, and otherwise as many as can be.

    Those name no card that an opponent is known to hold. If there are still too many, they are drawn at random.
    """
    table = view.layout.table
    most = most_suggestions(table)
    if _count_of(_choices(table, table.deck.cards, room)) <= most:
        return None
    held = view.layout.cards_in(view.yes & sum(map(view.column, table.after(asker))))
    telling = table.deck.names(view.layout.cards & ~held)
    choices = _choices(table, telling if len(telling) > table.question_size else table.deck.cards, room)
    if _count_of(choices) <= most:
        return _suggestions_from(choices)
    generator = np.random.default_rng(random.getrandbits(64))
    drawn = [generator.permuted(np.tile(cards, (most, 1)), axis=1)[:, :size] for cards, size in choices]
    return np.unique(np.sort(np.concatenate(drawn, axis=1), axis=1), axis=0)


def in_any_room(listing: Callable[[str | None], Indices], rooms: Sequence[str]) -> Indices:
    """Join the suggestions that `listing` gives for each of some rooms. With no rooms, they may name any."""
    lists = [listing(room) for room in rooms] or [listing(None)]
    return lists[0] if len(lists) == 1 else np.unique(np.concatenate(lists), axis=0)


def _count_of(choices: Sequence[_CardsToChoose]) -> int:
    return prod(comb(len(cards), size) for cards, size in choices)


def among(suggestions: Indices, questions: Iterable[Cards], deck: Deck) -> NDArray[np.bool_]:
    """Tell which of the suggestions are among these questions."""
    found = np.zeros(len(suggestions), bool)
    for cards in set(questions):
        found |= (suggestions == [deck.index[card] for card in cards]).all(axis=1)
    return found


def cards_named(numbers: Iterable[int], deck: Deck) -> Cards:
    """Return the names of the cards in one row of suggestions."""
    return tuple(deck.cards[number] for number in numbers)


def best_by_room(gains: Floats, deck: Deck) -> dict[str, float]:
    """Return the highest gain in each room, given a gain for each of `all_suggestions`."""
    best = gains.reshape(-1, len(deck.rooms)).max(axis=0)
    return dict(zip(deck.rooms, best.tolist(), strict=True))


def times_named(table: Table, me: str | None, events: Iterable[Event]) -> Floats:
    """Count, for each place and card, how often that opponent has named the card."""
    width = len(table.deck.cards)
    questions = [event for event in events if isinstance(event, Suggestion) and event.by != me]
    cells = [table.index[event.by] * width + table.deck.index[card] for event in questions for card in event.caught]
    times = np.bincount(np.array(cells, np.intp), minlength=len(table.places) * width)
    return times.reshape(-1, width).astype(float)


def asking_weights(deals: Deals, table: Table, me: str | None, events: Iterable[Event], weight: float) -> Floats:
    """Weigh the deals. Each time that an opponent named a card of their own makes a deal `weight` times as likely."""
    times = times_named(table, me, events)[deals, np.arange(deals.shape[1])].sum(axis=1)
    weights: Floats = weight ** (times - times.min())
    weights /= weights.sum()
    return weights


# The answers that a suggestion may get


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


def answering_ranks(deals: Deals, table: Table, asker: str, gone: Collection[str] = ()) -> Deals:
    """Count, for each card and deal, the players between the asker and its holder.

    A card that nobody could show gets the number of opponents.
    """
    order = table.after(asker)
    rank_of = {player: rank for rank, player in enumerate(order) if player not in gone}
    ranks = np.array([rank_of.get(place, len(order)) for place in table.places], np.int8)
    return np.ascontiguousarray(ranks[deals].T)


def replies(deals: Deals, table: Table, asker: str, suggestions: Indices, gone: Collection[str] = ()) -> Replies:
    """List every answer that each suggestion could get in each deal."""
    ranks = answering_ranks(deals, table, asker, gone)[suggestions.T].reshape(suggestions.shape[1], -1)
    answer = {"first": _first_shows, "everyone": _everyone_shows, YES_OR_NO: _yes_or_no}[table.answering]
    pair, seen, chance, kinds = answer(ranks, len(table.players) - 1)
    suggestion = pair // len(deals)
    return Replies(suggestion, pair - suggestion * len(deals), seen, chance, kinds)


# Each of these takes the ranks of the named cards' holders, with a column for each pair of a suggestion and a deal.
# It returns the pair, the answer and the chance of each entry, and the number of different answers.
_Entries = tuple[Indices, Indices, Floats, int]


def _first_shows(ranks: Deals, opponents: int) -> _Entries:
    size, pairs = ranks.shape
    first = ranks.min(axis=0)
    can_show = ranks == first
    can_show[1:] &= first < opponents
    seen = size * first + np.arange(size, dtype=np.int8)[:, None]
    entries = np.flatnonzero(can_show)
    pair = entries - entries // pairs * pairs  # Quicker than %.
    return pair, seen.take(entries), 1 / can_show.sum(axis=0, dtype=np.int8).take(pair), size * opponents + 1


def _everyone_shows(ranks: Deals, opponents: int) -> _Entries:
    """Let each opponent in turn show a card. An answer has a digit for each, which is 0 for a pass."""
    size, pairs = ranks.shape
    pair = np.arange(pairs)
    seen = np.zeros(pairs, np.intp)
    chance = np.ones(pairs)
    for rank in range(opponents):
        holds = ranks == rank
        held = holds.sum(axis=0, dtype=np.int8)
        digit, entry = np.nonzero(np.concatenate([[held == 0], holds]).take(pair, axis=1))
        pair = pair.take(entry)
        seen = seen.take(entry) * (size + 1) + digit
        chance = chance.take(entry) / np.maximum(held, 1).take(pair)
    kinds = (size + 1) ** opponents
    if kinds > MOST_KINDS_UNCOUNTED:
        met, seen = np.unique(seen, return_inverse=True)
        kinds = len(met)
    return pair, seen, chance, kinds


def _yes_or_no(ranks: Deals, opponents: int) -> _Entries:
    """An answer has a bit for each opponent, which is set for a yes."""
    says_yes = np.bitwise_or.reduce(1 << ranks.astype(np.int16), axis=0) & ((1 << opponents) - 1)
    return np.arange(len(says_yes)), says_yes, np.ones(len(says_yes)), 1 << opponents


class WeightedReplies(NamedTuple):
    """Replies weighted by their deals."""

    replies: Replies
    chance: Floats
    answer_chance: Floats
    """For each entry, the whole chance of its answer to its suggestion."""
    joint_chance: Floats
    """The chance of that answer together with the entry's envelope."""

    def mean(self, values: Floats) -> Floats:
        """Return, for each suggestion, the mean of a figure that is given for each entry."""
        return np.asarray(np.bincount(self.replies.suggestion, self.chance * values), float)

    def bits_left(self) -> Floats:
        """Return, for each suggestion, the mean entropy of the envelope after its answer."""
        return np.maximum(self.mean(np.log2(self.answer_chance / self.joint_chance)), 0.0)


def outcomes(
    deals: Deals, weights: Floats, layout: Layout, asker: str, suggestions: Indices, gone: Collection[str] = ()
) -> WeightedReplies:
    """Return what each suggestion can lead to. The weights must add up to 1."""
    found = replies(deals, layout.table, asker, suggestions, gone)
    envelopes = envelope_numbers(deals, layout)
    count = int(envelopes.max()) + 1
    chance = found.chance * np.maximum(weights, 1e-300).take(found.deal)
    answers = found.suggestion * found.kinds + found.seen
    if len(suggestions) * found.kinds > LARGEST_DENSE_TALLY:
        answers = np.unique(answers, return_inverse=True)[1]
    pairs = answers * count + envelopes.take(found.deal)
    if len(suggestions) * found.kinds * count > LARGEST_DENSE_TALLY:
        pairs = np.unique(pairs, return_inverse=True)[1]
    return WeightedReplies(found, chance, _totals(answers, chance), _totals(pairs, chance))


def outcomes_in_parts(
    deals: Deals, weights: Floats, layout: Layout, asker: str, suggestions: Indices, gone: Collection[str] = ()
) -> Iterator[WeightedReplies]:
    """Yield the `outcomes` of a few suggestions at a time, in their order."""
    for some in np.array_split(suggestions, min(len(suggestions), 1 + len(suggestions) * len(deals) // PAIRS_AT_ONCE)):
        yield outcomes(deals, weights, layout, asker, some, gone)


def _totals(groups: Indices, chance: Floats) -> Floats:
    """Return, for each entry, the sum over its group."""
    return np.asarray(np.bincount(groups, chance), float).take(groups)


# The doubt that each suggestion leaves. It takes less work to find than all of its `outcomes`


class _Answers(NamedTuple):
    """What the asker may see. A pattern is the ranks of the named cards' holders, as the digits of one number."""

    ways: Indices
    """For each pattern, how many answers it allows."""
    numbers: Indices
    """By way and pattern, the answer, from 0 to `kinds - 1`."""
    kinds: int


class _Unlike(NamedTuple):
    """Cards of a category that have the same holder in every deal score alike, so one stands for them all."""

    cards: list[int]
    counts: tuple[int, ...]
    """How many of them each category has."""
    stand_ins: list[list[int]]
    """For each card of each category, which of that category's stands for it."""


def doubt_left(
    deals: Deals, weights: Floats, layout: Layout, asker: str, some: Indices | None = None, gone: Collection[str] = ()
) -> Floats:
    """Return the mean entropy of the envelope after the answer, for `some` suggestions or for `all_suggestions`."""
    scores = _by_patterns(deals, weights, layout, asker) if some is None and not gone else None
    if scores is not None:
        return scores
    suggestions = all_suggestions(layout.table) if some is None else some
    parts = outcomes_in_parts(deals, weights, layout, asker, suggestions, gone)
    return np.concatenate([part.bits_left() for part in parts])


def _by_patterns(deals: Deals, weights: Floats, layout: Layout, asker: str) -> Floats | None:
    """Score every question of one card of each category, or return None if the tables for that would be too large."""
    table = layout.table
    seats = len(table.players)
    if table.questions or seats**table.question_size > MOST_PATTERNS:
        return None
    ranks = answering_ranks(deals, table, asker)
    chances = np.maximum(weights, 1e-300)
    envelopes = (deals == len(layout.shifts) - 1) @ _digit_values(table)
    if switch.are_on() and not table.house_rules:
        from cluesat.kernels.scores import bits_left

        scores = np.empty(table.question_count)
        bits_left(ranks, chances, envelopes, *answers_for_kernel(table), scores)
        return scores
    answers = _answers(table)
    unlike = _unlike_cards(ranks, table.deck)
    if prod(unlike.counts) * answers.kinds * len(deals) > LARGEST_DENSE_TALLY:
        return None
    patterns = _patterns(ranks.take(unlike.cards, axis=0), unlike.counts, seats)
    scores = _by_tallies(patterns, chances, envelopes, answers)
    scores = scores.reshape(unlike.counts)
    for category, stand_ins in enumerate(unlike.stand_ins):
        scores = scores.take(stand_ins, axis=category)
    return scores.ravel()


def _unlike_cards(ranks: Deals, deck: Deck) -> _Unlike:
    """Choose one card to stand for each group that has the same holders."""
    cards: list[int] = []
    counts = []
    stand_ins = []
    numbered_rows = enumerate(map(bytes, ranks))
    for category in deck.categories:
        rows = list(islice(numbered_rows, len(category)))
        card_with = {row: card for card, row in rows}
        place_of = {row: place for place, row in enumerate(card_with)}
        cards += card_with.values()
        counts.append(len(card_with))
        stand_ins.append([place_of[row] for _, row in rows])
    return _Unlike(cards, tuple(counts), stand_ins)


def _patterns(ranks: Deals, counts: tuple[int, ...], seats: int) -> Indices:
    """Return the pattern of the holders' ranks, indexed by suggestion and deal."""
    digits = ranks.astype(np.intp)
    patterns: Indices = digits[: counts[0]]
    for start, end in pairwise(accumulate(counts)):
        patterns = (patterns[:, None] * seats + digits[start:end]).reshape(-1, ranks.shape[1])
    return patterns


def _by_tallies(patterns: Indices, weights: Floats, envelopes: Indices, answers: _Answers) -> Floats:
    """Return each suggestion's score, as the entropy of the answer and the envelope together less that of the answer.

    A deal that is alone with its envelope adds a term that is known at once, so all such are tallied as one group.
    """
    suggestions = len(patterns)
    is_shared = np.bincount(envelopes) > 1
    groups = (is_shared.cumsum() * is_shared).take(envelopes)  # Group 0 has the deals that are alone.
    tallies = _tallies(patterns, weights, groups, answers)
    by_answer = np.ones(tallies.shape[1]) @ tallies
    answer_bits = (by_answer * np.log2(np.maximum(by_answer, 1e-300))).sum(axis=1)

    tallies[:, 0] = 0
    filled = np.flatnonzero(tallies > 0)
    joint = tallies.take(filled)
    shared_bits = np.bincount(filled // tallies[0].size, joint * np.log2(joint), suggestions)

    alone = np.flatnonzero(groups == 0)
    lone_weights = weights.take(alone)
    bits_of_choice = np.log2(answers.ways).take(patterns.take(alone, axis=1))
    alone_bits = (np.log2(lone_weights) - bits_of_choice) @ lone_weights
    return np.asarray(np.maximum(answer_bits - shared_bits - alone_bits, 0.0), float)


def _tallies(patterns: Indices, weights: Floats, groups: Indices, answers: _Answers) -> Floats:
    """Sum the weights by suggestion, group and answer. A deal's weight is shared among the answers that it allows."""
    suggestions = len(patterns)
    width = (int(groups.max()) + 1) * answers.kinds
    size = suggestions * width
    starts = np.arange(0, size, width)[:, None] + groups * answers.kinds
    shares = (1 / answers.ways).take(patterns)
    shares *= weights
    first_answers = starts + answers.numbers[0].take(patterns)
    tallies = np.asarray(np.bincount(first_answers.ravel(), shares.ravel(), size), float)

    several = np.flatnonzero((answers.ways > 1).take(patterns))
    its_ways = answers.ways.take(patterns.take(several))
    for way in range(1, len(answers.numbers)):
        has_it = several[its_ways > way]
        later_answers = starts.take(has_it) + answers.numbers[way].take(patterns.take(has_it))
        np.add.at(tallies, later_answers, shares.take(has_it))
    return tallies.reshape(suggestions, -1, answers.kinds)


@lru_cache(maxsize=16)
def _digit_values(table: Table) -> Indices:
    """Return a number for each card, such that the cards of each envelope have a different, small sum."""
    sizes = [len(cards) for cards in table.deck.categories]
    return np.concatenate([np.arange(size) * prod(sizes[at + 1 :]) for at, size in enumerate(sizes)])


@lru_cache(maxsize=16)
def _answers(table: Table) -> _Answers:
    """Work out the answers that each pattern allows, from a deal of only the named cards for each pattern."""
    asker = table.players[-1]  # So that a rank is a seat's number, and the last is that of a card which nobody shows.
    deals = np.array(list(product(range(len(table.players)), repeat=table.question_size)), np.int8)
    found = replies(deals, table, asker, np.arange(table.question_size)[None])
    kinds, seen = np.unique(found.seen, return_inverse=True)
    ways = np.zeros(len(deals), np.intp)
    numbers = np.zeros((np.bincount(found.deal).max(), len(deals)), np.intp)
    for pattern, answer in zip(found.deal.tolist(), seen.tolist(), strict=True):
        numbers[ways[pattern], pattern] = answer
        ways[pattern] += 1
    return _Answers(ways, numbers, len(kinds))


@lru_cache(maxsize=16)
def answers_for_kernel(table: Table) -> tuple[Indices, Indices, Indices, int]:
    """Return the arguments of `kernels.scores.bits_left` that depend on the table alone."""
    ways, numbers, count = _answers(table)
    answers, kind_of = np.unique(np.column_stack([ways, *numbers]), axis=0, return_inverse=True)
    sizes = np.array(list(map(len, table.deck.categories)))
    return sizes, kind_of.reshape([len(table.players)] * len(sizes)), answers, count


# Suggestions that are sure to add a mark


TEACHES_NOTHING = -99
OPEN_CARD, CANDIDATE = 1, 4


def promise(view: View, asker: str, suggestions: Indices, gone: Collection[str] = ()) -> Indices:
    """Rank suggestions by what they are sure to teach, to choose among those that a sample of deals leaves tied.

    The rank is 0 if an answer could teach nothing: a player is known to hold one of the cards, or none could hold
    any. Otherwise it is higher for each card that may still be the envelope's, and then for any open card.
    """
    table = view.layout.table
    others = sum(view.column(player) for player in answering_order(table, asker, gone))

    def worth(row: int) -> int:
        if row & others & view.yes:
            return TEACHES_NOTHING
        if not row & others & view.unknown:
            return 0
        return CANDIDATE if row & view.layout.envelope & view.unknown else OPEN_CARD

    worths = np.array([worth(row) for row in view.layout.rows.values()])
    ranks: Indices = np.maximum(worths[suggestions].sum(axis=1), 0)
    return ranks
