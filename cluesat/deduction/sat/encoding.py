"""A game as CNF with cardinality constraints. The variable of a cell is its bit position plus one."""

import struct
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, compress
from typing import NamedTuple

from pysat.card import CardEnc, EncType
from pysat.formula import IDPool

from cluesat.deduction.facts import Facts
from cluesat.deduction.layout import Layout
from cluesat.model.limits import MAX_CARDS, MAX_PILES, MAX_PLAYERS

_DIGIT_VALUES = bytes.maketrans(b"01", bytes([0, 1]))
_SIGN_DIGITS = b"1" * 128 + b"0" * 128
_VARIABLES = list(range(1, MAX_CARDS * (MAX_PLAYERS + MAX_PILES + 1) + 1))


class Cardinality(NamedTuple):
    """Between `least` and `most` of these cells are held."""

    cells: int
    least: int
    most: int


def variables(cells: int) -> list[int]:
    return list(compress(_VARIABLES, bin(cells).encode()[:1:-1].translate(_DIGIT_VALUES)))


def negated(cells: int) -> list[int]:
    return [-variable for variable in variables(cells)]


def true_cells(model: list[int]) -> int:
    """The cells that a model holds. Reading the sign bytes in bulk is several times as fast as a loop."""
    signs = _short_numbers(len(model)).pack(*model)[::-2]
    return int(signs.translate(_SIGN_DIGITS), 2)


@lru_cache(maxsize=64)
def _short_numbers(count: int) -> struct.Struct:
    return struct.Struct(f"<{count}h")


def cardinalities(layout: Layout) -> list[Cardinality]:
    """One place a card, the size of each hand, and one card of each category in the envelope."""
    rows = [Cardinality(layout.spread << card, 1, 1) for card in range(layout.width)]
    return rows + [Cardinality(hand.cells, hand.least, hand.most) for hand in layout.holders]


def at_most_pair(cardinality: Cardinality) -> list[tuple[list[int], int]]:
    """As (literals, most): at least k of n cells is at most n - k of their negations."""
    cells, least, most = cardinality
    both = [(variables(cells), most), (negated(cells), cells.bit_count() - least)]
    return [(literals, most) for literals, most in both if most < len(literals)]


@lru_cache(maxsize=64)
def at_most_constraints(layout: Layout) -> list[tuple[list[int], int]]:
    return list(chain.from_iterable(map(at_most_pair, cardinalities(layout))))


@lru_cache(maxsize=16)
def counting_groups(layout: Layout, encoding: str) -> list[list[list[int]]]:
    """Each of the cardinalities as plain clauses, with helper variables numbered after the cells."""
    encode = partial(CardEnc.atmost, vpool=IDPool(start_from=layout.size + 1), encoding=getattr(EncType, encoding))
    return [
        [clause for literals, most in at_most_pair(cardinality) for clause in encode(literals, most).clauses]
        for cardinality in cardinalities(layout)
    ]


def counting_clauses(layout: Layout, encoding: str) -> list[list[int]]:
    return list(chain.from_iterable(counting_groups(layout, encoding)))


@lru_cache(maxsize=16)
def last_variable(layout: Layout, encoding: str) -> int:
    return max(layout.size, max(map(abs, chain.from_iterable(counting_clauses(layout, encoding))), default=0))


def clauses(facts: Facts) -> Iterator[list[int]]:
    """A unit clause for each fact, and one clause for each clue, show by an unnamed player or wrong accusation."""
    yield from ([literal] for literal in variables(facts.holds) + negated(facts.lacks))
    yield from map(variables, facts.clues + facts.shows)
    if facts.wrong:
        yield negated(facts.wrong)
