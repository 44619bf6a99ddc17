"""SMART: the question that leaves the least doubt about the envelope."""

from collections.abc import Sequence

import numpy as np

from cluesat.counting.deals import Deals, Floats
from cluesat.counting.sampling import sample_of_deals
from cluesat.deduction.engine import perfect_view
from cluesat.deduction.layout import layout_of
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import PERFECT, RuleSet
from cluesat.deduction.view import View
from cluesat.players.parameters import SAMPLES, WEIGHT
from cluesat.players.player import Levelled
from cluesat.players.seat import Seat
from cluesat.players.walking import plain_worth
from cluesat.strategy.doubt import doubt_left
from cluesat.strategy.fruitless import fruitless
from cluesat.strategy.progress import promise
from cluesat.strategy.scores import all_suggestions, among, asking_weights, best_by_room, outcomes, trio_named

LEVEL_SCORES = 1e-9


class Smart(Levelled):
    """Plays every suggestion against a sample of fitting deals from CP-SAT."""

    _scored: tuple[Notebook, int, Floats] | None = None

    def __init__(
        self, level: RuleSet | None = None, samples: int = SAMPLES.default, weight: float = WEIGHT.default
    ) -> None:
        super().__init__(level)
        self.samples = samples
        self.weight = weight

    def deals(self, seat: Seat) -> Deals:
        from cluesat.counting.enumeration import enumerate_deals

        return enumerate_deals(_settled_view(seat.notebook), self.samples, seat.random.getrandbits(31)).deals

    def scores(self, seat: Seat) -> Floats:
        """The bits of doubt that each suggestion is expected to leave."""
        layout = layout_of(seat.notebook.game.table)
        deals = self.deals(seat)
        weights = asking_weights(deals, layout.table, seat.name, seat.notebook.events, self.weight)
        if seat.tokens:  # The last bit of a score can decide between two routes.
            return outcomes(deals, weights, layout, seat.name, all_suggestions(layout.table.deck)).bits_left()
        return doubt_left(deals, weights, layout, seat.name)

    def _scores_now(self, seat: Seat) -> Floats:
        """For every suggestion. On the board, the walk and the question are chosen from the same deals."""
        if self._scored is None or self._scored[:2] != (seat.notebook, seat.notebook.turn) or not seat.tokens:
            deck = seat.notebook.deck
            suggestions = all_suggestions(deck)
            scores = self.scores(seat)
            scores[among(suggestions, fruitless(seat.notebook), deck)] = np.inf
            self._scored = seat.notebook, seat.notebook.turn, scores
        return self._scored[2]

    def ask(self, seat: Seat) -> Sequence[str]:
        deck, scores = seat.notebook.deck, self._scores_now(seat)
        if seat.room:
            scores = scores[deck.rooms.index(seat.room) :: len(deck.rooms)]
        best = all_suggestions(deck, seat.room)[scores <= scores.min() + LEVEL_SCORES]
        if len(best) > 1:
            ranks = promise(seat.notebook.view, seat.name, best)
            best = best[ranks == ranks.max()]
        return trio_named(seat.random.choice(best.tolist()), deck)

    def room_worth(self, seat: Seat) -> dict[str, float]:
        return scored_worth(seat, self._scores_now(seat))


class SmartExact(Smart):
    """The same scoring, on exactly uniform deals from the layered count."""

    def deals(self, seat: Seat) -> Deals:
        return sample_of_deals(_settled_view(seat.notebook), self.samples, seat.random)


def _settled_view(notebook: Notebook) -> View:
    view = notebook.view
    return view if notebook.rules == PERFECT else perfect_view(view.layout, view.yes, view.no, view.needs)


def scored_worth(seat: Seat, bits_left: Floats) -> dict[str, float]:
    """From every suggestion's score: what the best in each room teaches beyond the worst. Plain worth breaks ties."""
    worst = bits_left.max(initial=0, where=np.isfinite(bits_left))
    gains = best_by_room(worst - bits_left, seat.notebook.deck)
    plain = plain_worth(seat)
    return {room: max(0, gain) + 1e-3 * plain[room] for room, gain in gains.items()}
