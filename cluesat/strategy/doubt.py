"""The doubt that each suggestion leaves, and nothing else about it. That takes less work than its `outcomes`.

The two sum in different orders, and so differ by about 1e-14. Where that could break a tie, use `outcomes`.
"""

from functools import lru_cache
from itertools import islice, product
from math import prod
from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import Deals, Floats, Indices
from cluesat.deduction.layout import Layout
from cluesat.kernels import switch
from cluesat.model.deck import Deck
from cluesat.model.table import Table
from cluesat.strategy.scores import LARGEST_DENSE_TALLY, all_suggestions, answering_ranks, outcomes, replies


class _Answers(NamedTuple):
    """What the asker may see. A pattern is the ranks of the three cards' holders, as the digits of one number."""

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


def doubt_left(deals: Deals, weights: Floats, layout: Layout, asker: str) -> Floats:
    """For each of `all_suggestions`, the mean entropy of the envelope after its answer."""
    table = layout.table
    seats = len(table.players)
    answers = _answers(table)
    all_ranks = answering_ranks(deals, table, asker)
    unlike = _unlike_cards(all_ranks, table.deck)
    ranks = all_ranks.take(unlike.cards, axis=0)
    chances = np.maximum(weights, 1e-300)
    envelopes = (deals == len(layout.shifts) - 1) @ _digit_values(table)
    if switch.are_on():
        from cluesat.kernels.scores import bits_left

        order = envelopes.argsort(kind="stable")
        scores = bits_left(ranks, chances, envelopes, order, _trios(unlike.counts), seats, *answers)
    elif prod(unlike.counts) * answers.kinds * len(deals) <= LARGEST_DENSE_TALLY:
        scores = _by_tallies(_patterns(ranks, unlike.counts, seats), chances, envelopes, answers)
    else:
        return outcomes(deals, weights, layout, asker, all_suggestions(table.deck)).bits_left()
    scores = scores.reshape(unlike.counts)
    for category, stand_ins in enumerate(unlike.stand_ins):
        scores = scores.take(stand_ins, axis=category)
    return scores.ravel()


def _unlike_cards(ranks: Deals, deck: Deck) -> _Unlike:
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


@lru_cache(maxsize=512)
def _trios(counts: tuple[int, ...]) -> Indices:
    """Every suggestion in a deck that has so many cards of each category."""
    suspects, weapons, _ = counts
    firsts = [0, suspects, suspects + weapons]
    return np.ascontiguousarray(np.indices(counts).reshape(3, -1).T + firsts)


def _patterns(ranks: Deals, counts: tuple[int, ...], seats: int) -> Indices:
    """By suggestion and deal."""
    first_weapon = counts[0]
    first_room = first_weapon + counts[1]
    digits = ranks.astype(np.intp)
    pairs = (digits[:first_weapon, None] * seats + digits[first_weapon:first_room]) * seats
    patterns: Indices = (pairs[:, :, None] + digits[first_room:]).reshape(-1, ranks.shape[1])
    return patterns


def _by_tallies(patterns: Indices, weights: Floats, envelopes: Indices, answers: _Answers) -> Floats:
    """The entropy of the answer and the envelope together, less that of the answer.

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
    """By suggestion, group and answer. A deal's weight is shared among the answers that it allows."""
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
    for way in (1, 2):
        has_it = several[its_ways > way]
        later_answers = starts.take(has_it) + answers.numbers[way].take(patterns.take(has_it))
        np.add.at(tallies, later_answers, shares.take(has_it))
    return tallies.reshape(suggestions, -1, answers.kinds)


@lru_cache(maxsize=16)
def _digit_values(table: Table) -> Indices:
    """For each card, a number. Those of an envelope's three add up to a small one that no other envelope has."""
    suspects, weapons, rooms = map(len, table.deck.categories)
    return np.concatenate([np.arange(suspects) * weapons * rooms, np.arange(weapons) * rooms, np.arange(rooms)])


@lru_cache(maxsize=16)
def _answers(table: Table) -> _Answers:
    """From the replies in deals of three cards, one for each pattern."""
    asker = table.players[-1]  # So that a rank is a seat's number, and the last is that of a card which nobody shows.
    deals = np.array(list(product(range(len(table.players)), repeat=3)), np.int8)
    found = replies(deals, table, asker, np.array([[0, 1, 2]]))
    kinds, seen = np.unique(found.seen, return_inverse=True)
    ways = np.zeros(len(deals), np.intp)
    numbers = np.zeros((3, len(deals)), np.intp)
    for pattern, answer in zip(found.deal.tolist(), seen.tolist(), strict=True):
        numbers[ways[pattern], pattern] = answer
        ways[pattern] += 1
    return _Answers(ways, numbers, len(kinds))
