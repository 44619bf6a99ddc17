"""How soon each opponent may win."""

from typing import NamedTuple

import numpy as np

from cluesat.model.deck import ROOM
from cluesat.strategy.opponents.choices import Figures
from cluesat.strategy.opponents.fitted import fitted
from cluesat.strategy.opponents.minds import HANDS, SLOTS, Masks, Minds, Truths, solved, union
from cluesat.strategy.opponents.signs import Signs, chance_from
from cluesat.strategy.opponents.styles import Traits

_BITS = np.log2(np.arange(1, 66, dtype=np.float32))
"""By the number of a category's wrong candidates."""


class Threats(NamedTuple):
    """By opponent and deal."""

    next_turn: Figures
    """The chance of winning on it, if it comes."""
    turn_after: Figures


def threats_of(minds: Minds, doubts: Masks, traits: Traits, playing: Truths) -> Threats:
    """As this seat's turn ends."""
    signs = nearness(minds, doubts, traits, playing)
    record = fitted().record
    chances = (chance_from(signs, weights) for weights in (record.next_turn, record.turn_after))
    return Threats(*(np.where(playing[:, None], chance, 0) for chance in chances))


def nearness(minds: Minds, doubts: Masks, traits: Traits, playing: Truths) -> Signs:
    """Signs that a mind will soon finish."""
    rivals = doubts[..., SLOTS, :]
    hands = doubts[..., HANDS, :]
    other_hands = max(1, hands.shape[-2] - 1)
    rival_counts = np.bitwise_count(rivals)
    bits = _BITS.take(rival_counts).sum(axis=-2)

    # By category: in how many hands the true card may still be, for all that they know.
    hiding_places = _count(np.bitwise_count(hands[..., None, :, :] & minds.held[SLOTS, None]))
    hidden = _count(hiding_places) / np.float32(other_hands)
    rivals_places = _count(np.bitwise_count(hands & union(rivals)[..., None, :]))
    vagueness = rivals_places / (np.float32(other_hands) * (1 + _count(rival_counts)))

    turns_before = (playing.cumsum() - 1).astype(np.float32)[:, None]
    is_solved = solved(doubts).astype(np.float32)
    is_room_open = (rival_counts[..., ROOM, :] > 0).astype(np.float32)
    return {
        "always": 1,
        "bits": bits,
        "bits_squared": bits * bits / 8,
        "open_categories": _count(rival_counts > 0).astype(np.float32),
        "room_open": is_room_open,
        "hidden": hidden,
        "wholly_hidden": _count(hiding_places == other_hands).astype(np.float32),
        "vagueness": vagueness,
        "turns_before": turns_before,
        "turns_before_if_hidden": turns_before * hidden / 3,
        "crowd": other_hands - 3,
        "solved": is_solved,
        "solved_but_dawdling": is_solved * traits.dawdling,
        "pace": traits.pace,
        "pace_by_bits": traits.pace * bits / 3,
        "pace_if_hidden": traits.pace * hidden,
        "board": traits.board,
        "board_if_room_open": traits.board * is_room_open,
    }


def _count(numbers: Figures) -> Figures:
    """Over the last axis but one. In bytes it is quicker."""
    found: Figures = numbers.sum(axis=-2, dtype=np.uint16 if numbers.shape[-2] > 3 else np.uint8)
    return found
