"""All chance in a game: one generator for each purpose, so that no use of one disturbs another."""

from random import Random
from typing import NamedTuple, Protocol

from cluesat.model.deck import Trio
from cluesat.model.stream import Stream
from cluesat.model.table import Table

DEAL_PURPOSE = "deal"


def seat_purpose(seat: int) -> str:
    return f"seat {seat}"


class Dice(Protocol):
    def roll(self, turn: int) -> tuple[int, ...]:
        """The two dice of a turn, counted from 1."""


class Luck(NamedTuple):
    """Deal number `deal` of seed `seed`. To change the name of a purpose is to change every seeded game."""

    seed: int
    deal: int = 1

    @property
    def prefix(self) -> str:
        """With a purpose after it, it is the seed of a generator."""
        return f"{self.seed}/{self.deal}/"

    def generator(self, purpose: str) -> Random:
        return Stream(self.prefix + purpose)

    def roll(self, turn: int) -> tuple[int, ...]:
        return _two_dice(self.generator(f"dice {turn}"))


class Deal(NamedTuple):
    """The truth: the envelope, each player's hand, and the cards of each pile."""

    envelope: Trio
    hands: tuple[tuple[str, ...], ...]
    piles: tuple[tuple[str, ...], ...] = ()

    def by_place(self, table: Table) -> dict[str, tuple[str, ...]]:
        return dict(zip(table.places, (*self.hands, *self.piles, self.envelope), strict=True))


def shuffle_and_deal(table: Table, random: Random) -> Deal:
    deck = table.deck
    suspect, weapon, room = (random.choice(cards) for cards in deck.categories)
    envelope = suspect, weapon, room
    rest = [card for card in deck.cards if card not in envelope]
    random.shuffle(rest)
    seats = len(table.players)
    return Deal(envelope, tuple(deck.names(deck.mask(rest[seat::seats])) for seat in range(seats)))


def highest_roller(players: tuple[str, ...], random: Random) -> str:
    """Those who tie roll again."""
    left = list(players)
    while len(left) > 1:
        rolls = {player: sum(_two_dice(random)) for player in left}
        left = [player for player in left if rolls[player] == max(rolls.values())]
    return left[0]


def _two_dice(random: Random) -> tuple[int, int]:
    return random.randint(1, 6), random.randint(1, 6)
