"""The rules of BASIC, COUNTING and CLAUSES, easiest first.

A rule reads a grid and yields what follows. When no deal fits, it yields a mark that goes against one already made. To
add a rule, write its `RuleInfo` and its function, and list both in `RULES_OF_FUNCTION`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from types import MappingProxyType

from cluesat.deduction.grid import MANY_CLUES, Derivation, Grid, HittingSet, RuleFunction
from cluesat.deduction.layout import Hand
from cluesat.deduction.levels import Level, RuleInfo
from cluesat.model.cards import lowest, singles
from cluesat.model.limits import STEPS_A_BRANCH, STEPS_A_CELL_PACKED, STEPS_A_CLUE, Budget, allowance

ONE_PLACE = RuleInfo("one-place", Level.BASIC, "A tick crosses out the rest of its row", "{ticks}")
LAST_PLACE = RuleInfo(
    "last-place", Level.BASIC, "The last place left in a row is ticked", "{cards} is crossed out everywhere else"
)


def one_place_a_card(grid: Grid) -> Iterator[Derivation]:
    """A tick crosses out the rest of its row, and the last place left in a row is ticked."""
    if not grid.newly_marked:
        return
    layout = grid.layout
    possible = grid.yes | grid.unknown
    once = twice = 0
    for shift in layout.shifts:
        column = possible >> shift
        twice |= once & column
        once |= column
    crowded = (twice & layout.cards) * layout.spread
    if ticks := grid.yes & crowded:
        for tick in singles(ticks):
            yield Derivation(ONE_PLACE, 0, layout.row(tick) ^ tick, tick)
    nowhere = (layout.cards & ~once) << layout.envelope_shift
    if lasts := (possible & ~grid.yes & ~crowded) | nowhere:
        for last in singles(lasts):
            yield Derivation(LAST_PLACE, last, 0, layout.row(last) ^ last)


ONE_ANSWER = RuleInfo(
    "one-answer",
    Level.BASIC,
    "A tick in the envelope crosses out the rest of its category there",
    "the envelope's {category} is {marked}",
)
LAST_ANSWER = RuleInfo(
    "last-answer",
    Level.BASIC,
    "The last card of a category left in the envelope is ticked",
    "every other {category} is crossed out in the envelope",
)


def one_answer_a_category(grid: Grid) -> Iterator[Derivation]:
    """The envelope holds one card of each category: no more, and no fewer."""
    if not grid.newly_marked & grid.layout.envelope:
        return
    for slot in grid.layout.slots:
        possible = slot.cells & ~grid.no
        if possible & (possible - 1):
            if possible & grid.yes:
                answer = lowest(possible & grid.yes, 1)
                yield Derivation(ONE_ANSWER, 0, slot.cells ^ answer, answer)
        elif not possible & grid.yes:
            last = possible or lowest(slot.cells, 1)
            yield Derivation(LAST_ANSWER, last, 0, slot.cells ^ last)


FULL_HAND = RuleInfo(
    "full-hand",
    Level.COUNTING,
    "A hand with as many ticks as cards holds nothing else",
    "{place}'s hand is full{adding_up} with {marked}",
)
LAST_CARDS = RuleInfo(
    "last-cards",
    Level.COUNTING,
    "A hand with only as many cells left as cards holds them all",
    "{place} has {size}{adding_up}, and every card but {unmarked} is crossed out there",
)


def hand_sizes(grid: Grid) -> Iterator[Derivation]:
    """A full hand holds nothing else, and a hand with no card to spare holds all that it can."""
    newly_marked = grid.newly_marked
    if not newly_marked:
        return
    for (cells, least, most, _), size_known_by in sized_hands(grid):
        if not cells & newly_marked and not size_known_by:
            continue
        held, possible = cells & grid.yes, cells & ~grid.no
        ticks, room = held.bit_count(), possible.bit_count()
        if ticks >= most and room > most:
            full = lowest(held, most)
            yield Derivation(FULL_HAND, 0, cells ^ full, full | size_known_by)
        elif room <= least and ticks < least:
            last = possible | lowest(cells ^ possible, least - room)
            yield Derivation(LAST_CARDS, last, 0, (cells ^ last) | size_known_by)


def sized_hands(grid: Grid) -> Sequence[tuple[Hand, int]]:
    """List each hand with its bounds, narrowed because the sizes must add up, and the marks that narrow them."""
    layout = grid.layout
    if not layout.unsized:
        return layout.sized
    large = [hand for hand in layout.unsized if (hand.cells & grid.yes).bit_count() >= hand.most]
    small = [hand for hand in layout.unsized if (hand.cells & ~grid.no).bit_count() <= hand.least]
    small_hands = len(layout.unsized) - layout.spare
    if len(large) < layout.spare and len(small) < small_hands:
        return layout.sized
    found = []
    for hand in layout.hands:
        larger = [other.cells for other in large if other != hand][: layout.spare]
        smaller = [other.cells for other in small if other != hand][:small_hands]
        if hand.least == hand.most:
            found.append((hand, 0))
        elif len(larger) == layout.spare:
            found.append((hand._replace(most=hand.least), sum(larger) & grid.yes))
        elif len(smaller) == small_hands:
            found.append((hand._replace(least=hand.most), sum(smaller) & grid.no))
        else:
            found.append((hand, 0))
    return found


LAST_OF_CLUE = RuleInfo("last-of-clue", Level.CLAUSES, "A clue with one card left is that card", "{clue}{crossed}")


def last_of_a_clue(grid: Grid) -> Iterator[Derivation]:
    """A clue with one card left is that card."""
    clues = grid.clues
    if not clues:
        return
    possible = grid.yes | grid.unknown
    for cells in grid.unchecked(clues):
        left = cells & possible
        if not left & (left - 1):
            last = left or lowest(cells, 1)
            yield Derivation(LAST_OF_CLUE, last, 0, cells ^ last, (clues[cells],))


WRONG_ACCUSATION = RuleInfo(
    "wrong-accusation",
    Level.CLAUSES,
    "If all but one card of a wrong accusation are in the envelope, the last is not",
    "{accusation}, and {ticks}",
)


def wrong_accusation(grid: Grid) -> Iterator[Derivation]:
    """If all but one card of a wrong accusation are in the envelope, the last is not."""
    wrong = grid.wrong
    if not wrong:
        return
    all_but_one = len(grid.layout.slots) - 1
    if (grid.yes & grid.layout.envelope).bit_count() < all_but_one:
        return
    for cells in grid.unchecked(wrong):
        if (cells & grid.yes).bit_count() >= all_but_one:
            held = lowest(cells & grid.yes, all_but_one)
            yield Derivation(WRONG_ACCUSATION, 0, cells ^ held, held, (wrong[cells],))


CLUES_FILL_HAND = RuleInfo(
    "clues-fill-hand",
    Level.CLAUSES,
    "Clues that share no card, as many as a hand has free slots, cross out its other cards",
    "{filling}",
)


def clues_fill_a_hand(grid: Grid, shortest: int = 2) -> Iterator[Derivation]:
    """Clues that share no card, as many as a hand has free slots, leave no slot for anything else.

    No open clue has fewer than `shortest` cards, which is two if `last_of_a_clue` has run.
    """
    if not grid.clues:
        return
    hands = sized_hands(grid)
    clued = _cells_to_search(grid, hands, shortest) & grid.unknown
    changed = grid.newly_marked
    for clue in grid.fresh:
        changed |= clue
    for (cells, _, most, _), size_known_by in hands:
        if not cells & clued:
            continue
        held = cells & grid.yes
        free = most - held.bit_count()
        if not 0 < shortest * free <= (cells & clued).bit_count() or not (cells | size_known_by) & changed:
            continue
        unknown = cells & grid.unknown
        clues = {clue & unknown: clue for clue in grid.clues if clue & unknown}
        if len(clues) >= free and (chosen := disjoint_clues(list(clues), free, unknown, grid.budget)):
            because = held | size_known_by
            for left in chosen:
                because |= clues[left] ^ left
            events = tuple(sorted(grid.clues[clues[left]] for left in chosen))
            yield Derivation(CLUES_FILL_HAND, 0, unknown ^ sum(chosen), because, events)


RULES_OF_FUNCTION: Mapping[RuleFunction, tuple[RuleInfo, ...]] = MappingProxyType(
    {
        one_place_a_card: (ONE_PLACE, LAST_PLACE),
        one_answer_a_category: (ONE_ANSWER, LAST_ANSWER),
        hand_sizes: (FULL_HAND, LAST_CARDS),
        last_of_a_clue: (LAST_OF_CLUE,),
        wrong_accusation: (WRONG_ACCUSATION,),
        clues_fill_a_hand: (CLUES_FILL_HAND,),
    }
)
"""This maps each function above to the rules whose marks it yields. They run in this order, so keep easiest first."""


# The search behind `clues_fill_a_hand`, for clues that share no card


def _cells_to_search(grid: Grid, hands: Sequence[tuple[Hand, int]], shortest: int) -> int:
    """Return the cells of the clues. Where clues are many, keep only the hands that they may have come to fill."""
    clued = 0
    if len(grid.clues) <= MANY_CLUES:
        if grid.hitting_sets:
            grid.hitting_sets.clear()
        for clue in grid.clues:
            clued |= clue
        return clued
    grid.budget.spend(STEPS_A_CLUE * len(grid.fresh) * len(hands))
    for hand, size_known_by in hands:
        if _may_be_filled(grid, hand, size_known_by, shortest):
            for left in _open_cells_of_clues(grid, hand.cells & grid.unknown):
                clued |= left
    return clued


def _may_be_filled(grid: Grid, hand: Hand, size_known_by: int, shortest: int) -> bool:
    """Return whether what is new may let clues fill a hand. None did when the grid was last settled."""
    newly_marked = (hand.cells | size_known_by) & grid.newly_marked
    if not newly_marked and not any(clue & hand.cells for clue in grid.fresh):
        return False
    unknown = hand.cells & grid.unknown
    free = hand.most - (hand.cells & grid.yes).bit_count()
    if not unknown or free <= 0 or _has_small_hitting_set(grid, hand.cells, free):
        return False
    return shortest * free <= unknown.bit_count() and bool(newly_marked or _fresh_clue_fills(grid, unknown, free))


def _open_cells_of_clues(grid: Grid, unknown: int) -> list[int]:
    """Cut each clue down to its cells among `unknown`, and drop those that have none."""
    grid.budget.spend(2 * STEPS_A_CLUE * len(grid.clues))
    return [clue & unknown for clue in grid.clues if clue & unknown]


def _has_small_hitting_set(grid: Grid, hand: int, free: int) -> bool:
    """Return whether fewer than `free` cells are known to meet all the hand's clues. Then too few are disjoint."""
    cells, retry_at = grid.hitting_sets.get(hand, (0, MANY_CLUES))
    if cells:
        still_open = not cells & ~grid.unknown
        if still_open and cells.bit_count() < free and all(clue & cells for clue in grid.fresh if clue & hand):
            return True
    elif len(grid.clues) < retry_at:
        return False
    clues = _open_cells_of_clues(grid, hand & grid.unknown)
    cells = _hitting_set(clues, free - 1, grid.budget) if len(clues) >= free else 0
    grid.hitting_sets[hand] = HittingSet(cells, retry_at=2 * len(grid.clues))
    return bool(cells)


