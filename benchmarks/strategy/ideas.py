"""This script measures what each idea is worth to EXPERT, by playing the same deals with it and without it.

Run: python -m benchmarks.strategy.ideas    (about three minutes on two cores)
"""

import numpy as np

from benchmarks.strategy.tips import compare
from cluesat.players.smart import Expert
from cluesat.strategy import race
from cluesat.strategy.scores import all_suggestions, cards_named, outcomes
from cluesat.strategy.styles import Calibration


class NoReading(Expert):
    """An EXPERT that takes every fitting deal to be about as likely as any other."""

    def beliefs(self, seat):
        beliefs = super().beliefs(seat)
        beliefs.weigh(Calibration(power=0, exact_share=1))
        return beliefs


class Bolder(Expert):
    """An EXPERT that takes the evidence at full strength."""

    def beliefs(self, seat):
        beliefs = super().beliefs(seat)
        beliefs.weigh(Calibration(power=1, exact_share=0.005))
        return beliefs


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


IDEAS = {
    "read the opponents": ("expert", NoReading),
    "accuse before the proof": ("expert", "expert-safe"),
    "score questions by the chance of being first": ("expert", LeastDoubt),
    "count what onlookers learn": ("expert", IgnoresLeaks),
    "take the evidence at full strength": (Bolder, "expert"),
}

if __name__ == "__main__":
    compare(IDEAS, "smart-exact", 600, board=False)
