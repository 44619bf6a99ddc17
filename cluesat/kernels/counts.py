"""The count of the deals that fit a perfect notebook, and the deal of each rank: the twin of `counting/exact.py`.

That module explains the layers and how a state is packed. The cards and their places come in the same order here, so
a rank gives the same deal.
"""

import numpy as np
from numpy.typing import NDArray

from cluesat.kernels.compiling import Numbers, Record, inner, kernel, leading_zeros, lowest_number, record, size
from cluesat.kernels.rules import MOST_HOLDERS, SLOTS
from cluesat.model.limits import MAX_CARDS, MAX_PLAYERS

MOST_STATES = 200_000
MOST_NEEDS = 60
MOST_DEALS = 2**59
"""Within these limits the Python counter has ample budget, so it too would count exactly."""
MOST_SLOTS = 2**19
NOWHERE = 0
"""The number of the state from which no deal can be finished. The first state is the next."""

PATHS = record(
    # The clues that no other implies, each with a bit in a state.
    needs="i8",
    need_hands=("i8", MOST_NEEDS),
    need_cards=("i8", MOST_NEEDS),
    # For each holder, the lowest bit of its field, the whole field, and the bits of its clues.
    steps=("i8", MOST_HOLDERS),
    fields=("i8", MOST_HOLDERS),
    own_needs=("i8", MOST_HOLDERS),
    guards="i8",
    # For each layer, its card, the holders that may have it, and the number of its first state.
    layers="i8",
    cards=("i8", MAX_CARDS),
    choice_counts=("i8", MAX_CARDS),
    choices=("i8", MAX_CARDS, MAX_PLAYERS + 1),
    first_states=("i8", MAX_CARDS + 2),
    # For each state, its bits, where each choice leads, and the ways to finish a deal.
    states=("i8", MOST_STATES),
    children=("i4", MOST_STATES, MAX_PLAYERS + 1),
    ways=("i8", MOST_STATES),
    numbers=("i4", MOST_SLOTS),  # A hash table of the states of the layer that is being built.
)


@kernel
def count_deals(book: Record, paths: Record) -> int:
    """Build the layers, and return the number of deals, or 0 if the position is past a limit."""
    if not _list_needs(book, paths) or not _pack_first_state(book, paths):
        return 0
    later = _order_cards(book, paths)
    paths.first_states[0], paths.first_states[1] = 1, 2
    for layer in range(paths.layers):
        later ^= 1 << paths.cards[layer]
        if not _place_card(book, paths, layer, later):
            return 0
    ways, first_states = paths.ways, paths.first_states
    ways[NOWHERE] = 0
    for state in range(first_states[paths.layers], first_states[paths.layers + 1]):
        ways[state] = 1
    for layer in range(paths.layers - 1, -1, -1):
        for state in range(first_states[layer], first_states[layer + 1]):
            total = 0
            for choice in range(paths.choice_counts[layer]):
                total += ways[paths.children[state, choice]]
            ways[state] = min(total, MOST_DEALS)
    return int(ways[1]) if ways[1] < MOST_DEALS else 0


@inner
def _list_needs(book: Record, paths: Record) -> bool:
    """List the open cards of each clue that no other implies. Tell whether there is room for them."""
    paths.needs = 0
    for hand in range(book.hands):
        for at in range(book.clue_counts[hand]):
            cards = book.clues[hand, at] & book.possible[hand]
            for other in range(book.clue_counts[hand]):
                others = book.clues[hand, other] & book.possible[hand]
                if not others & ~cards and (others != cards or other < at):
                    break
            else:
                if paths.needs == MOST_NEEDS:
                    return False
                paths.need_hands[paths.needs] = hand
                paths.need_cards[paths.needs] = cards
                paths.needs += 1
    return True


@inner
def _pack_first_state(book: Record, paths: Record) -> bool:
    """Give each holder with open cells a field for its room. Tell whether a state fits in one word."""
    bits = paths.needs
    state = (1 << bits) - 1
    paths.guards = 0
    for holder in range(book.hands + SLOTS):
        paths.steps[holder] = paths.fields[holder] = paths.own_needs[holder] = 0
        if book.possible[holder] != book.yes[holder]:
            room = book.sizes[holder] - size(book.yes[holder])
            guard_bit = bits + 64 - leading_zeros(room)
            if guard_bit >= 63:
                return False
            paths.steps[holder] = 1 << bits
            paths.fields[holder] = (1 << guard_bit) - (1 << bits)
            paths.guards |= 1 << guard_bit
            state |= room << bits
            bits = guard_bit + 1
    for need in range(paths.needs):
        paths.own_needs[paths.need_hands[need]] |= 1 << need
    paths.states[1] = state | paths.guards
    return True


