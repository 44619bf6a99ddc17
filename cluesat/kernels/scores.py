"""The doubt that each suggestion leaves: the compiled twin of `doubt_left` in `strategy/scores.py`."""

from math import log2

import numpy as np
from numpy.typing import NDArray

from cluesat.kernels.compiling import Floats, Numbers, inner, kernel


@kernel
def bits_left(
    ranks: NDArray[np.int8],
    weights: Floats,
    envelopes: Numbers,
    order: Numbers,
    suggestions: Numbers,
    seats: int,
    ways: Numbers,
    answers: Numbers,
    kinds: int,
) -> Floats:
    """`order` has the deals of each envelope together. The last three are by pattern, as the twin explains."""
    count = len(suggestions)
    in_all = np.zeros((count, kinds))
    in_envelope = np.zeros((count, kinds))
    joint_bits = np.zeros(count)
    patterns = np.zeros(count, np.int64)
    filled = np.zeros(kinds + 1)
    shares = np.zeros(4)
    terms = np.zeros(4)
    for at in range(len(order)):
        deal = order[at]
        is_first = at == 0 or envelopes[order[at - 1]] != envelopes[deal]
        is_last = at == len(order) - 1 or envelopes[order[at + 1]] != envelopes[deal]
        for number in range(1, 4):
            shares[number] = weights[deal] / number
            terms[number] = weights[deal] * log2(shares[number])
        for one in range(count):
            pair = ranks[suggestions[one, 0], deal] * seats + ranks[suggestions[one, 1], deal]
            patterns[one] = pair * seats + ranks[suggestions[one, 2], deal]
        if is_first and is_last:
            _tally(in_all, patterns, shares, ways, answers)
            for one in range(count):
                joint_bits[one] += terms[ways[patterns[one]]]
            continue
        _tally(in_envelope, patterns, shares, ways, answers)
        for one in range(count if is_last else 0):
            joint_bits[one] += _bits(in_envelope, one, filled)
            for answer in range(kinds):
                in_all[one, answer] += in_envelope[one, answer]
                in_envelope[one, answer] = 0
    scores = np.zeros(count)
    for one in range(count):
        scores[one] = max(0.0, _bits(in_all, one, filled) - joint_bits[one])
    return scores


@inner
def _tally(chances: Floats, patterns: Numbers, shares: Floats, ways: Numbers, answers: Numbers) -> None:
    """Add one deal to each suggestion's chances of the answers."""
    for one in range(len(patterns)):
        pattern = patterns[one]
        share = shares[ways[pattern]]
        chances[one, answers[0, pattern]] += share
        chances[one, answers[1, pattern]] += share if ways[pattern] > 1 else 0.0
        if ways[pattern] > 2:
            chances[one, answers[2, pattern]] += share


@inner
def _bits(chances: Floats, one: int, filled: Floats) -> float:
    """The entropy of one suggestion's chances, negated. Those above 0 are gathered first, which needs no branch."""
    count = 0
    for answer in range(chances.shape[1]):
        filled[count] = chances[one, answer]
        count += chances[one, answer] > 0
    bits = 0.0
    for at in range(count):
        bits += filled[at] * log2(filled[at])
    return bits
