"""Which games a plan plays. Every game follows from its number, so any worker can play any."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, islice, pairwise
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.experiments.plan import Block, Plan
from cluesat.experiments.seating import among_rivals, league_table


class Fixture(NamedTuple):
    """One game of a plan. Deals and seats count from 1."""

    deal: int
    player: str
    """That of its row, or in a league that of the first seat."""
    seat: int | None
    """The row's player's, or None if it has them all or there is no row."""
    seating: tuple[str, ...]

    @property
    def players(self) -> int:
        return len(self.seating)


class Schedule:
    """Games are numbered from 1, block by block, and in a block deal by deal and then row by row."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.blocks = plan.blocks or _usual_blocks(plan)
        _check_blocks(self.blocks, plan)
        self.rows = plan.levels[:1] if plan.league else plan.levels
        """A league's games are those of no one player, so it has just one."""
        self._firsts = list(accumulate(map(self._games_in, self.blocks), initial=1))
        self.total = self._firsts[-1] - 1

    def _rows_in(self, block: Block) -> int:
        return 1 if self.plan.league else len(block.levels)

    def _games_in(self, block: Block) -> int:
        deals = block.last_deal - block.first_deal + 1
        return deals * self._rows_in(block) * self.plan.sittings[block.players].games_a_deal

    def spans(self) -> list[range]:
        """The numbers of each block's games."""
        return [range(first, after) for first, after in pairwise(self._firsts)]

    def block_of(self, game: int) -> Block:
        return self.blocks[bisect_right(self._firsts, game) - 1]

    def fixtures(self, games: range) -> list[Fixture]:
        """For games of one block. Outside a league the seatings come round again, and need working out only once."""
        block = self.block_of(games[0])
        deals_a_cycle = max(1, len(self.plan.rivals))
        cycle = deals_a_cycle * len(block.levels) * self.plan.sittings[block.players].games_a_deal
        first = list(map(self.fixture, games if self.plan.league else games[:cycle]))
        shifts = range(0, len(games) // len(first) * deals_a_cycle + 1, deals_a_cycle)
        repeated = (
            Fixture(deal + shift, player, seat, seating) for shift in shifts for deal, player, seat, seating in first
        )
        return list(islice(repeated, len(games)))

    def fixture(self, game: int) -> Fixture:
        plan = self.plan
        at = bisect_right(self._firsts, game) - 1
        block = self.blocks[at]
        rows_before, rotation = divmod(game - self._firsts[at], plan.sittings[block.players].games_a_deal)
        deals_before, row = divmod(rows_before, self._rows_in(block))
        deal = block.first_deal + deals_before
        if plan.league:
            seating = league_table(plan.levels, block.players, plan.seed, deal, rotation)
            return Fixture(deal, seating[0], None, seating)
        player = block.levels[row]
        if plan.against:
            return Fixture(deal, player, rotation + 1, among_rivals(player, plan.rivals, block.players, deal, rotation))
        return Fixture(deal, player, None, (player,) * block.players)

    def first_games(self, players: int, row: str) -> Iterator[tuple[range, range]]:
        """Block by block, some deals, and the number of the row's first game on each."""
        games = self.plan.sittings[players].games_a_deal
        for block, span in zip(self.blocks, self.spans(), strict=True):
            if block.players == players and row in block.levels:
                firsts = span[block.levels.index(row) * games :: self._rows_in(block) * games]
                yield range(block.first_deal, block.last_deal + 1), firsts


def numbered_after(known: Plan, plan: Plan) -> Plan:
    """A plan that has all the games of a known one, under their old numbers, and its other games after them."""
    blocks = list(Schedule(known).blocks)
    new_rows = tuple(label for label in plan.levels if label not in known.levels)
    for players, sitting in plan.sittings.items():
        dealt = known.sittings[players].deals if players in known.sittings else 0
        if dealt and new_rows:
            blocks.append(Block(players, new_rows, 1, dealt))
        if sitting.deals > dealt:
            last = blocks[-1]
            goes_on = (last.players, last.levels, last.last_deal) == (players, plan.levels, dealt)
            first_deal = blocks.pop().first_deal if goes_on else dealt + 1
            blocks.append(Block(players, plan.levels, first_deal, sitting.deals))
    return replace(plan, blocks=() if tuple(blocks) == _usual_blocks(plan) else tuple(blocks))


def _usual_blocks(plan: Plan) -> tuple[Block, ...]:
    return tuple(Block(players, plan.levels, 1, sitting.deals) for players, sitting in plan.sittings.items())


def _check_blocks(blocks: tuple[Block, ...], plan: Plan) -> None:
    refusal = InputError("the blocks do not hold each game of the plan once")
    dealt: dict[tuple[int, str], int] = {}
    for block in blocks:
        if not block.levels or (plan.league and block.levels != plan.levels):
            raise refusal
        for label in block.levels:
            if not dealt.get((block.players, label), 0) + 1 == block.first_deal <= block.last_deal:
                raise refusal
            dealt[block.players, label] = block.last_deal
    if dealt != {
        (players, label): sitting.deals for players, sitting in plan.sittings.items() for label in plan.levels
    }:
        raise refusal
