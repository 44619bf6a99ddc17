"""Sets of cards and of cells are integers, a bit a member."""

from collections.abc import Iterator


def members(mask: int) -> Iterator[int]:
    """The position of each set bit, lowest first."""
    while mask:
        bit = mask & -mask
        yield bit.bit_length() - 1
        mask ^= bit


def singles(mask: int) -> Iterator[int]:
    """Each set bit as a mask of its own, lowest first."""
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit


def lowest(mask: int, count: int) -> int:
    """The `count` lowest members."""
    rest = mask
    for _ in range(count):
        rest &= rest - 1
    return mask ^ rest
