"""This script checks marks and odds on far more positions than the tests have time for.

Small decks are checked against brute force, with every odd set-up: a category of one card, empty hands, piles, hand
sizes that are uneven or not known, and up to ten players. Decks of the published sizes are checked against the naive
rules and the true deal.

Run: python -m benchmarks.deduction.oracle [POSITIONS]    (100,000 by default: about ten minutes on two cores)
"""

import sys
from collections import Counter
from math import factorial, isclose, prod
from random import Random

import cluesat
from benchmarks.common import in_parallel
from cluesat.model.cards import Pile, Table, deal_clockwise
from cluesat.model.events import Game
from tests import twins
from tests.games import LEVELS, large_deck, marks, random_deal, random_event

POSITIONS_A_GAME = 10
MOST_DEALS_LISTED = 3000
PUBLISHED_SIZES = ((6, 6, 9), (6, 6, 9), (6, 9, 9), (10, 8, 12))


def odd_table(random, small):
    """Return a random table, and the true size of each hand and pile."""
    deck = large_deck([random.randint(1, 4) for _ in range(3)] if small else random.choice(PUBLISHED_SIZES))
    players = tuple(f"P{seat}" for seat in range(random.choice([2, 2, 3, 3, 4, 4, 5, 6, 7, 10])))
    left, piles = len(deck.cards) - 3, []
    for number in range(random.choice([0, 0, 0, 1, 2, 4])):
        piles.append(Pile(f"T{number}", random.randint(0, min(left, 2))))
        left -= piles[-1].cards
    sizes = list(deal_clockwise(deck, len(players), tuple(piles)))
    random.shuffle(sizes)
    stated = sizes
    if random.random() < 0.2:
        dealt_to = Counter(random.choices(range(len(players)), k=left))
        stated = sizes = [dealt_to[seat] for seat in range(len(players))]
    elif random.random() < 0.4:
        stated = [size if random.random() < 0.3 else None for size in sizes]
    table = Table(deck, players, tuple(stated), tuple(piles), random.choice(["first", "everyone"]))
    return table, [*sizes, *(pile.cards for pile in piles)]


def can_be_listed(table, sizes):
    ways_to_size = 2 ** table.sizes.count(None)
    deals = prod(map(len, table.deck.categories)) * factorial(sum(sizes)) // prod(map(factorial, sizes))
    return deals * ways_to_size <= MOST_DEALS_LISTED


def check_marks(notebooks, truth):
    for level, notebook in notebooks.items():
        found = marks(notebook)
        assert all((truth[card] == place) == (value == "yes") for (card, place), value in found.items()), level
        assert level == "perfect" or found == twins.marks_by_rules(notebook.game, level), level


def check_odds(notebook, truth, deals):
    """Check the odds against the true deal, and against all the fitting `deals` unless that is None."""
    odds, deck = cluesat.odds(notebook), notebook.deck
    envelopes = dict(odds.envelopes)
    assert envelopes[envelope_of(truth, deck)] > 0
    assert all(odds[card, place] > 0 for card, place in truth.items())
    for card, row in odds.to_dict()["grid"].items():
        for place, chance in row.items():
            assert notebook[card, place].value == {0: "no", 1: "yes"}.get(chance, "unknown")
    if deals is None:
        return
    assert (odds.exact, odds.deals) == (True, len(deals))
    held = Counter(cell for where in deals for cell in where.items())
    assert all(isclose(odds[cell], count / len(deals)) for cell, count in held.items())
    assert all(isclose(sum(odds[card, place] for place in notebook.places), 1) for card in deck.cards)
    assert {cell for cell in held if held[cell] == len(deals)} == {c for c, v in marks(notebook).items() if v == "yes"}
    true_envelopes = Counter(envelope_of(where, deck) for where in deals)
    assert envelopes.keys() == true_envelopes.keys()
    assert all(isclose(envelopes[cards], count / len(deals)) for cards, count in true_envelopes.items())


def envelope_of(where, deck):
    return tuple(card for card in deck.cards if where[card] == "envelope")


def check_game(seed):
    """Check one game, and return how many positions of each kind it had. An AssertionError names the seed."""
    random, small = Random(seed), seed % 10 != 0
    table, sizes = odd_table(random, small)
    while small and not can_be_listed(table, sizes):
        table, sizes = odd_table(random, small)
    truth = random_deal(table, sizes, random)
    me = random.choice([None, table.players[0]])
    start = Game(table, me, tuple(card for card in table.deck.cards if truth[card] == me))
    deals = twins.fitting_deals(start) if small else None
    notebooks = {level: cluesat.Notebook(start, level) for level in LEVELS}
    open_positions = 0
    for _ in range(POSITIONS_A_GAME):
        for _ in range(1 if small else 5):
            event = random_event(table, truth, random)
            deals = deals and [where for where in deals if twins.true_of(event, where)]
            for notebook in notebooks.values():
                notebook.record(event)
        try:
            check_marks(notebooks, truth)
            check_odds(notebooks["perfect"], truth, deals)
        except AssertionError as error:
            raise AssertionError(f"seed {seed}, event {notebooks['basic'].turn}") from error
        open_positions += notebooks["perfect"].view.unknown != 0
    kinds = {
        "positions": True,
        "against brute force": small,
        "with piles": bool(table.piles),
        "with a hand of unknown size": None in table.sizes,
        "with an empty hand": 0 in sizes[: len(table.players)],
    }
    return Counter(
        {kind: POSITIONS_A_GAME * is_so for kind, is_so in kinds.items()} | {"with open cells": open_positions}
    )


if __name__ == "__main__":
    games = int(sys.argv[1] if sys.argv[1:] else 100_000) // POSITIONS_A_GAME
    tally = sum(in_parallel(check_game, range(games)), Counter())
    print("No disagreement in", ", ".join(f"{count:,} {kind}" for kind, count in tally.items()))
