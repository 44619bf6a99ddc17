"""Which games an experiment plays. Every game follows from its number, so any worker can play any."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.play import Start
from cluesat.model.table import Table
from cluesat.model.words import check_whole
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

    @cached_property
    def table(self) -> Table:
        return numbered_table(self.players, self.edition)

    @cached_property
    def start(self) -> Start | None:
        return read_start(self.table, self.board, self.suspects, self.first)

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

    def command_for(self, fixture: Fixture) -> str:
        """The command line that plays one game again."""
        words = ["cluesat", "simulate", "--seed", str(self.seed), "--deal", str(fixture.deal)]
        words += ["--levels", ",".join(self.seating(fixture))]
        if self.edition != "classic":
            words += ["--edition", self.edition]
        if self.board:
            words += ["--board", "--suspects", ",".join(self.suspects), "--first", self.first]
        return shlex.join(words)


def new_plan(
    levels: Sequence[str],
    *,
    against: str | None,
    players: int,
    games: int,
    seed: int,
    edition: str,
    inference: bool,
    board: bool,
    suspects: Sequence[str],
    first: str,
) -> Plan:
    """A checked plan in the usual spelling, with the games of a row rounded up to whole deals."""
    check_whole(players=players, games=games, seed=seed)
    table = numbered_table(players, edition)
    start = read_start(table, board, suspects, first) or Start(suspects=())
    games_a_deal = players if against else 1
    plan = Plan(
        levels=tuple(levels),
        against=against,
        players=players,
        deals=(games + games_a_deal - 1) // games_a_deal,
        seed=seed,
        edition=str(table.deck.edition),
        inference=bool(inference),
        board=bool(board),
        suspects=start.suspects,
        first=start.first,
    )
    plan.check()
    return plan
