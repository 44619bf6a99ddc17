"""Which games an experiment plays. Every game follows from its number, so any worker can play any."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.arguments import flag, whole
from cluesat.model.deck import Deck
from cluesat.model.play import Start
from cluesat.model.table import Table
from cluesat.notation.board import read_start
from cluesat.notation.set_up import numbered_table

MAX_GAMES = 100_000_000


class Fixture(NamedTuple):
    """One game of a plan."""

    deal: int
    """Counted from 1."""
    row: int
    """The index of its player among the plan's `levels`."""
    seat: int | None
    """That player's seat, counted from 1, or None if it has them all."""


@dataclass(frozen=True)
class Plan:
    """The arguments that decide the results."""

    levels: tuple[str, ...]
    against: str | None
    players: int
    deals: int
    seed: int
    edition: Deck | str
    """The name of a published deck, or one of your own."""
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

    @cached_property
    def table(self) -> Table:
        return numbered_table(self.players, self.edition)

    @cached_property
    def start(self) -> Start | None:
        return read_start(self.table, self.board, self.suspects, self.first)

    @property
    def labels(self) -> tuple[str, ...]:
        """Those of the rows, and then any rival's."""
        return (*self.levels, self.against) if self.against else self.levels

    @property
    def games_a_deal(self) -> int:
        """In one row."""
        return self.players if self.against else 1

    @property
    def total(self) -> int:
        """The games of all rows, which are numbered from 1, deal by deal."""
        return self.deals * len(self.levels) * self.games_a_deal

    def fixture(self, game: int) -> Fixture:
        rows_before, seats_before = divmod(game - 1, self.games_a_deal)
        deals_before, row = divmod(rows_before, len(self.levels))
        return Fixture(deals_before + 1, row, seats_before + 1 if self.against else None)

    def seating(self, fixture: Fixture) -> list[str]:
        """The player in each seat."""
        player = self.levels[fixture.row]
        rival = self.against or player
        return [player if seat == fixture.seat else rival for seat in range(1, self.players + 1)]


def new_plan(
    levels: Sequence[str],
    *,
    against: str | None,
    players: int,
    games: int,
    seed: int,
    edition: str | Deck,
    inference: bool,
    board: bool,
    suspects: Sequence[str],
    first: str,
) -> Plan:
    """A checked plan in the usual spelling, with the games of a row rounded up to whole deals."""
    games = whole(games, "games", 1, MAX_GAMES)
    table = numbered_table(players, edition)
    start = read_start(table, board, suspects, first) or Start(suspects=())
    seats = len(table.players)
    games_a_deal = seats if against else 1
    plan = Plan(
        levels=tuple(levels),
        against=against,
        players=seats,
        deals=(games + games_a_deal - 1) // games_a_deal,
        seed=whole(seed, "seed"),
        edition=table.deck.edition or table.deck,
        inference=flag(inference, "inference"),
        board=flag(board, "board"),
        suspects=start.suspects,
        first=start.first,
    )
    plan.check()
    return plan
