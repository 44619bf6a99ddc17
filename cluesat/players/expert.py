"""EXPERT: it reads the other players, and plays to be first."""

from collections.abc import Sequence
from functools import cached_property

from cluesat.counting.count import Counter
from cluesat.players.player import Levelled
from cluesat.players.seat import Seat
from cluesat.players.smart import scored_worth
from cluesat.strategy.opponents import race
from cluesat.strategy.opponents.beliefs import Beliefs
from cluesat.strategy.opponents.fitted import IN_PLAY
from cluesat.strategy.scores import all_suggestions, outcomes

LONGEST_ODDS = 0.06
"""While no envelope has such exact odds, a guess is so seldom better than waiting that it is not weighed."""


class _Thoughts:
    """About one position."""

    def __init__(self, seat: Seat) -> None:
        self.seat = seat
        self.position = seat.notebook, seat.notebook.turn
        view = seat.notebook.view
        counter = Counter(rough=True)
        self.fitting = counter.deals(view)
        self.odds, _ = counter.envelopes(view, self.fitting)

    @cached_property
    def beliefs(self) -> Beliefs:
        seat = self.seat
        return Beliefs(seat.notebook, self.fitting, self.odds, bool(seat.tokens), IN_PLAY, seat.random)


class Expert(Levelled):
    """Accuses before the proof when waiting is the worse bet."""

    guessing = True
    _thoughts: _Thoughts | None = None

    def _thinking(self, seat: Seat) -> _Thoughts:
        """Kept until the next event."""
        if self._thoughts is None or self._thoughts.position != (seat.notebook, seat.notebook.turn):
            self._thoughts = _Thoughts(seat)
        self._thoughts.seat = seat
        return self._thoughts

    def beliefs(self, seat: Seat) -> Beliefs:
        return self._thinking(seat).beliefs

    def ask(self, seat: Seat) -> Sequence[str]:
        return race.best_question(self.beliefs(seat), seat.room, self.guessing)

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        if seat.notebook.solution or not (self.guessing and seat.ending):
            return seat.notebook.solution
        if max(self._thinking(seat).odds.values()) < LONGEST_ODDS:
            return None
        stakes = race.stakes(self.beliefs(seat))
        return stakes.envelope if stakes.accuse else None

    def room_worth(self, seat: Seat) -> dict[str, float]:
        some = self.beliefs(seat).thinned(race.FEW_DEALS)
        found = outcomes(some.deals, some.weights, some.layout, seat.name, all_suggestions(seat.notebook.deck))
        return scored_worth(seat, found.bits_left())


class ExpertSafe(Expert):
    """The same player, but it accuses only on proof."""

    guessing = False
