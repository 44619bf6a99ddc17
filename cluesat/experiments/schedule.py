"""A `Schedule` numbers the games of a plan.

It works out a game's deal and seating from the game's number alone, so any worker can play any game.
"""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluesat.errors import InputError
from cluesat.experiments.plan import Block, Plan
from cluesat.game.history import GameSeed

# Seating. At a table of different players, a deal is played once in each rotation of the seats that take turns.


def _among_rivals(player: str, rivals: tuple[str, ...], seats: int, deal: int, rotation: int) -> tuple[str, ...]:
    """Seat a player with its rivals after it, in their order. Each deal starts from the next rival."""
    others = [rivals[(deal - 1 + after) % len(rivals)] for after in range(seats - 1)]
    return _rotated([player, *others], rotation)


def _league_table(entrants: tuple[str, ...], seats: int, seed: int, deal: int, rotation: int) -> tuple[str, ...]:
    """Seat the entrants of a league for one game.

    Each round shuffles the entrants into a ring. It has one deal for each entrant, who sits with those that follow it
    in the ring. So within a round, every entrant has every seat equally often.
    """
    rounds_before, first = divmod(deal - 1, len(entrants))
    order = _round_order(entrants, seed, rounds_before + 1)
    return _rotated([order[(first + after) % len(order)] for after in range(seats)], rotation)


@lru_cache(maxsize=8)
def _round_order(entrants: tuple[str, ...], seed: int, round_: int) -> tuple[str, ...]:
    order = list(entrants)
    GameSeed(seed, round_).generator("league").shuffle(order)
    return tuple(order)


def _rotated(table: list[str], seats: int) -> tuple[str, ...]:
    """Move everyone on by a number of seats."""
    return *table[len(table) - seats :], *table[: len(table) - seats]


# Numbering the games


class Fixture(NamedTuple):
    """One game of a plan. Deals and seats count from 1."""

    deal: int
    player: str
    """The label of the row's player or, in a league, of the player in the first seat."""
    seat: int | None
    """The seat of the row's player. It is None if that player has every seat, and in a league."""
    seating: tuple[str, ...]
    """The label of the player in each seat that takes turns."""
    players: int
    """The table's size, dummies included."""


class FixtureArrays(NamedTuple):
    """Several fixtures, with a row for each. A player is an index into the plan's labels, and a seat of None is 0."""

    deals: NDArray[np.int64]
    players: NDArray[np.int64]
    seats: NDArray[np.int64]
    seatings: NDArray[np.int64]

    def only(self, chosen: NDArray[Any] | slice) -> "FixtureArrays":
        return FixtureArrays(*(column[chosen] for column in self))


