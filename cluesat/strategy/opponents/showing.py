"""What it says about a hand that its holder showed one card, and not another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from cluesat.deduction.facts import event_facts
from cluesat.model.bits import members
from cluesat.model.events import Event, Suggestion
from cluesat.strategy.opponents.choices import Figures
from cluesat.strategy.opponents.minds import Masks, Minds

ORDERS = list(permutations(range(3)))
"""A player may show at random, or part with the categories in one of these orders."""
AT_RANDOM = 0.5
"""The share of the players who do the first."""
OUT_OF_ORDER = 0.1
"""How often the others show at random too."""


def log_chance_of_cards_shown(events: Sequence[Event], me: str, minds: Minds) -> Figures:
    """In each deal, of those that were shown to this seat."""
    at_random: dict[int, Figures] = defaultdict(lambda: np.ones(1))
    in_order: dict[int, Figures] = defaultdict(lambda: np.ones(1))
    for holder, card, asked in _first_shows(events, me, minds):
        matching = minds.held[holder] & minds.mask(asked)
        by_lot = 1 / np.bitwise_count(matching).astype(float)
        comes_first = np.array([matching & earlier == 0 for earlier in _cards_before(card, minds)])
        at_random[holder] = at_random[holder] * by_lot
        in_order[holder] = in_order[holder] * ((1 - OUT_OF_ORDER) * comes_first + OUT_OF_ORDER * by_lot)

    found = np.zeros(minds.seen.shape[-1])
    for holder in at_random:
        found += np.log(AT_RANDOM * at_random[holder] + (1 - AT_RANDOM) * in_order[holder].mean(axis=0))
    return found


def _first_shows(events: Sequence[Event], me: str, minds: Minds) -> Iterator[tuple[int, int, int]]:
    """The holder, the card and the set of those asked about. A card that is shown again tells nothing."""
    layout = minds.layout
    seen = 0
    for event in events:
        if isinstance(event, Suggestion) and event.by == me:
            shown = event_facts(event, 0, layout).holds
            for cell in members(shown & ~seen):
                holder, card = divmod(cell, layout.width)
                yield holder, card, layout.table.deck.mask(event.caught)
            seen |= shown


def _cards_before(card: int, minds: Minds) -> Iterator[Masks]:
    """For each order, those that a player would sooner show."""
    categories = minds.categories[:, 0].tolist()
    own = next(number for number, cards in enumerate(categories) if cards >> card & 1)
    for order in ORDERS:
        yield minds.mask(sum(categories[number] for number in order[: order.index(own)]))
