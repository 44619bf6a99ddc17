"""Who sits where at a table of different players. A deal is played once in each rotation of its table."""

from functools import lru_cache

from cluesat.game.chance import Luck


def among_rivals(player: str, rivals: tuple[str, ...], seats: int, deal: int, rotation: int) -> tuple[str, ...]:
    """The rivals follow the player in their order, and each deal starts from the next of them."""
    others = [rivals[(deal - 1 + after) % len(rivals)] for after in range(seats - 1)]
    return _rotated([player, *others], rotation)


def league_table(entrants: tuple[str, ...], seats: int, seed: int, deal: int, rotation: int) -> tuple[str, ...]:
    """A round has a deal for each entrant, at which it sits with those who follow it in that round's ring.

    So in each round, every entrant has every seat equally often.
    """
    rounds_before, first = divmod(deal - 1, len(entrants))
    ring = _ring(entrants, seed, rounds_before + 1)
    return _rotated([ring[(first + after) % len(ring)] for after in range(seats)], rotation)


@lru_cache(maxsize=8)
def _ring(entrants: tuple[str, ...], seed: int, round_: int) -> tuple[str, ...]:
    ring = list(entrants)
    Luck(seed, round_).generator("league").shuffle(ring)
    return tuple(ring)


def _rotated(table: list[str], seats: int) -> tuple[str, ...]:
    """Everyone moves on by so many seats."""
    return *table[len(table) - seats :], *table[: len(table) - seats]
