"""A game as CNF with cardinality constraints. The variable of a cell is its bit position plus one."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from cluesat.deduction.facts import Facts
from cluesat.deduction.layout import Layout
from cluesat.model.bits import members


class Cardinality(NamedTuple):
    """Between `least` and `most` of these cells are held."""

    cells: int
    least: int
    most: int


def variables(cells: int) -> list[int]:
    return [cell + 1 for cell in members(cells)]


def negated(cells: int) -> list[int]:
    return [~cell for cell in members(cells)]


def cardinalities(layout: Layout) -> list[Cardinality]:
    """One place a card, the size of each hand, and one card of each category in the envelope."""
    rows = [Cardinality(layout.spread << card, 1, 1) for card in range(layout.width)]
    return rows + [Cardinality(hand.cells, hand.least, hand.most) for hand in layout.holders]


@lru_cache(maxsize=64)
def at_most_constraints(layout: Layout) -> list[tuple[list[int], int]]:
    """The cardinalities as (literals, most): at least k of n cells is at most n - k of their negations."""
    found = []
    for cells, least, most in cardinalities(layout):
        found += [(variables(cells), most), (negated(cells), cells.bit_count() - least)]
    return [(literals, most) for literals, most in found if most < len(literals)]


def clauses(facts: Facts) -> Iterator[list[int]]:
    """A unit clause for each fact, and one clause for each clue or wrong accusation."""
    yield from ([literal] for literal in variables(facts.holds) + negated(facts.lacks))
    yield from map(variables, facts.clues)
    if facts.wrong:
        yield negated(facts.wrong)
