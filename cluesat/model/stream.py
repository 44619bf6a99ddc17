"""Seeded random numbers that do not depend on the version of Python."""

from collections.abc import MutableSequence, Sequence
from hashlib import sha512
from itertools import islice, repeat
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")


def key_of(seed: str) -> bytes:
    """Return the number that seeds the Mersenne Twister, with its highest byte first."""
    raw = seed.encode(errors="surrogatepass")
    return raw + sha512(raw).digest()


class Stream(Random):
    """Python promises to keep the Mersenne Twister's bits, but not how they become a choice, a shuffle or a roll.

    Saved practice games and published seeds rest on those, so they are written out here. Each gives what Python
    3.11's does, and must never change.
    """

    def __init__(self, seed: str = "") -> None:
        super().__init__(int.from_bytes(key_of(seed), "big"))

    def below(self, bound: int) -> int:
        """Return a number below `bound`, by drawing as many bits as it has until they make a smaller number."""
        if bound < 1:
            raise ValueError("there is nothing to choose from")
        bits = bound.bit_length()
        number = self.getrandbits(bits)
        while number >= bound:
            number = self.getrandbits(bits)
        return number

    def choice(self, seq: Any) -> Any:
        count = len(seq)
        if not count:
            raise IndexError("there is nothing to choose from")
        bits = count.bit_length()
        while (at := self.getrandbits(bits)) >= count:  # This inlines `below`, since a game is mostly choices.
            pass
        return seq[at]

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        numbers = range(0, start, step) if stop is None else range(start, stop, step)
        count = -((numbers.start - numbers.stop) // numbers.step)  # `len` stops at the size of a machine's word.
        return numbers[self.below(count)]

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for last in range(len(x) - 1, 0, -1):
            other = self.below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Sequence[T], k: int, *, counts: Any = None) -> list[T]:
        if counts is not None or not isinstance(population, Sequence) or not 0 <= k <= len(population):
            return super().sample(population, k, counts=counts)
        if len(population) > _largest_pool(k):
            chosen: dict[int, T] = {}
            while len(chosen) < k:
                at = self.below(len(population))
                chosen[at] = population[at]
            return list(chosen.values())
        pool = list(population)
        picks = []
        for _ in range(k):
            at = self.below(len(pool))
            picks.append(pool[at])
            pool[at] = pool[-1]
            pool.pop()
        return picks


def many_below(bound: int, count: int, random: Random) -> list[int]:
    """Return what `count` calls of `Stream.below` would."""
    return list(islice(filter(bound.__gt__, map(random.getrandbits, repeat(bound.bit_length()))), count))


def _largest_pool(picks: int) -> int:
    """Return the largest population to copy. From a larger one it is cheaper to draw again after a repeat."""
    if picks <= 5:
        return 21
    table = 1
    while table < 3 * picks:
        table *= 4
    return 21 + table
