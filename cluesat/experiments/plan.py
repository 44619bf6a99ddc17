"""Which games an experiment plays. Every game follows from its number, so any worker can play any."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.game.chance import numbered_table
from cluesat.model.board import Start
from cluesat.model.table import Table
from cluesat.model.words import check_whole
from cluesat.notation.board import read_start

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
    board: bool = False
    suspects: tuple[str, ...] = ()
    first: str = "scarlett"

    def check(self) -> None:
        if not 1 <= self.deals <= MAX_GAMES:
            raise InputError(f"games must be from 1 to {MAX_GAMES:,}")
        if not self.levels or len(set(self.levels)) < len(self.levels):
            raise InputError("name at least one player to compare, and each once")
        if self.start and self.inference:
            raise InputError("inference reads games without a board. Leave out one of the two")

    @property
    def flags(self) -> str:
        """What `simulate` needs, besides the seed, the deal and the players, to play one of these games."""
        flags = "" if self.edition == "classic" else f" --edition {self.edition}"
        return flags + f" --board --suspects {','.join(self.suspects)} --first {self.first}" * self.board

    @cached_property
    def start(self) -> Start | None:
        return read_start(self.table, self.board, self.suspects, self.first)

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


def settled(wanted: Plan) -> Plan:
    """The plan checked and in the usual spelling. `wanted.deals` is games a row, to round up to whole deals."""
    check_whole(players=wanted.players, games=wanted.deals, seed=wanted.seed)
    suspects, first = wanted.start or Start(())
    deals, edition = -(-wanted.deals // max(1, wanted.games_a_deal)), str(wanted.table.deck.edition)
    plan = replace(wanted, deals=deals, edition=edition, suspects=suspects, first=first)
    plan.check()
    return plan
