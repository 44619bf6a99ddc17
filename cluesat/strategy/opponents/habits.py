"""How each style of player asks, and how soon it finishes. `benchmarks/fit_expert.py` fits the numbers."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.strategy.opponents.minds import Masks, Minds, solved, union

Figures = NDArray[Any]

FITTED = Path(__file__).with_name("fitted.json")
_BITS = np.log2(np.arange(1, 66, dtype=np.float32))


class Habits(NamedTuple):
    """A row for each style. The last row is a player who asks at random."""

    asking: Figures
    """How much each class of card is liked."""
    dawdling: Figures
    """The chance of not accusing when the rules here have the envelope."""
    finishing: Figures
    """The weights of `nearness`: first for winning on the next turn, then on the one after."""
    prospects: Figures
    """The weights of `race.outlook`. One row only."""


@cache
def habits(board: bool) -> Habits:
    fitted = json.loads(FITTED.read_text())["board" if board else "plain"]
    return Habits(*(np.array(fitted[name], np.float32) for name in Habits._fields))


def card_classes(minds: Minds, mind: int) -> Masks:
    """Every card sorted by how one opponent sees it: an entry for each class, category and deal."""
    doubts, seat = minds.doubts[mind], minds.seats[mind]
    possible, own = doubts | minds.held, minds.held[seat] & minds.categories
    open_category = np.where(doubts[-3:] != 0, minds.categories, 0)
    candidates, elsewhere = possible[-3:] & open_category, minds.categories & ~possible[-3:] & ~own
    at_least = [minds.kind(minds.layout.cards)]  # Entry n: the cards that n or more other hands may hold.
    for holder in range(len(possible) - 3):
        if holder != seat:
            more = [cards & possible[holder] for cards in at_least]
            at_least = [at_least[0], *(a | b for a, b in zip(at_least[1:], more, strict=False)), more[-1]]
    vaguest = sharpest = candidates
    for rising, falling in zip(at_least[1:], at_least[:0:-1], strict=True):
        vaguest = np.where(some := candidates & rising, some, vaguest)
        sharpest = np.where(some := candidates & ~falling, some, sharpest)
    unplaced, clued = union(doubts), np.zeros_like(minds.held[0])
    for holder, cards, _ in minds.clues:
        clued |= (possible[holder] & cards) * (minds.held[holder] & cards & ~unplaced == 0)
    ranks = vaguest & sharpest, vaguest & ~sharpest, sharpest & ~vaguest, candidates & ~vaguest & ~sharpest
    known = [cards & part for cards in (own, elsewhere) for part in (open_category, ~open_category)]
    return np.array([*known, possible[-3:] & ~open_category, *(r & part for r in ranks for part in (clued, ~clued))])


def nearness(minds: Minds, doubts: Masks, gap: Any) -> Figures:
    """Signs that a mind will finish on its next turn, which is `gap` turns off. The first axis is the sign."""
    rivals, hands = doubts[..., -3:, :], doubts[..., :-3, :]
    others = np.float32(max(1, hands.shape[-2] - 1))
    counts = np.bitwise_count(rivals)
    bits = _BITS[counts].sum(axis=-2)
    hiding = np.bitwise_count(hands[..., None, :, :] & minds.held[-3:, None]).sum(axis=-2, dtype=np.uint8)
    hidden = hiding.sum(axis=-2, dtype=np.uint8) / others
    vague = np.bitwise_count(hands & union(rivals)[..., None, :]).sum(axis=-2, dtype=np.float32)
    signs = [
        1,
        bits,
        bits * bits / 8,
        (counts > 0).sum(axis=-2, dtype=np.uint8),
        counts[..., 2, :] > 0,
        hidden,
        (hiding == others).sum(axis=-2, dtype=np.uint8),
        vague / others / (1 + counts.sum(axis=-2, dtype=np.float32)),
        gap,
        gap * hidden / 3,
        others - 3,
        solved(doubts),
    ]
    found = np.empty((len(signs), *bits.shape), np.float32)
    for row, sign in zip(found, signs, strict=True):
        row[...] = sign
    return found


def logistic(score: Figures) -> Figures:
    chance = np.asarray(0.5 * score)
    np.tanh(chance, out=chance)  # In place, since fresh arrays of this size cost more than the arithmetic.
    chance *= 0.5
    chance += 0.5
    return chance
