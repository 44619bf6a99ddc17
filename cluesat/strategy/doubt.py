"""The doubt that each suggestion leaves, and nothing else about it. That takes less work than its `outcomes`.

The two sum in different orders, and so differ by about 1e-14. Where that could break a tie, use `outcomes`.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from cluesat.counting.deals import Deals, Floats, Indices
from cluesat.deduction.layout import Layout
from cluesat.kernels import switch
from cluesat.model.table import Table
from cluesat.strategy.scores import LARGEST_DENSE_TALLY, all_suggestions, answering_ranks, outcomes, replies


class _Answers(NamedTuple):
    """What the asker may see. A pattern is the ranks of the three cards' holders, as the digits of one number."""

    ways: Indices
    """For each pattern, how many answers it allows."""
    numbers: Indices
    """By way and pattern, the answer, from 0 to `kinds - 1`."""
    kinds: int


def doubt_left(deals: Deals, weights: Floats, layout: Layout, asker: str) -> Floats:
    """For each of `all_suggestions`, the mean entropy of the envelope after its answer."""
    table = layout.table
    suggestions = all_suggestions(table.deck)
    answers = _answers(table)
    ranks = answering_ranks(deals, table, asker)
    chances = np.maximum(weights, 1e-300)
    envelopes = (deals == len(layout.shifts) - 1) @ _digit_values(table)
    if switch.are_on():
        from cluesat.kernels.scores import bits_left

        order = envelopes.argsort(kind="stable")
        return bits_left(ranks, chances, envelopes, order, suggestions, len(table.players), *answers)
    if len(suggestions) * answers.kinds * len(deals) > LARGEST_DENSE_TALLY:
        return outcomes(deals, weights, layout, asker, suggestions).bits_left()
    return _by_tallies(_patterns(ranks, table), chances, envelopes, answers)


def _patterns(ranks: Deals, table: Table) -> Indices:
    """By suggestion and deal."""
    seats = len(table.players)
    first_weapon = len(table.deck.suspects)
    first_room = first_weapon + len(table.deck.weapons)
    digits = ranks.astype(np.intp)
    pairs = (digits[:first_weapon, None] * seats + digits[first_weapon:first_room]) * seats
    patterns: Indices = (pairs[:, :, None] + digits[first_room:]).reshape(-1, ranks.shape[1])
    return patterns


def _by_tallies(patterns: Indices, weights: Floats, envelopes: Indices, answers: _Answers) -> Floats:
    """The entropy of the answer and the envelope together, less that of the answer.

    A deal that is alone with its envelope adds a term that is known at once, so all such are tallied as one group.
    """
    suggestions, deals = patterns.shape
    sizes = np.bincount(envelopes)
    is_shared = sizes > 1
    groups = (is_shared.cumsum() * is_shared).take(envelopes)  # Group 0 has the deals that are alone.
    width = (int(groups.max()) + 1) * answers.kinds
    starts = np.arange(0, suggestions * width, width)[:, None] + groups * answers.kinds

    shares = (1 / answers.ways).take(patterns)
    shares *= weights
    tallies = np.asarray(
        np.bincount((starts + answers.numbers[0].take(patterns)).ravel(), shares.ravel(), suggestions * width), float
    )
    several = np.flatnonzero((answers.ways > 1).take(patterns))
    its_patterns = patterns.take(several)
    its_ways = answers.ways.take(its_patterns)
    for way in (1, 2):
        has_it = several[its_ways > way]
        np.add.at(tallies, starts.take(has_it) + answers.numbers[way].take(patterns.take(has_it)), shares.take(has_it))

    by_group = tallies.reshape(suggestions, -1, answers.kinds)
    by_answer = np.ones(by_group.shape[1]) @ by_group
    by_group[:, 0] = 0
    filled = np.flatnonzero(tallies > 0)
    joint = tallies.take(filled)
    shared_bits = np.bincount(filled // width, joint * np.log2(joint), suggestions)
    alone = np.where(groups == 0, weights, 0)
    alone_bits = alone @ np.log2(weights) - np.bincount(
        several // deals, alone.take(several % deals) * np.log2(its_ways), suggestions
    )
    answer_bits = (by_answer * np.log2(np.maximum(by_answer, 1e-300))).sum(axis=1)
    return np.asarray(np.maximum(answer_bits - shared_bits - alone_bits, 0.0), float)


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
