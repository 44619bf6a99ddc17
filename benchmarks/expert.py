"""What EXPERT's decisions cost beside SMART's, and what each of its ideas is worth on the same deals.

Run: python benchmarks/expert.py [cost] [ideas]    (both by default: about twenty minutes on two cores)
"""

import copy
import sys
from collections import Counter
from time import perf_counter

import numpy as np
from tips import compare, rival_to_summon

import cluesat
from cluesat.counting.count import deals_to_draw
from cluesat.players.expert import Expert
from cluesat.players.smart import Smart
from cluesat.strategy.opponents import race
from cluesat.strategy.opponents.beliefs import DEALS, Beliefs
from cluesat.strategy.scores import all_suggestions, outcomes


class Deaf(Beliefs):
    """Every fitting deal is equally likely, and every opponent has the usual mix of styles."""

    def _asking(self, mind, cards, chosen):
        return 0

    def _dawdling(self, mind):
        return 0

    def _choosing(self):
        return 0


class NoReading(Expert):
    def beliefs(self, seat, count=DEALS):
        layers = deals_to_draw(seat.notebook.view)
        return Deaf(seat.notebook, layers, seat.random, bool(seat.tokens), count)


class LeastDoubt(Expert):
    """SMART's score, on EXPERT's beliefs."""

    def ask(self, seat):
        beliefs, rows = self.beliefs(seat), all_suggestions(seat.notebook.deck, seat.room)
        for some in (beliefs.thinned(race.FEW_DEALS), beliefs.thinned(race.MANY_DEALS)):
            bits = outcomes(some.deals, some.weights, some.layout, seat.name, rows).bits_left()
            rows = rows[np.argsort(bits)[: race.SHORTLIST]]
        return [seat.notebook.deck.cards[card] for card in rows[0]] if bits.min() < bits.max() else super().ask(seat)


class NoLeaks(Expert):
    def ask(self, seat):
        return race.best_question(self.beliefs(seat), seat.room, self.guessing, leaks=False)


class AnyCard(Expert):
    def show(self, seat, asker, cards):
        super().show(seat, asker, cards)  # This uses up the same chance, which keeps the two games in step.
        return next((card for card in cards if card in seat.shown_to(asker)), cards[0])


class LooksAhead(Expert):
    """In the endgame, waiting is worth the best next question, played out, and not its fitted value."""

    def accuse(self, seat):
        if seat.notebook.solution or not seat.ending or (now := race.stakes(self.beliefs(seat))).bits > 2.5:
            return super().accuse(seat)
        later = copy.copy(self.beliefs(seat))
        later.weights = later.weights * (1 - later.threats()[0]).prod(axis=0) + 1e-12
        later.weights /= later.weights.sum()
        values, _ = race.question_values(later, all_suggestions(seat.notebook.deck), guessing=True, leaks=False)
        return now.envelope if now.chance > now.survival[0] * values.max() else None


class Summons(Expert):
    """Drags a rival away from the room that it believes to be in the envelope."""

    def ask(self, seat):
        suspect, weapon, room = super().ask(seat)
        envelope, chance, _ = self.beliefs(seat).likeliest()
        return (chance > 0.2 and rival_to_summon(seat, envelope[2:])) or suspect, weapon, room


IDEAS = {
    "accuse before the proof": ("expert", "expert-safe"),
    "read the opponents": ("expert", NoReading),
    "score questions by the chance of being first": ("expert", LeastDoubt),
    "look ahead in the endgame": (LooksAhead, "expert"),
}
SMALL_IDEAS = {"count what onlookers learn": ("expert", NoLeaks), "show the card that leaks least": ("expert", AnyCard)}


def cost(players, board):
    """All of a player's decisions, for each of its questions, with the two at one table."""
    seconds, questions = Counter(), Counter()

    def timed(kind, name):
        def decide(self, *arguments):
            start = perf_counter()
            choice = getattr(kind, name)(self, *arguments)
            seconds[kind] += perf_counter() - start
            questions[kind] += name == "ask"
            return choice

        return decide

    pair = [
        type(k.__name__, (k,), {n: timed(k, n) for n in ("ask", "show", "accuse", "move")}) for k in (Expert, Smart)
    ]
    cluesat.simulate(1, ["expert", "smart"])  # This pays for the imports.
    for deal in range(1, 41):
        cluesat.simulate(2027, [pair[(seat + deal) % 2] for seat in range(players)], deal=deal, board=board)
    expert, smart = (1e3 * seconds[kind] / questions[kind] for kind in (Expert, Smart))
    print(
        f"{players} players{' on the board' * board}: {expert:.1f} ms, smart {smart:.1f} ms, ratio {expert / smart:.1f}"
    )


if __name__ == "__main__":
    if "cost" in sys.argv or not sys.argv[1:]:
        for table in ((4, False), (6, False), (4, True)):
            cost(*table)
    if "ideas" in sys.argv or not sys.argv[1:]:
        compare(IDEAS, "smart-exact", 1200, board=False)
        compare(SMALL_IDEAS, "smart-exact", 3600, board=False)
        compare({"summon a rival": (Summons, "expert")}, "most-crosses", 600)
