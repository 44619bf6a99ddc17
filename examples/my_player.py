"""A player of your own. Try it: cluesat bench --levels perfect,examples/my_player.py:Gambler --against perfect"""

from collections.abc import Sequence

import cluesat


class Gambler(cluesat.Player):
    """Asks about the likeliest envelope, and accuses once it is four times in five right."""

    def ask(self, seat: cluesat.Seat) -> Sequence[str]:
        return cluesat.odds(seat.notebook).envelopes[0].cards

    def accuse(self, seat: cluesat.Seat) -> Sequence[str] | None:
        cards, chance = cluesat.odds(seat.notebook).envelopes[0]
        return cards if chance >= 0.8 else None
