"""The doubt that each question leaves: the twin of `doubt_left` in `strategy/scores.py`.

The doubt is the entropy of the answer and the envelope together, less that of the answer. The deals are taken envelope
by envelope. Each tally has a column for each question, so that it is summed with vector instructions.
"""

from math import log, log2, sqrt

import numpy as np
from numpy.typing import NDArray

from cluesat.kernels.compiling import Floats, Numbers, inner, kernel

Ranks = NDArray[np.int8]


@kernel
def bits_left(
    ranks: Ranks,
    weights: Floats,
    envelopes: Numbers,
    category_sizes: Numbers,
    kind_of: Numbers,
    answers: Numbers,
    answer_count: int,
    scores: Floats,
) -> None:
    """Write the score of every question.

    `ranks` says, by card and deal, how many players would answer before the holder. The ranks of a question's three
    cards index `kind_of`, which gives a row of `answers`. That has the number of answers that such a deal allows, and
    then each of them. `envelopes` numbers each deal's envelope as the questions are numbered.
    """
    unlike = np.empty(len(ranks), np.int64)
    stand_ins = np.empty(len(ranks), np.int64)
    suspects, weapons, rooms = _unlike_cards(ranks, category_sizes, unlike, stand_ins)
    questions = suspects * weapons * rooms
    by_kind = np.zeros((len(answers), questions))
    in_all, in_envelope = np.zeros((answer_count, questions)), np.zeros((answer_count, questions))
    joint_bits = np.zeros(questions)
    its_ranks = np.empty(len(ranks), np.int64)

    # The deals of each shared envelope form a linked list. The last list has the deals that are alone with theirs.
    counts, first_deals = np.zeros(len(scores), np.int64), np.zeros(len(scores) + 1, np.int64)
    next_deals = np.empty(len(weights), np.int64)
    for deal in range(len(weights)):
        counts[envelopes[deal]] += 1
    lone_bits = 0.0
    for deal in range(len(weights)):
        group = envelopes[deal]
        if counts[group] == 1:
            group = len(scores)
            lone_bits += weights[deal] * log2(weights[deal])
        next_deals[deal] = first_deals[group] - 1
        first_deals[group] = deal + 1

    for group in range(len(first_deals)):
        deal = first_deals[group] - 1
        if deal < 0:
            continue
        while deal >= 0:
            for at in range(suspects + weapons + rooms):
                its_ranks[at] = ranks[unlike[at], deal]
            _add_deal(its_ranks, suspects, weapons, rooms, kind_of, weights[deal], by_kind)
            deal = next_deals[deal]
        if group < len(scores):
            _share_among_answers(by_kind, answers, in_envelope)
            _empty_into(in_envelope, in_all, joint_bits)
        else:
            for kind in range(len(answers)):
                bits_of_choice = log2(answers[kind, 0])
                for question in range(questions):
                    joint_bits[question] -= by_kind[kind, question] * bits_of_choice
            _share_among_answers(by_kind, answers, in_all)
    answer_bits = np.zeros(questions)
    _empty_into(in_all, in_envelope, answer_bits)

    one = 0
    first_weapon, first_room = category_sizes[0], category_sizes[0] + category_sizes[1]
    for suspect in range(first_weapon):
        for weapon in range(first_weapon, first_room):
            for room in range(first_room, len(ranks)):
                at = (stand_ins[suspect] * weapons + stand_ins[weapon]) * rooms + stand_ins[room]
                scores[one] = max(0.0, answer_bits[at] - joint_bits[at] - lone_bits)
                one += 1


@inner
def _unlike_cards(ranks: Ranks, category_sizes: Numbers, unlike: Numbers, stand_ins: Numbers) -> tuple[int, int, int]:
    """List a card for each group of a category that has the same holders in every deal, and count them by category.

    `stand_ins` says for each card which of its category's stands for it.
    """
    count = suspects = weapons = card = 0
    for category in range(3):
        first = count
        for _ in range(category_sizes[category]):
            unlike[count] = card
            at, deal = first, 0
            while deal < ranks.shape[1]:
                at, deal = (at, deal + 1) if ranks[unlike[at], deal] == ranks[card, deal] else (at + 1, 0)
            stand_ins[card] = at - first
            count += at == count
            card += 1
        suspects, weapons = (count, 0) if category == 0 else (suspects, weapons or count - first)
    return suspects, weapons, count - suspects - weapons


@inner
def _add_deal(
    ranks: Numbers, suspects: int, weapons: int, rooms: int, kind_of: Numbers, weight: float, by_kind: Floats
) -> None:
    """Add a deal's weight to its kind for each question. Unsigned indices are quicker, as none counts from the end."""
    room_ranks = ranks[suspects + weapons :]
    question = np.uint64(0)
    for suspect in range(suspects):
        for weapon in range(suspects, suspects + weapons):
            kinds = kind_of[np.uint64(ranks[suspect]), np.uint64(ranks[weapon])]
            for room in range(rooms):
                by_kind[np.uint64(kinds[np.uint64(room_ranks[room])]), question] += weight
                question += np.uint64(1)


@inner
def _share_among_answers(by_kind: Floats, answers: Numbers, tally: Floats) -> None:
    """Move the weight of each kind to the answers that it allows, in equal shares."""
    for kind in range(len(answers)):
        weights, share = by_kind[kind], 1 / answers[kind, 0]
        for way in range(answers[kind, 0]):
            chances = tally[answers[kind, 1 + way]]
            for question in range(len(weights)):
                chances[question] += weights[question] * share
        for question in range(len(weights)):
            weights[question] = 0.0


@inner
def _empty_into(tally: Floats, other: Floats, bits: Floats) -> None:
    """Move the chances of one tally to another, and take each question's entropy from its `bits`."""
    for answer in range(len(tally)):
        chances, others = tally[answer], other[answer]
        for question in range(len(bits)):
            chance = chances[question]
            chances[question] = 0.0
            others[question] += chance
            bits[question] += chance * _log2(chance)


_ONE, _ROOT_OF_A_HALF, _TWO_TO_THE_52 = np.array([1, sqrt(0.5), 2**52]).view(np.uint64)
_SERIES = tuple(2 / log(2) / power for power in range(1, 16, 2))


@inner
def _log2(number: float) -> float:
    """Return the logarithm to 13 places, or something finite for 0. Unlike `math.log2`, a loop of it is vectorised.

    It splits the number's bits into an exponent and a factor near 1, whose logarithm is the series of atanh.
    """
    bits = np.float64(number).view(np.uint64) + (_ONE - _ROOT_OF_A_HALF)
    exponent = np.uint64(bits >> np.uint64(52) | _TWO_TO_THE_52).view(np.float64) - (2**52 + 1023)
    factor = np.uint64((bits & np.uint64(2**52 - 1)) + _ROOT_OF_A_HALF).view(np.float64)
    ratio = (factor - 1) / (factor + 1)
    square = ratio * ratio
    fourth = square * square
    low = _SERIES[0] + _SERIES[1] * square + (_SERIES[2] + _SERIES[3] * square) * fourth
    high = _SERIES[4] + _SERIES[5] * square + (_SERIES[6] + _SERIES[7] * square) * fourth
    return exponent + ratio * (low + high * (fourth * fourth))
