"""EXPERT: it reads the other players, and plays to be first."""

from collections.abc import Sequence

from cluesat.counting.count import deals_to_draw
from cluesat.players.player import Levelled
from cluesat.players.seat import Seat
from cluesat.players.smart import scored_worth
from cluesat.strategy.opponents import race
from cluesat.strategy.opponents.beliefs import DEALS, Beliefs
from cluesat.strategy.scores import all_suggestions, outcomes


class Expert(Levelled):
    """Accuses before the proof when waiting is the worse bet."""

    guessing = True
    _believed: tuple[object, Beliefs] | None = None

    def beliefs(self, seat: Seat, count: int = DEALS) -> Beliefs:
        """Kept until the next event."""
        key = seat.notebook, seat.notebook.turn, count
        if self._believed is None or self._believed[0] != key:
            layers = deals_to_draw(seat.notebook.view)
            self._believed = key, Beliefs(seat.notebook, layers, seat.random, bool(seat.tokens), count)
        return self._believed[1]

    def ask(self, seat: Seat) -> Sequence[str]:
        return race.best_question(self.beliefs(seat), seat.room, self.guessing)

    def show(self, seat: Seat, asker: str, cards: Sequence[str]) -> str:
        return min(cards, key=race.cards_to_show(self.beliefs(seat, race.FEW_DEALS))[asker].index)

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
