"""This script measures what each idea is worth to EXPERT, by playing the same deals with it and without it.

It covers the ideas that EXPERT has, and those that were dropped.

Run: python -m benchmarks.strategy.ideas [kept] [dropped] [playouts] [self-play]
All the parts together take about forty minutes on two cores.
"""

import sys
from functools import partial

import msgspec
import numpy as np

from benchmarks.common import in_parallel
from benchmarks.strategy.fit_race import fit_prospects, wait_and_see
from benchmarks.strategy.playouts import wins_in_playouts
from benchmarks.strategy.tips import compare
from cluesat.players.smart import Expert
from cluesat.strategy import race
from cluesat.strategy.beliefs import Beliefs
from cluesat.strategy.race import threats_of
from cluesat.strategy.scores import all_suggestions, cards_named, outcomes
from cluesat.strategy.styles import Calibration, fitted

PLAYOUTS = 16
QUESTIONS_PLAYED_OUT = 3
ENDGAME_BITS = 3
WORTH_OF_A_SECRET = 0.01
"""The chance of winning that `Secretive` will give up to name one of its own cards."""


class NoReading(Expert):
    """An EXPERT that takes every fitting deal to be about as likely as any other."""

    def beliefs(self, seat):
        beliefs = super().beliefs(seat)
        beliefs.weigh(Calibration(power=0, exact_share=1))
        return beliefs


class Cautious(Expert):
    """An EXPERT that trusts its reading only as far as the advice to people does."""

    def beliefs(self, seat):
        thoughts = self._thinking(seat)
        calibration = fitted().record.calibration
        return Beliefs(seat.notebook, thoughts.fitting, thoughts.odds, bool(seat.tokens), calibration, seat.random)


class LeastDoubt(Expert):
    """An EXPERT that scores questions as SMART does, but on its own beliefs."""

    def ask(self, seat):
        beliefs = self.beliefs(seat)
        deck = seat.notebook.deck
        rows = all_suggestions(seat.notebook.table, seat.room)
        for some in (beliefs.thinned(race.FEW_DEALS), beliefs):
            bits = outcomes(some.deals, some.weights, some.layout, seat.name, rows).bits_left()
            rows = rows[np.argsort(bits)[: race.SHORTLIST]]
        return cards_named(rows[0], deck) if bits.min() < bits.max() else super().ask(seat)


class IgnoresLeaks(Expert):
    """An EXPERT that ignores what the onlookers would learn from an answer."""

    def ask(self, seat):
        best = race.shortlist(self.beliefs(seat), [seat.room] if seat.room else [], self.guessing)
        return cards_named(best.questions[best.worth.argmax()], seat.notebook.deck)


class ShowsLeast(Expert):
    """An EXPERT that, if it must show a new card, shows the one that helps the asker least."""

    def show(self, seat, asker, cards):
        usual = super().show(seat, asker, cards)
        if usual in seat.shown_to(asker):
            return usual
        return min(cards, key=partial(self.danger, self.beliefs(seat).thinned(race.FEW_DEALS), asker))

    def danger(self, beliefs, asker, card):
        minds = beliefs.minds
        doubts = minds.propagate(minds.doubts & ~minds.mask(beliefs.notebook.deck.mask([card])))
        threats = threats_of(minds, doubts, beliefs.traits, beliefs.playing)
        return sum(chances[beliefs.opponents.index(asker)] @ beliefs.weights for chances in threats)


class Secretive(Expert):
    """An EXPERT that gives up a little to name its own cards, since a reader takes those it avoids for its hand."""

    def ask(self, seat):
        beliefs = self.beliefs(seat)
        deck = seat.notebook.deck
        best = race.shortlist(beliefs, [seat.room] if seat.room else [], self.guessing)
        names_own = np.isin(best.questions, [deck.index[card] for card in seat.hand]).any(axis=1)
        values = best.values + WORTH_OF_A_SECRET * names_own
        return cards_named(best.questions[values.argmax()], deck)


class PlaysOutQuestions(Expert):
    """An EXPERT that, in the endgame, chooses among its best questions by playouts."""

    def ask(self, seat):
        beliefs = self.beliefs(seat)
        if beliefs.bits > ENDGAME_BITS:
            return super().ask(seat)
        shortlist = race.shortlist(beliefs, [seat.room] if seat.room else [], self.guessing)
        best = shortlist.questions[np.argsort(-shortlist.values)[:QUESTIONS_PLAYED_OUT]]
        questions = [cards_named(row, seat.notebook.deck) for row in best]
        wins = wins_in_playouts(beliefs, questions, PLAYOUTS, seat.random)
        return questions[np.argmax(wins)]


class PlaysOutWaiting(Expert):
    """An EXPERT that, in the endgame, chooses between accusing and waiting by playouts."""

    def accuse(self, seat):
        if seat.notebook.solution or not seat.ending or self.beliefs(seat).bits > ENDGAME_BITS:
            return super().accuse(seat)
        beliefs = self.beliefs(seat)
        ((envelope, chance),) = beliefs.envelopes(1)
        (waiting,) = wins_in_playouts(beliefs, [None], 3 * PLAYOUTS, seat.random)
        return envelope if chance > waiting else None


def with_prospects(prospects):
    record = msgspec.structs.replace(fitted().record, prospects=prospects)

    class SelfTaught(Expert):
        def beliefs(self, seat):
            beliefs = super().beliefs(seat)
            beliefs.model = fitted()._replace(record=record)
            return beliefs

    return SelfTaught


def try_kept():
    ideas = {
        "read the opponents": ("expert", NoReading),
        "accuse before the proof": ("expert", "expert-safe"),
        "score questions by the chance of being first": ("expert", LeastDoubt),
        "be bolder than the advice": ("expert", Cautious),
    }
    compare(ideas, "smart-exact", 600, board=False)
    compare({"count what onlookers learn": ("expert", IgnoresLeaks)}, "smart-exact", 2400, board=False)


def try_dropped():
    compare({"show the least telling card": (ShowsLeast, "expert")}, "smart-exact", 600, board=False)
    compare({"hide its hand": (Secretive, "expert")}, "expert", 400, board=False)


def try_playouts():
    ideas = {"play out questions": (PlaysOutQuestions, "expert"), "play out waiting": (PlaysOutWaiting, "expert")}
    compare(ideas, "smart-exact", 240, board=False)


def try_self_play():
    games = in_parallel(partial(wait_and_see, against="expert"), range(1, 301))
    taught = with_prospects(fit_prospects(games, fitted().record.prospects))
    compare({"a value fitted by self-play": (taught, "expert")}, "smart-exact", 600, board=False)


TRIALS = {"kept": try_kept, "dropped": try_dropped, "playouts": try_playouts, "self-play": try_self_play}

if __name__ == "__main__":
    for name in sys.argv[1:] or TRIALS:
        TRIALS[name]()
