"""A seat's notebook, and the rules of `deduction/rules.py`. Every hand size is known, and every event is true.

A notebook has a set of cards for each holder. The holders are the hands, and then the envelope's three slots, which
hold one card each. Each rule's function returns the bits of the rules that added a mark. `wrong-accusation` has no
function, since no player here makes one.
"""

from cluesat.kernels.compiling import Record, inner, record, size
from cluesat.kernels.switch import RULES
from cluesat.model.limits import MAX_CARDS, MAX_PLAYERS

ONE_PLACE, LAST_PLACE, ONE_ANSWER, LAST_ANSWER, FULL_HAND, LAST_CARDS, LAST_OF_CLUE, CLUES_FILL_HAND, SEARCH = (
    1 << bit for bit in range(9)
)
READS_CLUES = LAST_OF_CLUE | CLUES_FILL_HAND | SEARCH
TOO_HARD = 1 << len(RULES)
"""Among the rules that fired, this says that a budget ran out, so the Python engine must play the game."""

SLOTS = 3
MOST_HOLDERS = MAX_PLAYERS + SLOTS
MOST_CLUES = 200
MOST_BRANCHES = 100_000

NOTEBOOK = record(
    hands="i8",  # How many there are, which is also the number of the first slot.
    rules="i8",
    fired="i8",  # The rules that have made a mark.
    sizes=("i8", MOST_HOLDERS),
    yes=("i8", MOST_HOLDERS),
    possible=("i8", MOST_HOLDERS),
    clue_counts=("i8", MAX_PLAYERS),
    clues=("i8", MAX_PLAYERS, MOST_CLUES),  # The cards of each hand's open clues, oldest first.
    branches=("i8", MAX_CARDS + 1, 3),  # This is the stack of a depth-first search.
)


@inner
def apply_rules(book: Record) -> None:
    """Run the rules below `search` until nothing new follows, going back to the easiest after any progress."""
    while not book.fired & TOO_HARD:
        fired = _one_place_a_card(book) or _sizes(book, book.hands, book.hands + SLOTS, ONE_ANSWER, LAST_ANSWER)
        if not fired and book.rules & (FULL_HAND | LAST_CARDS):
            fired = _sizes(book, 0, book.hands, FULL_HAND, LAST_CARDS)
        if not fired and book.rules & READS_CLUES:
            fired = _last_of_a_clue(book)
        if not fired and book.rules & CLUES_FILL_HAND:
            fired = _clues_fill_a_hand(book)
        if not fired:
            return
        book.fired |= fired


@inner
def _one_place_a_card(book: Record) -> int:
    """A tick crosses out the rest of its row, and the last place left in a row is ticked."""
    yes, possible = book.yes, book.possible
    once = twice = ticked = 0
    for holder in range(book.hands + SLOTS):
        twice |= once & possible[holder]
        once |= possible[holder]
        ticked |= yes[holder]
    crowded = ticked & twice if book.rules & ONE_PLACE else 0
    lasts = once & ~twice & ~ticked if book.rules & LAST_PLACE else 0
    if crowded | lasts:
        for holder in range(book.hands + SLOTS):
            possible[holder] &= yes[holder] | ~crowded
            yes[holder] |= possible[holder] & lasts
    return (ONE_PLACE if crowded else 0) | (LAST_PLACE if lasts else 0)


@inner
def _sizes(book: Record, first: int, end: int, full_rule: int, last_rule: int) -> int:
    """A full holder holds nothing else, and one with no card to spare holds all that it can."""
    fired = 0
    for holder in range(first, end):
        held, possible = book.yes[holder], book.possible[holder]
        if held == possible:
            continue
        if size(held) == book.sizes[holder] and book.rules & full_rule:
            book.possible[holder] = held
            fired |= full_rule
        elif size(possible) == book.sizes[holder] and book.rules & last_rule:
            book.yes[holder] = possible
            fired |= last_rule
    return fired


@inner
def note_clue(book: Record, hand: int, cards: int) -> None:
    """Write down a clue, unless it is known."""
    if cards & book.yes[hand]:
        return
    count = book.clue_counts[hand]
    for at in range(count):
        if book.clues[hand, at] == cards:
            return
    if count == MOST_CLUES:
        book.fired |= TOO_HARD
    else:
        book.clues[hand, count] = cards
        book.clue_counts[hand] = count + 1


@inner
def _last_of_a_clue(book: Record) -> int:
    """Drop the clues that a tick explains. A clue with one card left is that card."""
    fired = 0
    for hand in range(book.hands):
        held = book.yes[hand]
        kept = 0
        for at in range(book.clue_counts[hand]):
            cards = book.clues[hand, at]
            if not cards & held:
                book.clues[hand, kept] = cards
                kept += 1
                left = cards & book.possible[hand]
                if size(left) == 1 and book.rules & LAST_OF_CLUE:
                    book.yes[hand] |= left
                    fired = LAST_OF_CLUE
        book.clue_counts[hand] = kept
    return fired


@inner
def _clues_fill_a_hand(book: Record) -> int:
    """Clues that share no card, as many as a hand has free slots, leave no slot for anything else."""
    fired = 0
    for hand in range(book.hands):
        free = book.sizes[hand] - size(book.yes[hand])
        chosen = _disjoint_clues(book, hand, free) if 0 < free <= book.clue_counts[hand] else 0
        if chosen:
            book.possible[hand] = book.yes[hand] | chosen
            fired = CLUES_FILL_HAND
    return fired


_CHOSEN, _BARRED, _NEXT_CLUE = range(3)


@inner
def _disjoint_clues(book: Record, hand: int, count: int) -> int:
    """Return the open cards of `count` clues that share none and leave some out, or 0.

    It finds the ones that `deduction/packing.py` does: the lowest card left is in the next clue chosen, or in none.
    """
    unknown = book.possible[hand] & ~book.yes[hand]
    clues = book.clues[hand]
    branches = book.branches
    branches[0, _CHOSEN] = branches[0, _BARRED] = branches[0, _NEXT_CLUE] = 0
    depth = 0
    for _ in range(MOST_BRANCHES):
        chosen, barred = branches[depth, _CHOSEN], branches[depth, _BARRED]
        usable = reach = 0
        for at in range(book.clue_counts[hand]):
            cards = clues[at] & unknown
            if not cards & barred:
                if depth == count - 1 and chosen | cards != unknown:
                    return int(chosen | cards)
                usable += 1
                reach |= cards
        if depth == count - 1 or usable < count - depth:
            if not depth:
                return 0
            depth -= 1
            continue
        lowest = reach & -reach
        for at in range(branches[depth, _NEXT_CLUE], book.clue_counts[hand]):
            cards = clues[at] & unknown
            if cards & lowest and not cards & barred:
                branches[depth, _NEXT_CLUE] = at + 1
                depth += 1
                branches[depth, _CHOSEN] = chosen | cards
                branches[depth, _BARRED] = barred | cards
                break
        else:
            branches[depth, _BARRED] |= lowest
        branches[depth, _NEXT_CLUE] = 0
    book.fired |= TOO_HARD
    return 0