@inner
def _order_cards(book: Record, paths: Record) -> int:
    """Order the open cards clue by clue, always finishing the shortest, and return the set of them all."""
    open_cards = 0
    for holder in range(book.hands + SLOTS):
        open_cards |= book.possible[holder] ^ book.yes[holder]
    left = open_cards
    paths.layers = 0
    while left:
        nearest, least = left, 1 << 30
        whole = 0
        for need in range(paths.needs):
            cards = paths.need_cards[need]
            length = (size(cards & left) * MAX_CARDS + size(cards)) * MOST_HOLDERS + paths.need_hands[need]
            if cards & left and (length < least or (length == least and np.uint64(cards) < np.uint64(whole))):
                nearest, least, whole = cards & left, length, cards
        left ^= nearest
        while nearest:
            paths.cards[paths.layers] = lowest_number(nearest)
            paths.layers += 1
            nearest &= nearest - 1
    return open_cards


@inner
def _place_card(book: Record, paths: Record, layer: int, later: int) -> bool:
    """Find the states that follow from placing a layer's card. Tell whether there is room for them.

    A state is dropped if a holder has too many cards, or too few to come, or if a clue has lost its last chance.
    """
    card = 1 << paths.cards[layer]
    guards = paths.guards
    limits, rooms, expiring, met, choices = guards, 0, 0, 0, 0
    for holder in range(book.hands + SLOTS):
        room = book.sizes[holder] - size(book.yes[holder])
        limits += min(room, size(book.possible[holder] & later)) * paths.steps[holder]
        rooms |= paths.fields[holder]
        if book.possible[holder] & card:
            paths.choices[layer, choices] = holder
            choices += 1
    paths.choice_counts[layer] = choices
    for need in range(paths.needs):
        expiring |= 0 if paths.need_cards[need] & later else 1 << need
        met |= 1 << need if paths.need_cards[need] & card else 0

    first, end = paths.first_states[layer], paths.first_states[layer + 1]
    last_slot = min(MOST_SLOTS, 2 << (64 - leading_zeros((end - first) * choices))) - 1
    states, numbers = paths.states, paths.numbers
    for slot in range(last_slot + 1):
        numbers[slot] = NOWHERE
    count = end
    for choice in range(choices):
        holder = paths.choices[layer, choice]
        step, field, own_needs = paths.steps[holder], paths.fields[holder], paths.own_needs[holder]
        for state in range(first, end):
            after = (states[state] - step) & ~(met & own_needs)
            is_alive = (after & (guards | expiring) == guards) & ((limits - (after & rooms)) & guards == guards)
            child = NOWHERE
            if is_alive & ((after & field != 0) | (after & own_needs == 0)):
                slot = (after * 0x2545F4914F6CDD1D) >> 40 & last_slot
                while numbers[slot] != NOWHERE and states[numbers[slot]] != after:
                    slot = (slot + 1) & last_slot
                child = numbers[slot]
                if child == NOWHERE:
                    if count == MOST_STATES:
                        return False
                    states[count] = after
                    child = numbers[slot] = count
                    count += 1
            paths.children[state, choice] = child
    paths.first_states[layer + 2] = count
    return True


@kernel
def deals_of_ranks(book: Record, paths: Record, ranks: Numbers, places: NDArray[np.int8]) -> None:
    """Write the deal of each rank into a column of `places`, which has a row for each card. The ranks are used up."""
    for holder in range(book.hands + SLOTS):
        cards = book.yes[holder]
        while cards:
            for deal in range(len(ranks)):
                places[lowest_number(cards), deal] = min(holder, book.hands)
            cards &= cards - 1
    states = np.ones(len(ranks), np.int64)
    for layer in range(paths.layers):
        its_places, choices = places[paths.cards[layer]], paths.choices[layer]
        for deal in range(len(ranks)):
            children = paths.children[states[deal]]
            rank = ranks[deal]
            chosen = total = skipped = 0
            for choice in range(paths.choice_counts[layer] - 1):
                total += paths.ways[children[choice]]
                chosen += total <= rank
                skipped = total if total <= rank else skipped
            ranks[deal] = rank - skipped
            its_places[deal] = min(choices[chosen], book.hands)
            states[deal] = children[chosen]
