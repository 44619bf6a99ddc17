"""The rules of `deduction/rules.py`, on a set of cards for each place. Every size is known, and every event true.

Each function gives the rules that added a mark. `wrong-accusation` is not here, as no standard player makes one.
"""

from typing import NamedTuple

from cluesat.kernels.compiling import Numbers, inner, size

LABELS = (
    *("one-place", "last-place", "one-answer", "last-answer", "full-hand", "last-cards"),
    *("last-of-clue", "clues-fill-hand", "wrong-accusation", "seen"),
)
"""A set of rules has a bit for each of these."""
ONE_PLACE, LAST_PLACE, ONE_ANSWER, LAST_ANSWER, FULL_HAND, LAST_CARDS, LAST_OF_CLUE, CLUES_FILL_HAND = (
    1 << bit for bit in range(8)
)
TOO_HARD = 1 << len(LABELS)
"""Among the rules that fired, it says that the game must be played by the Python engine."""

MOST_CLUES = 200
MOST_BRANCHES = 100_000


class Notebooks(NamedTuple):
    """Those of all seats, by seat and then by place. The last place is the envelope."""

    yes: Numbers
    possible: Numbers
    clues: Numbers
    """The cards of each open clue, oldest first."""
    clue_counts: Numbers
    sizes: Numbers
    categories: Numbers
    branches: Numbers
    """Room for `disjoint_clues` to work in."""


@inner
def one_place_a_card(books: Notebooks, seat: int, rules: int) -> int:
    """A tick crosses out the rest of its row, and the last place left in a row is ticked."""
    places = books.yes.shape[1]
    once = 0
    twice = 0
    ticked = 0
    for place in range(places):
        twice |= once & books.possible[seat, place]
        once |= books.possible[seat, place]
        ticked |= books.yes[seat, place]
    crowded = ticked & twice if rules & ONE_PLACE else 0
    lasts = once & ~twice & ~ticked if rules & LAST_PLACE else 0
    for place in range(places):
        books.possible[seat, place] &= books.yes[seat, place] | ~crowded
        books.yes[seat, place] |= books.possible[seat, place] & lasts
    return (ONE_PLACE if crowded else 0) | (LAST_PLACE if lasts else 0)


@inner
def one_answer_a_category(books: Notebooks, seat: int, rules: int) -> int:
    """The envelope holds one card of each category: no more, and no fewer."""
    envelope = len(books.sizes)
    fired = 0
    for category in range(3):
        left = books.possible[seat, envelope] & books.categories[category]
        answer = books.yes[seat, envelope] & left
        if rules & ONE_ANSWER and answer and left != answer:
            books.possible[seat, envelope] ^= left ^ answer
            fired |= ONE_ANSWER
        elif rules & LAST_ANSWER and not answer and size(left) == 1:
            books.yes[seat, envelope] |= left
            fired |= LAST_ANSWER
    return fired


@inner
def hand_sizes(books: Notebooks, seat: int, rules: int) -> int:
    """A full hand holds nothing else, and a hand with no card to spare holds all that it can."""
    fired = 0
    for hand in range(len(books.sizes)):
        held = books.yes[seat, hand]
        possible = books.possible[seat, hand]
        if held == possible:
            continue
        if rules & FULL_HAND and size(held) == books.sizes[hand]:
            books.possible[seat, hand] = held
            fired |= FULL_HAND
        elif rules & LAST_CARDS and size(possible) == books.sizes[hand]:
            books.yes[seat, hand] = possible
            fired |= LAST_CARDS
    return fired


@inner
def note_clue(books: Notebooks, seat: int, hand: int, cards: int) -> int:
    """Write down a clue, unless it is known. It gives TOO_HARD if there is no room."""
    count = books.clue_counts[seat, hand]
    if cards & books.yes[seat, hand]:
        return 0
    for at in range(count):
        if books.clues[seat, hand, at] == cards:
            return 0
    if count == MOST_CLUES:
        return TOO_HARD
    books.clues[seat, hand, count] = cards
    books.clue_counts[seat, hand] += 1
    return 0