def _fresh_clue_fills(grid: Grid, unknown: int, free: int) -> bool:
    """Return whether some fresh clue is among those that fill a hand."""
    for left in [clue & unknown for clue in grid.fresh if clue & unknown and clue in grid.clues]:
        if free == 1:
            fills = left != unknown
        else:
            grid.budget.spend(STEPS_A_CLUE / 2 * len(grid.clues))
            others = [clue & unknown for clue in grid.clues if clue & unknown and not clue & left]
            fills = bool(disjoint_clues(others, free - 1, unknown ^ left, grid.budget))
        if fills:
            return True
    return False


def disjoint_clues(clues: Sequence[int], count: int, cells: int, budget: Budget | None = None) -> tuple[int, ...]:
    """Return `count` clues that share no cell and leave out some of `cells`, or () if there are none."""
    work = budget or allowance()
    dead_ends: set[tuple[int, int, bool]] = set()

    def extend(usable: list[int], needed: int, free: int) -> tuple[int, ...] | None:
        if len(usable) < needed:
            return None
        work.spend(STEPS_A_BRANCH + 3 * STEPS_A_CLUE * len(usable))
        reach = 0
        for clue in usable:
            reach |= clue
        must_spare = reach == free  # Otherwise some cell is already sure to be left out.
        if (reach, needed, must_spare) in dead_ends:
            return None
        if needed == 1:
            return next(((clue,) for clue in usable if clue != free), None)
        smallest = sum(sorted(map(int.bit_count, usable))[:needed])
        if smallest + must_spare > reach.bit_count() or (needed > 3 and _hitting_set(usable, needed - 1, work)):
            return None
        cell = reach & -reach
        through = [clue for clue in usable if clue & cell]
        work.spend(len(through) * (1 + STEPS_A_CLUE / 2 * len(usable)))
        for clue in through:
            rest = extend([other for other in usable if not other & clue], needed - 1, free ^ clue)
            if rest:
                return (clue, *rest)
        found = extend([clue for clue in usable if not clue & cell], needed, free)
        if not found:
            dead_ends.add((reach, needed, must_spare))
        return found

    return extend(list(clues), count, cells) or ()


def _hitting_set(clues: Sequence[int], most: int, budget: Budget) -> int:
    """Greedily look for at most `most` cells that meet every clue, and return them or 0.

    If there are such cells, then no more than `most` of the clues can be disjoint.
    """
    cells_of = {clue: tuple(singles(clue)) for clue in clues}
    budget.spend(STEPS_A_CELL_PACKED * sum(map(len, cells_of.values())))
    hitting = 0
    for _ in range(most):
        counts = Counter(chain.from_iterable(cells_of.values()))
        budget.spend(2 * STEPS_A_BRANCH + STEPS_A_CLUE * (counts.total() + len(cells_of)))
        busiest = max(counts, key=counts.__getitem__)
        hitting |= busiest
        cells_of = {clue: cells for clue, cells in cells_of.items() if not clue & busiest}
        if not cells_of:
            return hitting
    return 0
