"""The layered count of `counting/layers.py`, as far as is needed to find the deal of each rank."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.kernels.compiling import Floats, Numbers, inner, kernel

CARD, EXPIRING, LIMITS, CHOICES_END = range(4)
"""What is known of each move."""
PLACE, STEP, MEETS, FIELD, OWN_NEEDS = range(5)
"""And of each choice of a place for its card."""

NOWHERE = 0
"""The number of the state from which no deal can be finished. The first state is the next."""


class Paths(NamedTuple):
    """States are numbered through all the layers."""

    children: NDArray[np.int32]
    """By state and choice."""
    ways: Floats
    """To finish a deal from each state. Empty if the states were too many."""


@kernel
def count_paths(moves: Numbers, choices: Numbers, start: int, guards: int, rooms: int, most_states: int) -> Paths:
    widest = 0
    for move in range(len(moves)):
        widest = max(widest, moves[move, CHOICES_END] - _first_choice(moves, move))
    states = np.empty(most_states, np.int64)
    children = np.empty((most_states, widest), np.int32)
    layer_starts = np.empty(len(moves) + 1, np.int64)
    states[1] = start
    layer_starts[0] = 1
    count = 2
    for move in range(len(moves)):
        end = count
        layer_starts[move + 1] = end
        first_choice = _first_choice(moves, move)
        slots = 16
        while slots < 2 * (end - layer_starts[move]) * (moves[move, CHOICES_END] - first_choice):
            slots *= 2
        numbers = np.zeros(slots, np.int32)
        for state in range(layer_starts[move], end):
            for choice in range(first_choice, moves[move, CHOICES_END]):
                after = (states[state] - choices[choice, STEP]) & ~choices[choice, MEETS]
                child = NOWHERE
                if _is_alive(after, moves, move, choices, choice, guards, rooms):
                    slot = _slot_of(after, numbers, states)
                    if numbers[slot] == NOWHERE:
                        if count == most_states:
                            return Paths(children, np.empty(0))
                        states[count] = after
                        numbers[slot] = count
                        count += 1
                    child = numbers[slot]
                children[state, choice - first_choice] = child

    ways = np.zeros(count)
    for state in range(layer_starts[len(moves)], count):
        ways[state] = 1
    for move in range(len(moves) - 1, -1, -1):
        for state in range(layer_starts[move], layer_starts[move + 1]):
            for choice in range(moves[move, CHOICES_END] - _first_choice(moves, move)):
                ways[state] += ways[children[state, choice]]
    return Paths(children, ways)


@inner
def _first_choice(moves: Numbers, move: int) -> int:
    return int(moves[move - 1, CHOICES_END]) if move else 0


@inner
def _is_alive(state: int, moves: Numbers, move: int, choices: Numbers, choice: int, guards: int, rooms: int) -> bool:
    """No holder has too many cards, or too few to come; and no clue has lost its last chance."""
    if (state & (guards | moves[move, EXPIRING])) != guards:
        return False
    if (((moves[move, LIMITS] | guards) - (state & rooms)) & guards) != guards:
        return False
    is_full = not state & choices[choice, FIELD]
    return not (is_full and state & choices[choice, OWN_NEEDS])


@inner
def _slot_of(state: int, numbers: NDArray[np.int32], states: Numbers) -> int:
    """In a hash table of the numbers of states: the slot that has this one, or else the empty one for it."""
    last = len(numbers) - 1
    slot = ((state * 0x2545F4914F6CDD1D) >> 40) & last
    while numbers[slot] != NOWHERE and states[numbers[slot]] != state:
        slot = (slot + 1) & last
    return slot


@kernel
def walk(moves: Numbers, choices: Numbers, paths: Paths, ranks: Numbers, deals: NDArray[np.int8]) -> None:
    """Write the place of each open card into the deal of each rank."""
    for deal in range(len(ranks)):
        rank = ranks[deal]
        state = 1
        for move in range(len(moves)):
            choice = 0
            while rank >= paths.ways[paths.children[state, choice]]:
                rank -= int(paths.ways[paths.children[state, choice]])
                choice += 1
            deals[deal, moves[move, CARD]] = choices[_first_choice(moves, move) + choice, PLACE]
            state = paths.children[state, choice]