@inner
def drop_explained_clues(books: Notebooks, seat: int) -> None:
    for hand in range(len(books.sizes)):
        kept = 0
        for at in range(books.clue_counts[seat, hand]):
            cards = books.clues[seat, hand, at]
            if not cards & books.yes[seat, hand]:
                books.clues[seat, hand, kept] = cards
                kept += 1
        books.clue_counts[seat, hand] = kept


@inner
def last_of_a_clue(books: Notebooks, seat: int) -> int:
    """A clue with one card left is that card."""
    fired = 0
    for hand in range(len(books.sizes)):
        for at in range(books.clue_counts[seat, hand]):
            left = books.clues[seat, hand, at] & books.possible[seat, hand]
            if size(left) == 1:
                books.yes[seat, hand] |= left
                fired = LAST_OF_CLUE
    return fired


@inner
def clues_fill_a_hand(books: Notebooks, seat: int) -> int:
    """Clues that share no card, as many as a hand has free slots, leave no slot for anything else."""
    fired = 0
    for hand in range(len(books.sizes)):
        held = books.yes[seat, hand]
        free = books.sizes[hand] - size(held)
        if 0 < free <= books.clue_counts[seat, hand]:
            chosen, gave_up = disjoint_clues(books, seat, hand, free)
            if gave_up:
                return TOO_HARD
            if chosen:
                books.possible[seat, hand] = held | chosen
                fired = CLUES_FILL_HAND
    return fired


_CHOSEN, _BARRED, _NEXT_CLUE = range(3)


@inner
def disjoint_clues(books: Notebooks, seat: int, hand: int, count: int) -> tuple[int, bool]:
    """The open cards of `count` clues that share none and leave some out, or 0; and whether it gave up.

    It finds the ones that `deduction/packing.py` does: the lowest card left is in the next clue chosen, or in none.
    """
    unknown = books.possible[seat, hand] & ~books.yes[seat, hand]
    clue_count = books.clue_counts[seat, hand]
    branches = books.branches
    for field in range(3):
        branches[0, field] = 0
    depth = 0
    for _ in range(MOST_BRANCHES):
        chosen = branches[depth, _CHOSEN]
        barred = branches[depth, _BARRED]
        usable = 0
        reach = 0
        for at in range(clue_count):
            cards = books.clues[seat, hand, at] & unknown
            if not cards & barred:
                if depth == count - 1 and chosen | cards != unknown:
                    return chosen | cards, False
                usable += 1
                reach |= cards
        if depth == count - 1 or usable < count - depth:
            if not depth:
                return 0, False
            depth -= 1
            continue
        lowest = reach & -reach
        for at in range(branches[depth, _NEXT_CLUE], clue_count):
            cards = books.clues[seat, hand, at] & unknown
            if cards & lowest and not cards & barred:
                branches[depth, _NEXT_CLUE] = at + 1
                depth += 1
                branches[depth, _CHOSEN] = chosen | cards
                branches[depth, _BARRED] = barred | cards
                break
        else:
            branches[depth, _BARRED] |= lowest
        branches[depth, _NEXT_CLUE] = 0
    return 0, True


@inner
def settle(books: Notebooks, seat: int, rules: int) -> int:
    """Run the rules until nothing new follows, going back to the easiest after any progress."""
    all_fired = 0
    while not all_fired & TOO_HARD:
        fired = one_place_a_card(books, seat, rules) or one_answer_a_category(books, seat, rules)
        if not fired and rules & (FULL_HAND | LAST_CARDS):
            fired = hand_sizes(books, seat, rules)
        if not fired and rules & (LAST_OF_CLUE | CLUES_FILL_HAND):
            drop_explained_clues(books, seat)
            if rules & LAST_OF_CLUE:
                fired = last_of_a_clue(books, seat)
            if not fired and rules & CLUES_FILL_HAND:
                fired = clues_fill_a_hand(books, seat)
        if not fired:
            break
        all_fired |= fired
    return all_fired
