"""The players that weigh every question against deals that fit their notebook.

SMART asks the question that leaves the least doubt about the envelope. EXPERT also reads the other players, and plays
to be first. `kernels/smart.py` asks the same questions as `SmartExact`, and must change with it.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cluesat.counting.counter import Counter, sample_of_deals
from cluesat.counting.deals import Deals, Floats, Indices
from cluesat.deduction.engine import perfect_view
from cluesat.deduction.layout import View, layout_of
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import PERFECT, RuleSet
from cluesat.model.play import players_gone, questions_asked
from cluesat.players.base import PlayerWithLevel, Seat, plain_worth
from cluesat.players.builtin import SAMPLES, WEIGHT
from cluesat.strategy import race
from cluesat.strategy.advice import wasted_questions
from cluesat.strategy.beliefs import Beliefs
from cluesat.strategy.scores import (
    all_suggestions,
    among,
    asking_weights,
    best_by_room,
    cards_named,
    doubt_left,
    promise,
    suggestions_to_try,
)

TIE_MARGIN = 1e-9
"""Suggestions whose scores differ by less than this are tied."""
WORTH_DECIMALS = 6
"""A room's worth is rounded, so that the order in which floats were summed never decides between two routes."""


class _Scored(NamedTuple):
    position: tuple[Notebook, int]
    suggestions: Indices
    scores: Floats


class Smart(PlayerWithLevel):
    """A player that tries every suggestion against a sample of fitting deals from CP-SAT."""

    _scored: _Scored | None = None

    def __init__(
        self, level: RuleSet | None = None, samples: int = SAMPLES.default, weight: float = WEIGHT.default
    ) -> None:
        super().__init__(level)
        self.samples = samples
        self.weight = weight

    def deals(self, seat: Seat) -> Deals:
        from cluesat.counting.cpsat import enumerate_deals

        return enumerate_deals(_settled_view(seat.notebook), self.samples, seat.random.getrandbits(31)).deals

    def scores(self, seat: Seat, some: Indices | None = None) -> Floats:
        """Return the bits of doubt that each suggestion is expected to leave, or each of `some`."""
        layout = layout_of(seat.notebook.table)
        deals = self.deals(seat)
        weights = asking_weights(deals, layout.table, seat.name, seat.notebook.events, self.weight)
        return doubt_left(deals, weights, layout, seat.name, some, players_gone(seat.notebook.events))

    def _scored_now(self, seat: Seat) -> _Scored:
        """Score the suggestions. On the board the scores are kept, so that the move and the question share them."""
        notebook = seat.notebook
        if self._scored is None or self._scored.position != (notebook, notebook.turn) or not seat.tokens:
            table = notebook.table
            some = suggestions_to_try(notebook.view, seat.name, seat.random) if table.house_rules else None
            suggestions = all_suggestions(table) if some is None else some
            scores = self.scores(seat, some)
            spent = questions_asked(notebook.events, seat.name) if table.house_rules else wasted_questions(notebook)
            scores[among(suggestions, spent, table.deck)] = np.inf
            self._scored = _Scored((notebook, notebook.turn), suggestions, scores)
        return self._scored

    def ask(self, seat: Seat) -> Sequence[str]:
        deck = seat.notebook.deck
        _, suggestions, scores = self._scored_now(seat)
        if seat.room:
            in_the_room = slice(deck.rooms.index(seat.room), None, len(deck.rooms))
            suggestions, scores = suggestions[in_the_room], scores[in_the_room]
        best = suggestions[scores <= scores.min() + TIE_MARGIN]
        if len(best) > 1:
            ranks = promise(seat.notebook.view, seat.name, best, players_gone(seat.notebook.events))
            best = best[ranks == ranks.max()]
        return cards_named(seat.random.choice(best.tolist()), deck)

    def room_worth(self, seat: Seat) -> dict[str, float]:
        return scored_worth(seat, self._scored_now(seat).scores)


class SmartExact(Smart):
    """A player that scores as `Smart` does, on exactly uniform deals from the exact count."""

    def deals(self, seat: Seat) -> Deals:
        return sample_of_deals(_settled_view(seat.notebook), self.samples, seat.random)


def _settled_view(notebook: Notebook) -> View:
    view = notebook.view
    return view if notebook.rules == PERFECT else perfect_view(view.layout, view.yes, view.no, view.needs)


def scored_worth(seat: Seat, bits_left: Floats) -> dict[str, float]:
    """Rate each room by how much more its best suggestion teaches than the worst of all. `plain_worth` breaks ties."""
    worst = bits_left.max(initial=0, where=np.isfinite(bits_left))
    gains = best_by_room((worst - bits_left).round(WORTH_DECIMALS), seat.notebook.deck)
    plain = plain_worth(seat)
    return {room: max(0, gain) + 1e-3 * plain[room] for room, gain in gains.items()}


# EXPERT


LEAST_ODDS_TO_GUESS = 0.06
"""While every envelope's exact odds are below this, a guess so seldom beats waiting that it is not weighed."""


class _Thoughts:
    """The odds and the beliefs that an expert has worked out for one position."""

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
        return Beliefs(seat.notebook, self.fitting, self.odds, bool(seat.tokens or seat.room), seat.random)


class Expert(PlayerWithLevel):
    """A player that reads its opponents, and accuses before the proof when waiting is the worse bet."""

    guessing = True
    needs_usual_rules = True
    _thoughts: _Thoughts | None = None

    def _thinking(self, seat: Seat) -> _Thoughts:
        """Return the odds and the beliefs for this position. They are cached until the next event."""
        if self._thoughts is None or self._thoughts.position != (seat.notebook, seat.notebook.turn):
            self._thoughts = _Thoughts(seat)
        self._thoughts.seat = seat
        return self._thoughts

    def beliefs(self, seat: Seat) -> Beliefs:
        return self._thinking(seat).beliefs

    def ask(self, seat: Seat) -> Sequence[str]:
        return race.best_question(self.beliefs(seat), [seat.room] if seat.room else [], self.guessing)

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        if seat.notebook.solution or not (self.guessing and seat.ending):
            return seat.notebook.solution
        if max(self._thinking(seat).odds.values()) < LEAST_ODDS_TO_GUESS:
            return None
        stakes = race.stakes(self.beliefs(seat))
        return stakes.envelope if stakes.accuse else None

    def room_worth(self, seat: Seat) -> dict[str, float]:
        some = self.beliefs(seat).thinned(race.FEW_DEALS)
        return scored_worth(seat, doubt_left(some.deals, some.weights, some.layout, seat.name))


class ExpertSafe(Expert):
    """An `Expert` that accuses only on proof."""

    guessing = False
