"""How many deals have each envelope: a backward pass with a column for each choice of envelope cards."""

from itertools import product
from math import prod

import numpy as np

from cluesat.counting.layers import Layers
from cluesat.model.budget import Budget

MOST_NUMBERS_AT_ONCE = 2**23


def envelope_weights(counted: Layers, budget: Budget) -> dict[int, float]:
    """The share of the deals that has each possible envelope, given as a set of cards; or else OverBudget."""
    layout = counted.layout
    envelope = len(layout.shifts) - 1
    slots = [slot.cells >> slot.shift for slot in layout.slots]
    # Cards of one category with the same choices and clues are interchangeable, so one stands for all.
    alike: dict[tuple[object, ...], list[int]] = {}
    for layer in counted.layers:
        if envelope in layer.places:
            card = 1 << layer.move.card
            slot = next(slot for slot in slots if slot & card)
            alike.setdefault((slot, *layer.places, *layer.move.meets), []).append(card)
    stands_for = {cards[0]: cards for cards in alike.values()}
    by_slot = [found for slot in slots if (found := [card for card in stands_for if card & slot])]
    known = counted.ticks >> layout.envelope_shift
    passes = _within_memory(by_slot, max((layer.child.shape[1] for layer in counted.layers), default=1))
    weights = {}
    steps_a_pass = budget.left / len(passes)  # The passes are alike, so the first tells if all would be too much.
    for followed in passes:
        with budget.share(steps_a_pass) as part:
            counts = _count(counted, sum(map(sum, followed)), slots, part)
        for chosen, weight in counts.items():
            for cards in product(*(stands_for[card] for card in stands_for if card & chosen)):
                weights[known | sum(cards)] = weight
    total = sum(weights.values())
    return {cards: weight / total for cards, weight in weights.items()}


def _within_memory(by_slot: list[list[int]], states: int) -> list[list[list[int]]]:
    """The cards to follow, halved until one pass fits."""
    longest = max(by_slot, key=len, default=[])
    if len(longest) < 2 or states * prod(len(cards) + 1 for cards in by_slot) <= MOST_NUMBERS_AT_ONCE:
        return [by_slot]
    others = [cards for cards in by_slot if cards is not longest]
    return [part for half in (longest[::2], longest[1::2]) for part in _within_memory([half, *others], states)]


def _count(counted: Layers, followed: int, slots: list[int], budget: Budget) -> dict[int, float]:
    """The deals whose open envelope cards are all among `followed`, by those cards."""
    envelope = len(counted.layout.shifts) - 1
    columns = [0]
    ways = np.ones((counted.ends + 1, 1))
    ways[-1] = 0
    earlier = followed
    for move, places, child in reversed(counted.layers):
        card = 1 << move.card
        slot = next(slot for slot in slots if slot & card)
        earlier &= ~card
        # Once a category has no followed card left, a column without one of them can never be completed.
        kept = [n for n, chosen in enumerate(columns) if chosen & slot or earlier & slot or not followed & slot]
        joined = [n for n, chosen in enumerate(columns) if card & followed and not chosen & slot]
        budget.spend(0.001 * child.size * (len(kept) + len(joined)) + 0.2 * len(columns))
        after = ways
        ways = np.zeros((child.shape[1] + 1, len(kept) + len(joined)))
        same = after if len(kept) == len(columns) else after[:, kept]
        for place, children in zip(places, child, strict=True):
            if place != envelope:
                ways[:-1, : len(kept)] += same.take(children, axis=0)
            elif joined:
                ways[:-1, len(kept) :] = after[:, joined].take(children, axis=0)
        columns = [columns[n] for n in kept] + [columns[n] | card for n in joined]
    return {chosen: weight for chosen, weight in zip(columns, ways[0].tolist(), strict=True) if weight}
