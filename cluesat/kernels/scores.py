"""The doubt that each question leaves: the twin of `doubt_left` in `strategy/scores.py`.

An answer tells as much about the envelope as it tells about the whole deal, less what it would tell about the deal
once the envelope was known. The first part is quick to find, and bounds the score. The second has a term for each
envelope that several deals share. So to find only the best questions, most terms of the others can be left out.
"""

from math import log2

import numpy as np
from numpy.typing import NDArray

from cluesat.kernels.compiling import Floats, Numbers, inner, inner_with_arrays, kernel

Ranks = NDArray[np.int8]

MARGIN = 1e-6
"""A score that is further than this above the best may be left unfinished."""


@kernel
def bits_left(
    ranks: Ranks,
    weights: Floats,
    envelopes: Numbers,
    category_sizes: Numbers,
    kind_of: Numbers,
    answers: Numbers,
    only_best: bool,
    scores: Floats,
) -> None:
    """Score every question. If `only_best` is set, a score that is not near the best is only a lower bound.

    `ranks` says, by card and deal, how many players would answer before the holder. The ranks of a question's three
    cards index `kind_of`, which gives a row of `answers`: the number of answers that such a deal allows, and then
    each of them. `envelopes` numbers each deal's envelope as the questions are numbered.
    """
    deals = len(weights)
    order = np.empty(deals, np.int64)
    shared = np.empty(deals + 1, np.int64)
    groups, doubt = _group_by_envelope(envelopes, weights, len(scores), order, shared)
    sorted_ranks = np.empty(ranks.shape, np.int8)
    sorted_weights = np.empty(deals)
    for at in range(deals):
        sorted_weights[at] = weights[order[at]]
        for card in range(len(ranks)):
            sorted_ranks[card, at] = ranks[card, order[at]]
    questions = np.empty((len(scores), 4), np.int64)
    _list_questions(sorted_ranks, category_sizes, questions)
    tallies = np.zeros((2, max(len(answers), answers.max() + 1)))
    touched = np.empty(tallies.shape[1] + 1, np.int64)
    sample = sorted_ranks, sorted_weights, kind_of, answers, tallies, touched

    best = 0
    for one in range(len(scores)):
        if questions[one, _STAND_IN] == one:
            scores[one] = doubt - _information(sample, questions[one], 0, deals)
            best = one if scores[one] < scores[best] else best
    enough = np.inf
    for turn in range(len(scores)):
        one = best if turn == 0 else turn - (turn <= best)  # The most hopeful question comes first.
        if questions[one, _STAND_IN] != one:
            scores[one] = scores[questions[one, _STAND_IN]]
            continue
        score = scores[one]
        for group in range(groups):
            if score > enough:
                break
            score += _information(sample, questions[one], shared[group], shared[group + 1])
        scores[one] = max(0.0, score)
        if only_best:
            enough = min(enough, score + MARGIN)


@inner_with_arrays
def _group_by_envelope(
    envelopes: Numbers, weights: Floats, most: int, order: Numbers, shared: Numbers
) -> tuple[int, float]:
    """Put the deals of each shared envelope together at the start of `order`, and note in `shared` where each begins.

    Return the number of those envelopes, and the entropy of the envelope.
    """
    counts = np.zeros(most, np.int64)
    chances = np.zeros(most)
    for deal in range(len(weights)):
        counts[envelopes[deal]] += 1
        chances[envelopes[deal]] += weights[deal]
    groups = shared[0] = 0
    alone = len(weights)
    doubt = 0.0
    for envelope in range(most):
        if counts[envelope] == 1:
            counts[envelope] = alone = alone - 1
        elif counts[envelope]:
            shared[groups + 1] = shared[groups] + counts[envelope]
            counts[envelope] = shared[groups]
            groups += 1
        else:
            continue
        doubt -= chances[envelope] * log2(chances[envelope])
    for deal in range(len(weights)):
        order[counts[envelopes[deal]]] = deal
        counts[envelopes[deal]] += 1
    return groups, doubt


_STAND_IN = 3


@inner_with_arrays
def _list_questions(ranks: Ranks, category_sizes: Numbers, questions: Numbers) -> None:
    """List each question's three cards, and the first question whose cards have the same holders in every deal."""
    suspects, weapons, rooms = category_sizes[0], category_sizes[1], category_sizes[2]
    alike = np.empty(len(ranks), np.int64)
    first = 0
    for category in range(3):
        for card in range(first, first + category_sizes[category]):
            other = first
            while not _are_equal(ranks[other], ranks[card]):
                other += 1
            alike[card] = other - first
        first += category_sizes[category]
    one = 0
    for suspect in range(suspects):
        for weapon in range(suspects, suspects + weapons):
            for room in range(suspects + weapons, len(ranks)):
                questions[one, 0], questions[one, 1], questions[one, 2] = suspect, weapon, room
                questions[one, _STAND_IN] = (alike[suspect] * weapons + alike[weapon]) * rooms + alike[room]
                one += 1


@inner
def _are_equal(these: Ranks, those: Ranks) -> bool:
    for at in range(len(these)):  # noqa: SIM110  numba has no `all` of a generator.
        if these[at] != those[at]:
            return False
    return True


_LOG_OF_WAYS = np.log2([1, 1, 2, 3])


@inner
def _information(
    sample: tuple[Ranks, Floats, Numbers, Numbers, Floats, Numbers], question: Numbers, first: int, end: int
) -> float:
    """Return the bits that a question's answer tells about which of some deals is true, times their weight."""
    ranks, weights, kind_of, answers, tallies, touched = sample
    by_kind, by_answer = tallies[0], tallies[1]
    suspect, weapon, room = ranks[question[0]], ranks[question[1]], ranks[question[2]]
    for deal in range(np.uint64(first), np.uint64(end)):
        kind = kind_of[np.uint8(suspect[deal]), np.uint8(weapon[deal]), np.uint8(room[deal])]
        by_kind[np.uint64(kind)] += weights[deal]
    is_short = end - first < len(answers)
    total = bits = 0.0
    seen = 0
    for at in range(first if is_short else 0, end if is_short else len(answers)):
        kind = kind_of[suspect[at], weapon[at], room[at]] if is_short else at
        weight = by_kind[kind]
        if weight:
            by_kind[kind] = 0
            ways = answers[kind, 0]
            total += weight
            bits -= weight * _LOG_OF_WAYS[ways]
            for way in range(1, ways + 1):
                answer = touched[seen] = answers[kind, way]
                seen += by_answer[answer] == 0
                by_answer[answer] += weight / ways
    for at in range(seen):
        bits -= by_answer[touched[at]] * log2(by_answer[touched[at]] / total)
        by_answer[touched[at]] = 0
    return bits
