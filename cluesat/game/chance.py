"""All chance in a game: one generator for each purpose, so that no use of one disturbs another."""

from random import Random
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.deck import Trio
from cluesat.model.limits import MAX_PLAYERS, MIN_PLAYERS
from cluesat.model.table import Table
from cluesat.notation.checking import new_table


class Luck(NamedTuple):
    """Deal number `deal` of seed `seed`."""

    seed: int
    deal: int = 1

    def generator(self, purpose: str) -> Random:
        return Random(f"{self.seed}/{self.deal}/{purpose}")


class Deal(NamedTuple):
    """The truth: the envelope, and each player's hand."""

    envelope: Trio
    hands: tuple[tuple[str, ...], ...]


def numbered_table(players: int, edition: str = "classic") -> Table:
    """A table of players called P1, P2 and so on."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(f"a table has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
    return new_table([f"P{seat}" for seat in range(1, players + 1)], edition)


def shuffle_and_deal(table: Table, random: Random) -> Deal:
    deck = table.deck
    envelope = deck.trio(deck.mask(random.choice(cards) for cards in deck.categories))
    rest = [card for card in deck.cards if card not in envelope]
    random.shuffle(rest)
    seats = len(table.players)
    return Deal(envelope, tuple(deck.names(deck.mask(rest[seat::seats])) for seat in range(seats)))


def two_dice(random: Random) -> tuple[int, int]:
    return random.randint(1, 6), random.randint(1, 6)


def highest_roller(seats: int, random: Random) -> int:
    """Those who tie roll again."""
    left = list(range(seats))
    while len(left) > 1:
        rolls = {seat: sum(two_dice(random)) for seat in left}
        left = [seat for seat in left if rolls[seat] == max(rolls.values())]
    return left[0]