class Schedule:
    """Numbers a plan's games from 1: block by block, and within a block by deal, then by row, then by rotation."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.blocks = plan.blocks or _usual_blocks(plan)
        _check_blocks(self.blocks, plan)
        self.rows = plan.levels[:1] if plan.league else plan.levels
        """The labels of the rows. A league's games belong to no one player, so they all count as one row."""
        self._firsts = list(accumulate(map(self._games_in, self.blocks), initial=1))
        self.total = self._firsts[-1] - 1

    def _rows_in(self, block: Block) -> int:
        return 1 if self.plan.league else len(block.levels)

    def _games_in(self, block: Block) -> int:
        deals = block.last_deal - block.first_deal + 1
        return deals * self._rows_in(block) * self.plan.by_size[block.players].games_a_deal

    def spans(self) -> list[range]:
        """Return the numbers of each block's games."""
        return [range(first, after) for first, after in pairwise(self._firsts)]

    def spans_up_to(self, deals: Mapping[int, int]) -> list[range]:
        """Return the numbers of each block's games as far as a deal, which `deals` gives for each table size."""
        found = []
        for block, span in zip(self.blocks, self.spans(), strict=True):
            deals_in_block = max(0, deals[block.players] - block.first_deal + 1)
            found.append(span[: deals_in_block * self._rows_in(block) * self.plan.by_size[block.players].games_a_deal])
        return found

    def block_of(self, game: int) -> Block:
        return self.blocks[bisect_right(self._firsts, game) - 1]

    def fixtures(self, games: range) -> list[Fixture]:
        """Return the fixtures of some games of one block."""
        deals, rows, seats, seatings = (column.tolist() for column in self.fixture_arrays(games))
        label, players = self.plan.labels.__getitem__, self.block_of(games[0]).players
        return [
            Fixture(deal, label(row), seat or None, tuple(map(label, seating)), players)
            for deal, row, seat, seating in zip(deals, rows, seats, seatings, strict=True)
        ]

    def fixture_arrays(self, games: range) -> FixtureArrays:
        """Return the fixtures of some games of one block, as arrays.

        The seatings repeat, so only one cycle of them is worked out. In a league that is a round, and the later rounds
        put other entrants in the same places.
        """
        plan = self.plan
        block = self.block_of(games[0])
        deals_a_cycle = len(plan.levels) if plan.league else max(1, len(plan.against))
        cycle = deals_a_cycle * self._rows_in(block) * plan.by_size[block.players].games_a_deal
        first = list(map(self.fixture, games[:cycle]))
        cycles, within = np.divmod(np.arange(len(games)), cycle)
        deals = np.array([one.deal for one in first])[within] + cycles * deals_a_cycle
        seats = np.array([one.seat or 0 for one in first])[within]
        if not plan.league:
            seatings = np.array([[*map(plan.labels.index, one.seating)] for one in first])[within]
            return FixtureArrays(
                deals, np.array([plan.labels.index(one.player) for one in first])[within], seats, seatings
            )
        rounds = (deals - 1) // deals_a_cycle + 1
        orders = [_round_order(plan.levels, plan.seed, round_) for round_ in range(rounds[0], rounds[-1] + 1)]
        places = [
            [*map(orders[round_ - rounds[0]].index, one.seating)] for round_, one in zip(rounds, first, strict=False)
        ]
        entrants = np.array([[*map(plan.labels.index, order)] for order in orders])
        seatings = entrants[(rounds - rounds[0])[:, None], np.array(places)[within]]
        return FixtureArrays(deals, seatings[:, 0], seats, seatings)

    def fixture(self, game: int) -> Fixture:
        """Return the deal and the seating of a game."""
        plan = self.plan
        at = bisect_right(self._firsts, game) - 1
        block = self.blocks[at]
        table_plan = plan.by_size[block.players]
        seats = table_plan.seats
        rows_before, rotation = divmod(game - self._firsts[at], table_plan.games_a_deal)
        deals_before, row = divmod(rows_before, self._rows_in(block))
        deal = block.first_deal + deals_before
        if plan.league:
            seating = _league_table(plan.levels, len(seats), plan.seed, deal, rotation)
            return Fixture(deal, seating[0], None, seating, block.players)
        player = block.levels[row]
        if plan.against:
            seating = _among_rivals(player, plan.against, len(seats), deal, rotation)
            return Fixture(deal, player, seats[rotation], seating, block.players)
        return Fixture(deal, player, None, (player,) * len(seats), block.players)

    def first_games(self, players: int, row: str) -> Iterator[tuple[range, range]]:
        """Yield, for each block that has this row, its deals and the number of the row's first game on each."""
        games = self.plan.by_size[players].games_a_deal
        for block, span in zip(self.blocks, self.spans(), strict=True):
            if block.players == players and row in block.levels:
                firsts = span[block.levels.index(row) * games :: self._rows_in(block) * games]
                yield range(block.first_deal, block.last_deal + 1), firsts


def numbered_after(known: Plan, plan: Plan) -> Plan:
    """Number a plan's games so that those of `known` keep their numbers, and the new ones come after them."""
    blocks = list(Schedule(known).blocks)
    new_rows = tuple(label for label in plan.levels if label not in known.levels)
    for players, table_plan in plan.by_size.items():
        deals_so_far = known.by_size[players].deals if players in known.by_size else 0
        if deals_so_far and new_rows:
            blocks.append(Block(players, new_rows, 1, deals_so_far))
        if table_plan.deals > deals_so_far:
            last = blocks[-1]
            extends_last = (last.players, last.levels, last.last_deal) == (players, plan.levels, deals_so_far)
            first_deal = blocks.pop().first_deal if extends_last else deals_so_far + 1
            blocks.append(Block(players, plan.levels, first_deal, table_plan.deals))
    return replace(plan, blocks=() if tuple(blocks) == _usual_blocks(plan) else tuple(blocks))


def _usual_blocks(plan: Plan) -> tuple[Block, ...]:
    """Return the blocks of a plan that was never extended, one for each table size."""
    return tuple(Block(players, plan.levels, 1, table_plan.deals) for players, table_plan in plan.by_size.items())


def _check_blocks(blocks: tuple[Block, ...], plan: Plan) -> None:
    """Raise `InputError` unless the blocks hold each game of the plan exactly once."""
    refusal = InputError("the blocks do not hold each game of the plan once")
    deals_so_far: dict[tuple[int, str], int] = {}
    for block in blocks:
        if not block.levels or (plan.league and block.levels != plan.levels):
            raise refusal
        for label in block.levels:
            if not deals_so_far.get((block.players, label), 0) + 1 == block.first_deal <= block.last_deal:
                raise refusal
            deals_so_far[block.players, label] = block.last_deal
    if deals_so_far != {
        (players, label): table_plan.deals for players, table_plan in plan.by_size.items() for label in plan.levels
    }:
        raise refusal
