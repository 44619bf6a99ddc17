"""The search behind "clues fill the hand": clues that share no card."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from cluesat.model.bits import singles


@lru_cache(maxsize=256)
def disjoint_clues(clues: tuple[int, ...], count: int, cells: int) -> tuple[int, ...]:
    """`count` clues that share no cell and leave out some of `cells`, or none if there are no such clues."""
    dead_ends: set[tuple[int, int, bool]] = set()

    def extend(usable: list[int], needed: int, free: int) -> tuple[int, ...] | None:
        reach = 0
        for clue in usable:
            reach |= clue
        must_spare = reach == free  # Otherwise some cell is already sure to be left out.
        if len(usable) < needed or (reach, needed, must_spare) in dead_ends:
            return None
        if needed == 1:
            return next(((clue,) for clue in usable if clue != free), None)
        smallest = sum(sorted(map(int.bit_count, usable))[:needed])
        if smallest + must_spare > reach.bit_count() or (needed > 3 and _pierced(usable, needed - 1)):
            return None
        cell = reach & -reach
        for clue in usable:
            if clue & cell:
                rest = extend([other for other in usable if not other & clue], needed - 1, free ^ clue)
                if rest:
                    return (clue, *rest)
        found = extend([clue for clue in usable if not clue & cell], needed, free)
        if not found:
            dead_ends.add((reach, needed, must_spare))
        return found

    return extend(list(clues), count, cells) or ()


def _pierced(clues: Sequence[int], cells: int) -> bool:
    """True if a greedy choice of this many cells meets every clue: no more clues than that are disjoint."""
    for _ in range(cells):
        busiest = Counter(cell for clue in clues for cell in singles(clue)).most_common(1)[0][0]
        clues = [clue for clue in clues if not clue & busiest]
        if not clues:
            return True
    return False
