"""SMART: the question that leaves the least doubt about the envelope."""

from collections.abc import Sequence

import numpy as np

from cluesat.counting.deals import Deals, Floats, Indices
from cluesat.counting.estimate import count_deals
from cluesat.deduction.notebook import Notebook, engine_of
from cluesat.players.player import Player, built_in
from cluesat.players.seat import Seat
from cluesat.players.walking import scored_worth
from cluesat.strategy.progress import among, fruitless, promise
from cluesat.strategy.scores import all_suggestions, asking_weights, outcomes

DEALS = 120
LEVEL_SCORES = 1e-9


@built_in("smart")
class Smart(Player):
    """Plays every suggestion against up to 120 fitting deals from CP-SAT."""

    _scored: tuple[Notebook, int, Floats] | None = None

    def deals(self, seat: Seat) -> Deals:
        from cluesat.counting.enumeration import enumerate_deals

        return enumerate_deals(engine_of(seat.notebook).grid, DEALS, seat.random.getrandbits(31)).deals

    def scores(self, seat: Seat, suggestions: Indices) -> Floats:
        """The bits of doubt that each suggestion is expected to leave."""
        layout, deals = engine_of(seat.notebook).layout, self.deals(seat)
        weights = asking_weights(deals, layout.table, seat.name, seat.notebook.events)
        return outcomes(deals, weights, layout, seat.name, suggestions).bits_left()

    def _scores_now(self, seat: Seat) -> Floats:
        """For every suggestion. On the board, the walk and the question are chosen from the same deals."""
        if self._scored is None or self._scored[:2] != (seat.notebook, seat.notebook.turn) or not seat.tokens:
            deck = seat.notebook.deck
            suggestions = all_suggestions(deck)
            scores = self.scores(seat, suggestions)
            scores[among(suggestions, fruitless(seat.notebook), deck)] = np.inf
            self._scored = seat.notebook, seat.notebook.turn, scores
        return self._scored[2]

    def ask(self, seat: Seat) -> Sequence[str]:
        deck, scores = seat.notebook.deck, self._scores_now(seat)
        if seat.room:
            scores = scores[deck.rooms.index(seat.room) :: len(deck.rooms)]
        best = all_suggestions(deck, seat.room)[scores <= scores.min() + LEVEL_SCORES]
        ranks = promise(engine_of(seat.notebook).grid, seat.name, best)
        return [deck.cards[card] for card in seat.random.choice(best[ranks == ranks.max()].tolist())]

    def room_worth(self, seat: Seat) -> dict[str, float]:
        return scored_worth(seat, self._scores_now(seat))


@built_in("smart-exact")
class SmartExact(Smart):
    """The same scoring, on exactly uniform deals from the layered count."""

    def deals(self, seat: Seat) -> Deals:
        return count_deals(engine_of(seat.notebook).grid, runs=1)[0].sample(DEALS, seat.random)
