"""The rule `search`, which crosses out each cell that no fitting deal holds: the twin of `deduction/backbone.py`.

The referee knows one deal that fits, which is the true one. To try a cell, the search gives that card to that holder,
and mends the hand sizes by passing cards along an augmenting path. Then it branches on the shortest clue that is no
longer met. The true deal is only where it starts, so the marks do not depend on it.

A deal that is found is a witness. It covers its own cells, and all that it can fill by passing cards round a cycle.
"""

from cluesat.kernels.compiling import Record, inner, record, size
from cluesat.kernels.rules import MOST_HOLDERS, SEARCH, SLOTS, TOO_HARD, apply_rules

SOLUTION, CANDIDATES, EVERY_CELL = range(3)
"""What must be right in a notebook: whether it has the solution, the rows of the envelope's candidates, or all."""

MOST_BRANCHES = 20_000

WITNESSES = record(
    truth=("i8", MOST_HOLDERS),
    deal=("i8", MOST_HOLDERS),  # The latest witness, or the deal that is being mended into one.
    covered=("i8", MOST_HOLDERS),
    passed=("i8", MOST_HOLDERS),  # The cards that are passed to or from each holder, as `_cover` and `_give` say.
)


@inner
def settle(book: Record, witnesses: Record, needed: int) -> None:
    """Make the marks that follow from a notebook's rules, as far as they are `needed`."""
    apply_rules(book)
    if not book.rules & SEARCH:
        return
    for holder in range(book.hands + SLOTS):
        witnesses.deal[holder] = witnesses.truth[holder]
        witnesses.covered[holder] = 0
    _cover(book, witnesses)
    while not book.fired & TOO_HARD:
        holder, cards = _uncovered(book, witnesses, needed)
        if not cards:
            return
        card = cards & -cards
        if _find(book, witnesses, holder, card):
            _cover(book, witnesses)
        else:
            book.possible[holder] ^= card
            book.fired |= SEARCH
            apply_rules(book)


@inner
def _uncovered(book: Record, witnesses: Record, needed: int) -> tuple[int, int]:
    """Return the next holder that has open cards to try, and those cards.

    The envelope comes first, as only its candidates' rows matter. When every cell is needed, they come in the
    backbone's order, so that the same rules make the marks.
    """
    rows = -1
    if needed != EVERY_CELL:
        slots = book.hands
        answers = witnesses.covered[slots] | witnesses.covered[slots + 1] | witnesses.covered[slots + 2]
        if needed == SOLUTION and size(answers) > SLOTS:
            return 0, 0
        for slot in range(slots, slots + SLOTS):
            cards = book.possible[slot] & ~answers
            if cards:
                return slot, cards
        rows = answers
    for holder in range(book.hands + SLOTS):
        cards = book.possible[holder] & ~witnesses.covered[holder] & rows
        if cards:
            return holder, cards
    return 0, 0


@inner
def _cover(book: Record, witnesses: Record) -> None:
    """Cover the cells of the latest witness, and those that it can fill by passing cards round a cycle.

    Each holder in a cycle gives one card and gets one, so the sizes still hold. No hand gives the only card that meets
    one of its clues. `passed` grows into the cards that can come back to a holder, by Warshall's algorithm.
    """
    holders = book.hands + SLOTS
    deal, passed, possible = witnesses.deal, witnesses.passed, book.possible
    for holder in range(holders):
        passed[holder] = deal[holder] & ~book.yes[holder]
    for hand in range(book.hands):
        for at in range(book.clue_counts[hand]):
            met = book.clues[hand, at] & deal[hand]
            if size(met) == 1:
                passed[hand] &= ~met
    for taker in range(holders):
        takes, gives = possible[taker], passed[taker]
        if gives:
            for holder in range(holders):
                passed[holder] |= gives if passed[holder] & takes else 0
    for holder in range(holders):
        witnesses.covered[holder] |= deal[holder] | (passed[holder] & possible[holder])


_TAKER, _OPTIONS, _PINNED = range(3)


@inner
def _find(book: Record, witnesses: Record, taker: int, options: int) -> bool:
    """Mend the true deal into one that fits, in which `taker` holds one of the `options`. Tell whether there is one.

    A card that has been given is pinned, and stays where it is in all the branches below.
    """
    deal, branches = witnesses.deal, book.branches
    pinned = 0
    for holder in range(book.hands + SLOTS):
        deal[holder] = witnesses.truth[holder]
        pinned |= book.yes[holder]
    options &= ~pinned
    depth = 0
    for _ in range(MOST_BRANCHES):
        while not options:
            if not depth:
                return False
            depth -= 1
            taker, options, pinned = branches[depth, _TAKER], branches[depth, _OPTIONS], branches[depth, _PINNED]
        card = options & -options
        options ^= card
        if _give(book, witnesses, taker, card, pinned | card):
            branches[depth, _TAKER], branches[depth, _OPTIONS], branches[depth, _PINNED] = taker, options, pinned
            depth += 1
            pinned |= card
            taker, options = _hardest_unmet_clue(book, witnesses, pinned)
            if taker < 0:
                return True
    book.fired |= TOO_HARD
    return False


@inner
def _hardest_unmet_clue(book: Record, witnesses: Record, pinned: int) -> tuple[int, int]:
    """Return the hand and the cards of the unmet clue that leaves the least choice, or a hand of -1 if all are met."""
    hardest, its_cards, least = -1, 0, 1 << 30
    for hand in range(book.hands):
        held = witnesses.deal[hand]
        for at in range(book.clue_counts[hand]):
            if not book.clues[hand, at] & held:
                cards = book.clues[hand, at] & book.possible[hand] & ~pinned
                choices = size(cards) * size(held & ~pinned)
                if choices < least:
                    hardest, its_cards, least = hand, cards if choices else 0, choices
    return hardest, its_cards


@inner
def _give(book: Record, witnesses: Record, taker: int, card: int, pinned: int) -> bool:
    """Give a card to `taker`, and pass others along until its owner has one back. Tell whether that can be done.

    `passed` notes the card that each holder on the way would get.
    """
    deal, passed = witnesses.deal, witnesses.passed
    owner = _owner(witnesses, card)
    if owner == taker:
        return True
    offered = deal[taker] & ~pinned
    reached = 1 << taker
    while not offered & book.possible[owner]:
        before = offered
        for holder in range(book.hands + SLOTS):
            cards = before & book.possible[holder]
            if cards and not reached >> holder & 1:
                reached |= 1 << holder
                passed[holder] = cards & -cards
                offered |= deal[holder] & ~pinned
        if offered == before:
            return False
    cards = offered & book.possible[owner]
    passed[owner] = cards & -cards
    holder = owner
    while holder != taker:
        giver = _owner(witnesses, passed[holder])
        deal[giver] ^= passed[holder]
        deal[holder] ^= passed[holder]
        holder = giver
    deal[owner] ^= card
    deal[taker] ^= card
    return True


@inner
def _owner(witnesses: Record, card: int) -> int:
    holder = 0
    while not witnesses.deal[holder] & card:
        holder += 1
    return holder
