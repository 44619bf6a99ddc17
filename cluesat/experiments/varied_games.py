"""Games for their events: long ones, among players with short names, and if wanted with wrong accusations."""

from collections.abc import Sequence
from math import prod

from cluesat.game.chance import Luck
from cluesat.game.history import History
from cluesat.game.state import dealt
from cluesat.model.arguments import Whole
from cluesat.model.deck import Deck
from cluesat.model.table import Table
from cluesat.notation.set_up import IN_ORDER, new_table, numbered_table
from cluesat.players.loop import Loop
from cluesat.players.player import Maker
from cluesat.players.seat import Seat
from cluesat.players.standard import Basic

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Joe")


class Rash(Basic):
    """It guesses once a few envelopes are left."""

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        candidates = seat.notebook.candidates
        return [seat.random.choice(cards) for cards in candidates] if prod(map(len, candidates)) <= 6 else None


def named_table(players: Whole, edition: str | Deck) -> Table:
    return new_table(NAMES[: len(numbered_table(players, edition).players)], edition, IN_ORDER)


def history_of(table: Table, makers: Sequence[Maker], luck: Luck) -> History:
    return Loop(dealt(table, luck, None), makers, table.players, luck).play().history
