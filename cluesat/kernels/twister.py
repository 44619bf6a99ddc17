"""The Mersenne Twister as Python seeds it, and a choice as `model/stream.py` makes it."""

from typing import NamedTuple

import numpy as np

from cluesat.kernels.compiling import Numbers, Words, inner, kernel, nth, size

WORDS = 624
MIDDLE = 397


@kernel
def seeded(keys: Words, lengths: Numbers) -> Words:
    """A column of state for each row of keys, which has its lowest word first. Columns are mixed side by side."""
    columns = len(keys)
    state = np.empty((WORDS, columns), np.uint32)
    word = np.uint32(19650218)
    for row in range(WORDS):
        for column in range(columns):
            state[row, column] = word
        word = np.uint32(1812433253 * (word ^ (word >> 30)) + row + 1)

    places = np.zeros(columns, np.int64)
    for step in range(WORDS):
        row = _row_to_mix(state, step)
        for column in range(columns):
            before = state[row - 1, column]
            at = places[column]
            state[row, column] = (state[row, column] ^ ((before ^ (before >> 30)) * 1664525)) + keys[column, at] + at
            places[column] = at + 1 if at + 1 < lengths[column] else 0
    for step in range(WORDS, 2 * WORDS - 1):
        row = _row_to_mix(state, step)
        for column in range(columns):
            before = state[row - 1, column]
            state[row, column] = (state[row, column] ^ ((before ^ (before >> 30)) * 1566083941)) - row
    for column in range(columns):
        state[0, column] = 0x80000000
    return state


@inner
def _row_to_mix(state: Words, step: int) -> int:
    """The mixing goes round all rows but the first, which takes the last one's value at each new lap."""
    row = step % (WORDS - 1) + 1
    if row == 1 and step:
        for column in range(state.shape[1]):
            state[0, column] = state[WORDS - 1, column]
    return row


class Streams(NamedTuple):
    """The generators of one game. Their seeded state is only read, so all the games of a deal share it."""

    seeded: Words
    first_column: int
    drawn: Numbers
    """How many words each has given."""
    latest: Words
    """A ring of the last words of each."""


@inner
def _word(streams: Streams, stream: int, number: int) -> int:
    if number < WORDS:
        return np.int64(streams.seeded[number, streams.first_column + stream])  # type: ignore[return-value]
    return np.int64(streams.latest[stream, number % WORDS])  # type: ignore[return-value]


@inner
def _next_bits(streams: Streams, stream: int) -> int:
    """32 of them. Each word follows from three earlier ones, so only those that are drawn are made."""
    number = streams.drawn[stream]
    streams.drawn[stream] += 1
    joined = (_word(streams, stream, number) & 0x80000000) | (_word(streams, stream, number + 1) & 0x7FFFFFFF)
    word = _word(streams, stream, number + MIDDLE) ^ (joined >> 1) ^ (0x9908B0DF if joined & 1 else 0)
    streams.latest[stream, number % WORDS] = word
    word ^= word >> 11
    word ^= (word << 7) & 0x9D2C5680
    word ^= (word << 15) & 0xEFC60000
    return word ^ (word >> 18)


@inner
def below(streams: Streams, stream: int, bound: int) -> int:
    spare_bits = 32
    while bound >> (32 - spare_bits):
        spare_bits -= 1
    while True:
        number = _next_bits(streams, stream) >> spare_bits
        if number < bound:
            return number


@inner
def choice(streams: Streams, stream: int, cards: int) -> int:
    return nth(cards, below(streams, stream, size(cards)))
