"""The Mersenne Twister as Python seeds it, and a choice as `model/stream.py` makes it.

Seeding a generator takes over a thousand steps, which is more work than a game's choices. So the generators of several
deals are seeded side by side, each in a lane of the processor's vector instructions.
"""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from cluesat.kernels.compiling import Record, inner, leading_zeros, nth, record, size
from cluesat.model.limits import MAX_PLAYERS

WORDS = 624
MIDDLE = 397
LANES = 32

GENERATORS = record(
    seeded=("u4", MAX_PLAYERS + 1, WORDS, LANES),  # This is only read, so all the games of a deal share it.
    lane="i8",  # The lane of the game that is being played.
    drawn=("i8", MAX_PLAYERS + 1),  # How many words each generator has given in that game.
    latest=("u4", MAX_PLAYERS + 1, WORDS),  # A ring of the last words of each.
)
"""A generator for each seat, and after those one for the deal."""

_UNSEEDED = np.array(
    [*accumulate(range(1, WORDS), lambda word, at: (1812433253 * (word ^ word >> 30) + at) % 2**32, initial=19650218)],
    np.uint32,
)


@inner
def seed(generators: Record, stream: int, keys: NDArray[np.uint32], length: int, first_deal: int) -> None:
    """Seed one generator of as many deals as there are lanes. `keys` has a column of `length` words for each deal."""
    state = generators.seeded[stream]
    lanes = min(LANES, keys.shape[1] - first_deal)
    for row in range(WORDS):
        for lane in range(LANES):
            state[row, lane] = _UNSEEDED[row]
    before = state[0]
    at = 0
    for step in range(2 * WORDS - 1):
        row = step % (WORDS - 1) + 1
        words = state[row]
        if step < WORDS:
            key = keys[at, first_deal:]
            for lane in range(lanes):
                words[lane] = (words[lane] ^ ((before[lane] ^ (before[lane] >> 30)) * 1664525)) + key[lane] + at
            at = at + 1 if at + 1 < length else 0
        else:
            for lane in range(lanes):
                words[lane] = (words[lane] ^ ((before[lane] ^ (before[lane] >> 30)) * 1566083941)) - row
        before = words
    for lane in range(LANES):
        state[0, lane] = 0x80000000


@inner
def _word(generators: Record, stream: int, number: int) -> int:
    if number < WORDS:
        return np.int64(generators.seeded[stream, number, generators.lane])  # type: ignore[return-value]
    return np.int64(generators.latest[stream, number % WORDS])  # type: ignore[return-value]


@inner
def _next_word(generators: Record, stream: int) -> int:
    """Return 32 bits. Each word follows from three earlier ones, so only those that are drawn are made."""
    number = generators.drawn[stream]
    generators.drawn[stream] += 1
    joined = (_word(generators, stream, number) & 0x80000000) | (_word(generators, stream, number + 1) & 0x7FFFFFFF)
    word = _word(generators, stream, number + MIDDLE) ^ (joined >> 1) ^ (0x9908B0DF & -(joined & 1))
    generators.latest[stream, number % WORDS] = word
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


@inner
def below(generators: Record, stream: int, bound: int) -> int:
    """Return a number below `bound`. One of more than 32 bits takes its lower half first."""
    bits = 64 - leading_zeros(bound)
    while True:
        number = _next_word(generators, stream)
        if bits > 32:
            number |= _next_word(generators, stream) >> (64 - bits) << 32
        else:
            number >>= 32 - bits
        if number < bound:
            return number


@inner
def choice(generators: Record, stream: int, cards: int) -> int:
    return nth(cards, below(generators, stream, size(cards)))
