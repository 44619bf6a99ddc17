"""Which games an experiment plays. Every game follows from its number, so any worker can play any."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.table import Table
from cluesat.model.words import quoted
from cluesat.referee.chance import numbered_table

MAX_GAMES = 100_000_000


class Fixture(NamedTuple):
    """One game: its deal (from 1), its row, and the seat (from 0) of the row's player, if it has only one."""

    deal: int
    row: int
    seat: int | None


@dataclass(frozen=True)
class Plan:
    """The arguments that decide the results."""

    levels: tuple[str, ...]
    against: str | None
    players: int
    deals: int
    seed: int
    edition: str
    inference: bool = False

    def check(self) -> None:
        if not 1 <= self.deals <= MAX_GAMES:
            raise InputError(f"games must be from 1 to {MAX_GAMES:,}")
        if not self.levels or len(set(self.levels)) < len(self.levels):
            raise InputError("name at least one player to compare, and each once")
        numbered_table(self.players, self.edition)

    @property
    def flags(self) -> str:
        """What `simulate` needs, besides the seed, the deal and the players, to play one of these games."""
        return "" if self.edition == "classic" else f" --edition {self.edition}"

    @cached_property
    def table(self) -> Table:
        return numbered_table(self.players, self.edition)

    @property
    def games_a_deal(self) -> int:
        """In one row."""
        return self.players if self.against else 1

    @property
    def total(self) -> int:
        """The games of all rows, which are numbered from 1, deal by deal."""
        return self.deals * len(self.levels) * self.games_a_deal

    def fixture(self, game: int) -> Fixture:
        rest, seat = divmod(game - 1, self.games_a_deal)
        deal, row = divmod(rest, len(self.levels))
        return Fixture(deal + 1, row, seat if self.against else None)

    def seating(self, fixture: Fixture) -> list[str]:
        """The player in each seat."""
        player = self.levels[fixture.row]
        return [player if seat == fixture.seat else self.against or player for seat in range(self.players)]


def make_plan(
    levels: Sequence[str], against: str | None, players: int, games: int, seed: int, edition: str, inference: bool
) -> Plan:
    """A checked plan, with the games of a row rounded up to whole deals."""
    for name, value in (("players", players), ("games", games), ("seed", seed)):
        if type(value) is not int:
            raise InputError(f"{name} is a whole number, not {quoted(value)}")
    edition = str(numbered_table(players, edition).deck.edition)
    deals = -(-games // players) if against else games
    plan = Plan(tuple(dict.fromkeys(levels)), against, players, deals, seed, edition, bool(inference))
    plan.check()
    return plan
