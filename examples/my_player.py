"""A player of your own. Try it: cluesat bench --levels perfect,examples/my_player.py:Gambler --against perfect"""

import cluesat


class Gambler(cluesat.Player):
    """Asks about the likeliest envelope, and accuses once it is four times in five right."""

    def ask(self, seat):
        return cluesat.odds(seat.notebook).envelopes[0].cards

    def accuse(self, seat):
        cards, chance = cluesat.odds(seat.notebook).envelopes[0]
        return cards if chance >= 0.8 else None
