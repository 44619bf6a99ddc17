"""The suspects and the weapons on the board."""

from typing import NamedTuple

from cluesat.model.board import Spot
from cluesat.model.deck import Deck, Trio
from cluesat.notation.board import board_for, the_board


class Pieces(NamedTuple):
    """Where everything stands. Clones of a game share this, so each change makes a new one."""

    tokens: dict[str, Spot]
    """Of every suspect, played or not."""
    weapons: dict[str, str]
    """The room of each weapon that has been named."""
    summoned: frozenset[str]
    """The suspects that a suggestion has moved since their last turn began."""

    @classmethod
    def set_out(cls, deck: Deck) -> "Pieces":
        return cls(dict(zip(deck.suspects, board_for(deck).starts, strict=True)), {}, frozenset())

    def moved(self, suspect: str, to: Spot) -> "Pieces":
        return Pieces(self.tokens | {suspect: to}, self.weapons, self.summoned)

    def gathered(self, cards: Trio) -> "Pieces":
        """A suggestion brings its suspect and its weapon to its room."""
        suspect, weapon, room = cards
        summoned = self.summoned if self.tokens[suspect] == room else self.summoned | {suspect}
        return Pieces(self.tokens | {suspect: room}, self.weapons | {weapon: room}, summoned)

    def summons_spent(self, suspect: str) -> "Pieces":
        return Pieces(self.tokens, self.weapons, self.summoned - {suspect})

    def door_cleared(self, suspect: str) -> "Pieces":
        """A token that will move no more goes into the room whose door it would block."""
        for door in the_board().doors:
            if door.outside == self.tokens[suspect]:
                return self.moved(suspect, door.room)
        return self
