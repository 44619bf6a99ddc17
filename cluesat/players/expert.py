"""EXPERT: it reads the other players, and plays to be first."""

from collections.abc import Sequence

from cluesat.counting.count import Counter
from cluesat.players.player import Levelled
from cluesat.players.seat import Seat
from cluesat.players.smart import scored_worth
from cluesat.strategy.opponents import race
from cluesat.strategy.opponents.beliefs import Beliefs
from cluesat.strategy.scores import all_suggestions, outcomes


class Expert(Levelled):
    """Accuses before the proof when waiting is the worse bet."""

    guessing = True
    _believed: tuple[object, Beliefs] | None = None

    def beliefs(self, seat: Seat) -> Beliefs:
        """Kept until the next event."""
        key = seat.notebook, seat.notebook.turn
        if self._believed is None or self._believed[0] != key:
            view = seat.notebook.view
            counter = Counter(rough=True)
            fitting = counter.deals(view)
            odds, _ = counter.envelopes(view, fitting)
            self._believed = key, Beliefs(seat.notebook, fitting, odds, bool(seat.tokens), seat.random)
        return self._believed[1]

    def ask(self, seat: Seat) -> Sequence[str]:
        return race.best_question(self.beliefs(seat), seat.room, self.guessing)

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        if seat.notebook.solution or not (self.guessing and seat.ending):
            return seat.notebook.solution
        stakes = race.stakes(self.beliefs(seat))
        return stakes.envelope if stakes.accuse else None

    def room_worth(self, seat: Seat) -> dict[str, float]:
        some = self.beliefs(seat).thinned(race.FEW_DEALS)
        found = outcomes(some.deals, some.weights, some.layout, seat.name, all_suggestions(seat.notebook.deck))
        return scored_worth(seat, found.bits_left())


class ExpertSafe(Expert):
    """The same player, but it accuses only on proof."""

    guessing = False
