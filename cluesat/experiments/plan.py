"""What an experiment is: the arguments that decide its results. They are all that a folder needs to be read."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import accumulate, islice, pairwise
from typing import Any, NamedTuple

import msgspec

from cluesat.deduction.levels import SEEN, Level
from cluesat.deduction.rule_sets import RuleSet, built_in_part, rule_set
from cluesat.errors import InputError
from cluesat.game.history import Luck
from cluesat.model.arguments import Whole, any_order, flag, in_order, whole
from cluesat.model.cards import Deck, Table
from cluesat.model.play import Start, turn_limit
from cluesat.model.words import counted, quoted
from cluesat.notation.board import read_start
from cluesat.notation.set_up import numbered_table
from cluesat.notation.specs import Cell, spec_list

# What an experiment is: the arguments that decide its results. They are all that a folder needs to be read.


MAX_GAMES = 100_000_000
_ONE_OR_SEVERAL = ("against", "players", "deals")
"""In JSON, each of these fields is a list only if it has several values."""


@dataclass(frozen=True)
class Variant:
    """What a row's player was given, and how the row came about."""

    parameters: dict[str, Cell] = field(default_factory=dict, hash=False)
    """Its value for each parameter that any row names."""
    swept_from: str | None = None
    """In a sweep, the player as it was named."""
    whole: int | None = None
    """In an ablation, the index of the row that has `rule` too."""
    rule: str | None = None


@dataclass(frozen=True)
class Block:
    """Games with consecutive numbers: some rows at one table size, deal by deal."""

    players: int
    levels: tuple[str, ...]
    first_deal: int
    last_deal: int


class Sitting(NamedTuple):
    """The part of a plan that is played at one table size."""

    players: int
    deals: int
    games_a_deal: int
    """In one row, or in all of a league."""
    table: Table
    start: Start | None

    @property
    def games(self) -> int:
        return self.deals * self.games_a_deal

    @property
    def turn_limit(self) -> int:
        return turn_limit(self.table, board=self.start is not None)


@dataclass(frozen=True)
class Plan:
    """`against`, `players` and `deals` are tuples only where there are several."""

    levels: tuple[str, ...]
    against: tuple[str, ...]
    players: tuple[int, ...]
    deals: tuple[int, ...]
    seed: int
    edition: Deck | str
    """The name of a published deck, or one of your own."""
    inference: bool = False
    board: bool = False
    suspects: tuple[str, ...] = ()
    first: str = "scarlett"
    inference_levels: tuple[str, ...] = ()
    sweep: tuple[str, ...] = ()
    """The names of the parameters."""
    ablate: bool = False
    league: bool = False
    variants: tuple[Variant, ...] = ()
    """One for each of `levels`, if any has a parameter."""
    blocks: tuple[Block, ...] = ()
    """The order of the games, if a folder took more after the first were numbered."""

    def check(self) -> None:
        if not self.levels or len(set(self.levels)) < len(self.levels):
            raise InputError("name at least one player to compare, and each once")
        sizes = self.players
        if not sizes or not len(sizes) == len(set(sizes)) == len(self.deals):
            raise InputError("name at least one table size, each once and with its deals")
        if not all(1 <= sitting.deals <= MAX_GAMES for sitting in self.sittings.values()):
            raise InputError(f"games must be from 1 to {MAX_GAMES:,}")
        if self.league and (self.against or self.inference or len(sizes) > 1 or len(self.levels) < 2):
            raise InputError("a league has two players or more, one table size, no rivals and no study of inference")
        self._check_variants()
        for level in self.inference_levels:
            built_in_part(level)

    def _check_variants(self) -> None:
        refusal = InputError("the variants are not those of the levels and the sweep")
        if len(self.variants) not in (0, len(self.levels)):
            raise refusal
        for at, variant in enumerate(self.variants):
            if variant.whole not in (range(at) if variant.rule else [None]):
                raise refusal
        if self.sweep and not any(variant.swept_from is not None for variant in self.variants):
            raise refusal

    @cached_property
    def sittings(self) -> dict[int, Sitting]:
        """By table size."""
        found = {}
        for players, deals in zip(self.players, self.deals, strict=True):
            table = numbered_table(players, self.edition)
            start = read_start(table, self.board, self.suspects, self.first)
            games_a_deal = players if self.against or self.league else 1
            found[players] = Sitting(players, deals, games_a_deal, table, start)
        return found

    @property
    def deck(self) -> Deck:
        return next(iter(self.sittings.values())).table.deck

    @property
    def labels(self) -> tuple[str, ...]:
        """Those of the rows, and then the rivals'."""
        return *self.levels, *self.against

    @property
    def levels_read(self) -> tuple[str, ...]:
        """The specs of those that a study of inference compares."""
        return self.inference_levels or tuple(map(str, Level))

    @cached_property
    def variant_of(self) -> dict[str, Variant]:
        return dict(zip(self.levels, self.variants or [Variant()] * len(self.levels), strict=True))

    @cached_property
    def whole_of(self) -> dict[str, str]:
        """For each row that an ablation made, the row with all the rules."""
        variants = self.variant_of.items()
        return {label: self.levels[variant.whole] for label, variant in variants if variant.whole is not None}

    def key(self, label: str, players: int) -> str:
        """What names a row in the results."""
        return label if len(self.sittings) == 1 else f"{label}@{players}"

    def to_dict(self) -> dict[str, Any]:
        values: dict[str, Any] = msgspec.to_builtins(self)
        for name in _ONE_OR_SEVERAL:
            if len(values[name]) <= 1:
                values[name] = next(iter(values[name]), None)
        return values


