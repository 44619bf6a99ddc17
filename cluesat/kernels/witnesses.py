"""Fitting deals by matching, so that the backbone need ask its solver only about the cells that none of them holds."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.kernels.compiling import Numbers, inner, kernel, nth, size

TRIES = 6
"""For each cell. Giving up is safe: the solver then decides."""

COLUMN, CARDS, ROOM = range(3)
"""What is known of each holder, which is a hand or one of the envelope's three slots."""


class _Search(NamedTuple):
    """Each array but the needs' has an entry for each holder."""

    open_cards: Numbers
    room: Numbers
    needs: Numbers
    """For each need and holder, the cards that would meet it."""
    vouched: Numbers
    held: Numbers
    pinned: Numbers
    queue: Numbers
    given_to: Numbers
    given_card: Numbers


@kernel
def covered_cells(holders: Numbers, width: int, sets: NDArray[np.uint8], vouched: NDArray[np.uint8]) -> None:
    """Set the bit in `vouched` of each open cell that some fitting deal is found to hold.

    `sets` has sets of cells as long as `vouched`, lowest byte first: the ticks, the open cells, and then each need.
    """
    length = len(vouched)
    count = len(holders)
    work = np.zeros((8, count), np.int64)
    needs = np.zeros((len(sets) // length - 2, count), np.int64)
    search = _Search(work[0], work[1], needs, work[2], work[3], work[4], work[5], work[6], work[7])
    for holder in range(count):
        first = holders[holder, COLUMN] * width
        cards = holders[holder, CARDS]
        search.room[holder] = holders[holder, ROOM] - size(_cards_at(sets, first, width) & cards)
        search.open_cards[holder] = _cards_at(sets, 8 * length + first, width) & cards
        for need in range(len(needs)):
            needs[need, holder] = _cards_at(sets, 8 * length * (need + 2) + first, width) & search.open_cards[holder]
    _vouch(search)
    for holder in range(count):
        for card in range(width):
            if (search.vouched[holder] >> card) & 1:
                cell = holders[holder, COLUMN] * width + card
                vouched[cell // 8] |= 1 << (cell % 8)


@inner
def _cards_at(sets: NDArray[np.uint8], first: int, width: int) -> int:
    cards = 0
    for card in range(width):
        cell = first + card
        cards |= int((sets[cell // 8] >> (cell % 8)) & 1) << card
    return cards


@inner
def _vouch(search: _Search) -> None:
    lot = 1
    for holder in range(len(search.room)):
        untried = search.open_cards[holder]
        while untried & ~search.vouched[holder]:
            card = nth(untried & ~search.vouched[holder], 0)
            untried ^= card
            for _ in range(TRIES):
                lot = lot * 48271 % 2147483647
                if _pin(search, holder, card, lot) and _fill(search):
                    for other in range(len(search.room)):
                        search.vouched[other] |= search.held[other]
                    break


@inner
def _pin(search: _Search, holder: int, card: int, lot: int) -> bool:
    """Start a deal with this cell, and with a card for each need."""
    count = len(search.room)
    for other in range(count):
        search.pinned[other] = card if other == holder else 0
    placed = card
    for need in range(len(search.needs)):
        is_met = False
        ways = 0
        for other in range(count):
            is_met |= (search.needs[need, other] & search.pinned[other]) != 0
            if size(search.pinned[other]) < search.room[other]:
                ways += size(search.needs[need, other] & ~placed)
        if is_met:
            continue
        if not ways:
            return False
        lot = lot * 16807 % 2147483647
        way = lot % ways
        for other in range(count):
            if size(search.pinned[other]) < search.room[other]:
                cards = search.needs[need, other] & ~placed
                if way < size(cards):
                    search.pinned[other] |= nth(cards, way)
                    placed |= nth(cards, way)
                    break
                way -= size(cards)
    return bool(size(search.pinned[holder]) <= search.room[holder])


@inner
def _fill(search: _Search) -> bool:
    """Place the other cards, where possible in cells that nothing vouches for yet."""
    count = len(search.room)
    left = 0
    for holder in range(count):
        left |= search.open_cards[holder]
    for holder in range(count):
        search.held[holder] = search.pinned[holder]
        left &= ~search.pinned[holder]
    for holder in range(count - 1, -1, -1):
        wanted = search.open_cards[holder] & ~search.vouched[holder]
        while left & wanted and size(search.held[holder]) < search.room[holder]:
            card = nth(left & wanted, 0)
            search.held[holder] |= card
            left ^= card
    for holder in range(count):
        while size(search.held[holder]) < search.room[holder]:
            taken = _take_one_more(search, holder, left)
            if not taken:
                return False
            left ^= taken
    return left == 0


@inner
def _take_one_more(search: _Search, needy: int, left: int) -> int:
    """The holder takes a card that is left, or one from a holder that does so in turn. It gives the card, or 0."""
    search.queue[0] = needy
    queued = 1
    seen = 1 << needy
    at = 0
    while at < queued:
        holder = search.queue[at]
        at += 1
        if search.open_cards[holder] & left:
            taken = nth(search.open_cards[holder] & left, 0)
            search.held[holder] |= taken
            while holder != needy:
                search.held[holder] ^= search.given_card[holder]
                search.held[search.given_to[holder]] |= search.given_card[holder]
                holder = search.given_to[holder]
            return taken
        for other in range(len(search.room)):
            spare = search.open_cards[holder] & search.held[other] & ~search.pinned[other]
            if spare and not (seen >> other) & 1:
                seen |= 1 << other
                search.given_to[other] = holder
                search.given_card[other] = nth(spare, 0)
                search.queue[queued] = other
                queued += 1
    return 0
