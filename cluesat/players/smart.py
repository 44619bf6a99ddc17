"""SMART: the question that leaves the least doubt about the envelope."""

from collections.abc import Sequence

import numpy as np

from cluesat.counting.deals import Deals, Floats, Indices
from cluesat.counting.estimate import count_deals
from cluesat.counting.progress import promise
from cluesat.counting.scores import all_suggestions, asking_weights, outcomes
from cluesat.deduction.notebook import engine_of
from cluesat.model.deck import Trio
from cluesat.model.events import Suggestion
from cluesat.players.player import Player
from cluesat.players.seat import Seat

DEALS = 120
LEVEL_SCORES = 1e-9


class Smart(Player):
    """Plays every suggestion against up to 120 fitting deals from CP-SAT."""

    def deals(self, seat: Seat) -> Deals:
        from cluesat.counting.enumeration import enumerate_deals

        return enumerate_deals(engine_of(seat.notebook).grid, DEALS, seat.random.getrandbits(31)).deals

    def scores(self, seat: Seat, suggestions: Indices) -> Floats:
        """The bits of doubt that each suggestion is expected to leave."""
        layout, deals = engine_of(seat.notebook).layout, self.deals(seat)
        weights = asking_weights(deals, layout.table, seat.name, seat.notebook.events)
        return outcomes(deals, weights, layout, seat.name, suggestions).bits_left()

    def ask(self, seat: Seat) -> Sequence[str]:
        deck = seat.notebook.deck
        suggestions = all_suggestions(deck, seat.room)
        scores = self.scores(seat, suggestions)
        for trio in _fruitless(seat):
            scores[(suggestions == [deck.index[card] for card in trio]).all(axis=1)] = np.inf
        best = suggestions[scores <= scores.min() + LEVEL_SCORES]
        ranks = promise(engine_of(seat.notebook).grid, seat.name, best)
        return [deck.cards[card] for card in seat.random.choice(best[ranks == ranks.max()].tolist())]


class SmartExact(Smart):
    """The same scoring, on exactly uniform deals from the layered count."""

    def deals(self, seat: Seat) -> Deals:
        return count_deals(engine_of(seat.notebook).grid, runs=1)[0].sample(DEALS, seat.random)


def _fruitless(seat: Seat) -> list[Trio]:
    """This seat's questions that taught it nothing. Players repeat a card, so they would teach nothing again."""
    steps = engine_of(seat.notebook).steps_by_turn
    return [
        event.cards
        for turn, event in enumerate(seat.notebook.events, 1)
        if isinstance(event, Suggestion) and event.by == seat.name and steps[turn] == steps[turn - 1]
    ]