def with_lists(arguments: dict[str, Any]) -> dict[str, Any]:
    """Undo the shorthand of `Plan.to_dict`, so that the arguments have the shape of a plan's fields."""
    single = {name: arguments[name] for name in _ONE_OR_SEVERAL if not isinstance(arguments.get(name, []), list)}
    return arguments | {name: [] if value is None else [value] for name, value in single.items()}


# From what a caller gives to a checked plan, in the usual spelling.


def new_plan(
    levels: Sequence[str],
    rivals: Sequence[str],
    *,
    players: Whole | Iterable[Whole],
    games: Whole,
    seed: Whole,
    edition: str | Deck,
    board: bool,
    suspects: Iterable[str],
    first: str,
) -> Plan:
    """At each table size, the games of a row are rounded up to whole deals."""
    games = whole(games, "games", 1, MAX_GAMES)
    tables = [numbered_table(size, edition) for size in _sizes(players)]
    sizes = [len(table.players) for table in tables]
    if len(rivals) >= sizes[-1]:
        seats = f"a table of {sizes[-1]} has {counted(sizes[-1] - 1, 'other seat')}"
        raise InputError(
            f"against names {len(rivals)} rivals, but {seats}. Set players to {len(rivals) + 1}", "against"
        )
    starts = [read_start(table, board, suspects, first) or Start(suspects=()) for table in tables]
    deck = tables[0].deck
    return Plan(
        levels=tuple(levels),
        against=tuple(rivals),
        players=tuple(sizes),
        deals=tuple(rounded_up(games, size) // size if rivals else games for size in sizes),
        seed=whole(seed, "seed"),
        edition=deck.edition or deck,
        board=flag(board, "board"),
        suspects=starts[0].suspects if len(sizes) == 1 else (),
        first=starts[0].first,
    )


def rounded_up(games: int, unit: int) -> int:
    return (games + unit - 1) // unit * unit


def levels_to_read(levels: Any, ablate: bool) -> list[RuleSet]:
    """With `ablate`, a single level is followed by itself without each rule."""
    if isinstance(levels, str):
        levels = spec_list(levels, "inference_levels")
    given = [levels] if isinstance(levels, RuleSet) else in_order(levels, "inference_levels")
    sets = [rule_set(level) for level in given]
    if not sets:
        raise InputError("inference_levels names no level. For the usual four, leave it out", "inference_levels")
    if ablate and len(sets) == 1:
        sets += [RuleSet(sets[0], without=[rule]) for rule in sets[0].labels if rule != SEEN.label]
    specs = [str(rules) for rules in sets]
    for spec in specs:
        if specs.count(spec) > 1:
            raise InputError(f"inference_levels has {quoted(spec)} twice. Name each level once", "inference_levels")
    return sets


def _sizes(players: Any) -> list[int]:
    """Smallest first."""
    is_text = isinstance(players, str | bytes)
    is_several = isinstance(players, Iterable) and not is_text and getattr(players, "ndim", None) != 0
    sizes = sorted(whole(size, "players") for size in (any_order(players, "players") if is_several else [players]))
    if not sizes or len(set(sizes)) < len(sizes):
        raise InputError("players names at least one table size, and each once", "players")
    return sizes


# Who sits where at a table of different players. A deal is played once in each rotation of its table.


def _among_rivals(player: str, rivals: tuple[str, ...], seats: int, deal: int, rotation: int) -> tuple[str, ...]:
    """The rivals follow the player in their order, and each deal starts from the next of them."""
    others = [rivals[(deal - 1 + after) % len(rivals)] for after in range(seats - 1)]
    return _rotated([player, *others], rotation)


def _league_table(entrants: tuple[str, ...], seats: int, seed: int, deal: int, rotation: int) -> tuple[str, ...]:
    """A round has a deal for each entrant, at which it sits with those who follow it in that round's ring.

    So in each round, every entrant has every seat equally often.
    """
    rounds_before, first = divmod(deal - 1, len(entrants))
    ring = _ring(entrants, seed, rounds_before + 1)
    return _rotated([ring[(first + after) % len(ring)] for after in range(seats)], rotation)


@lru_cache(maxsize=8)
def _ring(entrants: tuple[str, ...], seed: int, round_: int) -> tuple[str, ...]:
    ring = list(entrants)
    Luck(seed, round_).generator("league").shuffle(ring)
    return tuple(ring)


def _rotated(table: list[str], seats: int) -> tuple[str, ...]:
    """Everyone moves on by so many seats."""
    return *table[len(table) - seats :], *table[: len(table) - seats]


# Which games a plan plays. Every game follows from its number, so any worker can play any.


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
        deals_a_cycle = max(1, len(self.plan.against))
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
            seating = _league_table(plan.levels, block.players, plan.seed, deal, rotation)
            return Fixture(deal, seating[0], None, seating)
        player = block.levels[row]
        if plan.against:
            return Fixture(
                deal, player, rotation + 1, _among_rivals(player, plan.against, block.players, deal, rotation)
            )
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
