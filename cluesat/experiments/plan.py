"""What an experiment is: the arguments that decide its results. They are all that a folder needs to be read."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from cluesat.deduction.levels import Level
from cluesat.deduction.rule_sets import built_in_part
from cluesat.errors import InputError
from cluesat.model.deck import Deck
from cluesat.model.play import Start, turn_limit
from cluesat.model.table import Table
from cluesat.notation.board import read_start
from cluesat.notation.set_up import numbered_table
from cluesat.notation.specs import Cell

MAX_GAMES = 100_000_000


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
    against: str | tuple[str, ...] | None
    players: int | tuple[int, ...]
    deals: int | tuple[int, ...]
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
        sizes = _several(self.players)
        if not sizes or not len(sizes) == len(set(sizes)) == len(_several(self.deals)):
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
        for players, deals in zip(_several(self.players), _several(self.deals), strict=True):
            table = numbered_table(players, self.edition)
            start = read_start(table, self.board, self.suspects, self.first)
            games_a_deal = players if self.against or self.league else 1
            found[players] = Sitting(players, deals, games_a_deal, table, start)
        return found

    @property
    def deck(self) -> Deck:
        return next(iter(self.sittings.values())).table.deck

    @property
    def rivals(self) -> tuple[str, ...]:
        return (self.against,) if isinstance(self.against, str) else self.against or ()

    @property
    def labels(self) -> tuple[str, ...]:
        """Those of the rows, and then the rivals'."""
        return *self.levels, *self.rivals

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
        return values


def _several(numbers: int | tuple[int, ...]) -> tuple[int, ...]:
    return numbers if isinstance(numbers, tuple) else (numbers,)
