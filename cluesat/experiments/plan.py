"""The plan of an experiment holds the arguments that decide its results.

A `Plan` is plain data, so a folder can be read without its players.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import msgspec

from cluesat.deduction.levels import SEEN, Level
from cluesat.deduction.rule_sets import RuleSet, built_in_part, rule_set
from cluesat.errors import InputError
from cluesat.model.arguments import AnyPath, Whole, any_order, flag, in_order, text, whole
from cluesat.model.cards import Deck, Table
from cluesat.model.play import Start, turn_limit
from cluesat.model.words import counted, listed, quoted
from cluesat.notation.board import read_start
from cluesat.notation.names import Lexicon
from cluesat.notation.set_up import Dummies, dummies_listed, numbered_table, rules_of
from cluesat.notation.specs import Cell, spec_list
from cluesat.notation.storage import read_rules
from cluesat.players.faults import STOP, FaultPolicy, fault_policy
from cluesat.players.loop import DUMMY
from cluesat.players.simulate import USUAL_SEATS

MAX_GAMES = 100_000_000
_ONE_OR_SEVERAL = ("against", "players", "deals")
"""In JSON, each of these fields is a list only if it has several values."""


@dataclass(frozen=True)
class Variant:
    """The parameters of a row's player, and the sweep or the ablation that made the row."""

    parameters: dict[str, Cell] = field(default_factory=dict, hash=False)
    """The player's value for each parameter that any row names."""
    swept_from: str | None = None
    """In a sweep, the label of the player before its parameters were set."""
    whole: int | None = None
    """In an ablation, the index of the row that still has `rule`, which this row lacks."""
    rule: str | None = None


@dataclass(frozen=True)
class Block:
    """A run of games with consecutive numbers, in which some rows play a range of deals at one table size."""

    players: int
    levels: tuple[str, ...]
    first_deal: int
    last_deal: int


class TablePlan(NamedTuple):
    """The part of a plan that is played at one table size."""

    players: int
    """The table's size, dummies included."""
    deals: int
    games_a_deal: int
    """The games that one row, or a whole league, plays on each deal."""
    table: Table
    start: Start | None
    seats: tuple[int, ...]
    """The seats that take turns, counted from 1. Players are seated and compared in these alone."""

    @property
    def fair_share(self) -> float:
        return 1 / len(self.seats)

    def by_seat(self, seating: Sequence[str]) -> list[str]:
        """Return a label for every seat of the table, given those of the seats that take turns."""
        seated = dict(zip(self.seats, seating, strict=True))
        return [seated.get(seat, DUMMY) for seat in range(1, self.players + 1)]

    @property
    def games(self) -> int:
        return self.deals * self.games_a_deal

    @property
    def turn_limit(self) -> int:
        return turn_limit(self.table, board=self.start is not None)


@dataclass(frozen=True)
class Plan:
    """The arguments that decide an experiment's results, as `results.plan` gives them.

    Its fields and `to_dict` are public. Its other members are for cluesat's own use, and may change.

    >>> plan = cluesat.bench("clauses", against="basic", games=8, jobs=1).plan
    >>> plan.levels, plan.against, plan.players, plan.deals
    (('clauses',), ('basic',), (4,), (2,))
    >>> plan.to_dict()["against"]
    'basic'
    """

    levels: tuple[str, ...]
    """The labels of the players that are compared."""
    against: tuple[str, ...]
    """The labels of the rivals, if there are any."""
    players: tuple[int, ...]
    """The table sizes, dummies included."""
    deals: tuple[int, ...]
    """The number of deals at each table size."""
    seed: int
    edition: Deck | str
    """The name of a published deck, or one of your own."""
    inference: bool = False
    board: bool = False
    suspects: tuple[str, ...] = ()
    first: str = "scarlett"
    inference_levels: tuple[str, ...] = ()
    sweep: tuple[str, ...] = ()
    """The names of the parameters that are swept."""
    ablate: bool = False
    league: bool = False
    variants: tuple[Variant, ...] = ()
    """A variant for each of `levels`, or none if no player has a parameter."""
    blocks: tuple[Block, ...] = ()
    """The order of the games, if a folder was extended. Otherwise there is one block for each table size."""
    questions: int | None = None
    """How many different cards a question names, or None if it names one of each category."""
    answering: str | None = None
    """The rule for answers, or None if it is the edition's own."""
    dummies: tuple[int, ...] = ()
    """The seats that answer and never take a turn, counted from 1."""
    until_clear: bool = False
    """Whether a table size stops before its `deals`, once its differences are clear of 0."""
    baseline: str | None = None
    """The label of the row that the others are compared with, or None if every pair is compared."""
    on_fault: str = STOP
    """What a player's illegal move, exception or late reply does."""
    move_seconds: float | None = None
    """The time that a player may take over one decision, if there is a limit."""

    @cached_property
    def by_size(self) -> dict[int, TablePlan]:
        """The part of the plan that is played at each table size."""
        found = {}
        for players, deals in zip(self.players, self.deals, strict=True):
            table = numbered_table(players, self.edition, self.questions, self.answering, self.dummies)
            start = read_start(table, self.board, self.suspects, self.first)
            seats = tuple(table.index[player] + 1 for player in table.active)
            games_a_deal = len(seats) if self.against or self.league else 1
            found[players] = TablePlan(players, deals, games_a_deal, table, start, seats)
        return found

    @property
    def deck(self) -> Deck:
        return next(iter(self.by_size.values())).table.deck

    @cached_property
    def policy(self) -> FaultPolicy:
        return fault_policy(self.on_fault, self.move_seconds)

    @property
    def has_house_rules(self) -> bool:
        return any(table_plan.table.house_rules for table_plan in self.by_size.values())

    @property
    def labels(self) -> tuple[str, ...]:
        """The labels of the rows, and then those of the rivals."""
        return *self.levels, *self.against

    @property
    def levels_read(self) -> tuple[str, ...]:
        """The specs of the levels that an inference study compares."""
        return self.inference_levels or tuple(map(str, Level))

    @cached_property
    def variant_of(self) -> dict[str, Variant]:
        return dict(zip(self.levels, self.variants or [Variant()] * len(self.levels), strict=True))

    @cached_property
    def full_row_of(self) -> dict[str, str]:
        """For each row that an ablation made, the label of the row that has all the rules."""
        variants = self.variant_of.items()
        return {label: self.levels[variant.whole] for label, variant in variants if variant.whole is not None}

    def pairs(self, baseline: str | None) -> list[tuple[str, str]]:
        """List the rows to compare, as the labels of a baseline and of a player.

        A row that an ablation made is compared with the row that has all the rules. Besides that, every row is compared
        with `baseline` or, if there is none, the rows that no ablation made are compared with one another.
        """
        ablated = [(full, label) for label, full in self.full_row_of.items()]
        if baseline is None:
            return [*ablated, *combinations([label for label in self.levels if label not in self.full_row_of], 2)]
        return list(dict.fromkeys([*ablated, *((baseline, label) for label in self.levels if label != baseline)]))

    def key(self, label: str, players: int) -> str:
        """Return the name of a row in the results. It includes the table size if there are several."""
        return label if len(self.by_size) == 1 else f"{label}@{players}"

    def choices(self) -> dict[str, Any]:
        """Return the fields that are neither empty nor at their defaults."""
        values = {one.name: (getattr(self, one.name), one.default) for one in fields(self)}
        return {name: value for name, (value, default) in values.items() if value not in (default, ())}

    def to_dict(self) -> dict[str, Any]:
        """Return the plan as in JSON, where `against`, `players` and `deals` are lists only if there are several."""
        values: dict[str, Any] = msgspec.to_builtins(self)
        if isinstance(deck := self.edition, Deck):
            values["edition"] = dict(zip(deck.headings, deck.categories, strict=True)) | {"edition": deck.edition}
        for name in _ONE_OR_SEVERAL:
            if len(values[name]) <= 1:
                values[name] = next(iter(values[name]), None)
        return values


def seats_named(seats: Sequence[int]) -> str:
    """Name some seats in words, such as "seats 2 and 4"."""
    return f"{'seats' if seats[1:] else 'seat'} {listed(seats)}" if seats else "no seat"


def check_plan(plan: Plan) -> None:
    """Raise `InputError` if a plan's fields do not make an experiment, as may happen in a damaged manifest."""
    if not plan.levels or len(set(plan.levels)) < len(plan.levels):
        raise InputError("name at least one player to compare, and each once")
    sizes = plan.players
    if not sizes or not len(sizes) == len(set(sizes)) == len(plan.deals):
        raise InputError("name at least one table size, each once and with its deals")
    if not all(1 <= table_plan.deals <= MAX_GAMES for table_plan in plan.by_size.values()):
        raise InputError(f"games must be from 1 to {MAX_GAMES:,}")
    if plan.league and (plan.against or plan.inference or len(sizes) > 1 or len(plan.levels) < 2):
        raise InputError("a league has two players or more, one table size, no rivals and no study of inference")
    if (plan.league or plan.against) and any(len(table_plan.seats) < 2 for table_plan in plan.by_size.values()):
        needs = "a league needs" if plan.league else "rivals need"
        raise InputError(f"{needs} two seats that take turns, but the dummies leave only one. Add to players")
    _check_variants(plan)
    for level in plan.inference_levels:
        built_in_part(level)
    if plan.policy.on_fault != plan.on_fault:
        raise InputError(f"on_fault is written {quoted(plan.policy.on_fault)}")
    if plan.baseline is not None and baseline_label(plan, plan.baseline) != plan.baseline:
        raise InputError("the baseline is not the label of a row")
    if plan.until_clear:
        _check_has_differences(plan, "until_clear", "playing until the differences are clear")
        if plan.inference:
            cause = "a study of inference needs a fixed number of games, so it cannot stop once differences are clear"
            raise InputError(f"{cause}. Run the two apart", "until_clear")


def baseline_label(plan: Plan, typed: object) -> str:
    """Return the label of the row that a caller names as the baseline."""
    _check_has_differences(plan, "baseline", "a baseline")
    name = text(typed, "baseline")
    rows = Lexicon("row", plan.levels)
    if label := rows.whole(name) or rows.whole(name.replace(" ", "")):
        return label
    raise InputError(f"the baseline must be one of the rows, and there is {rows.refusal(name)}", "baseline")


def _check_has_differences(plan: Plan, argument: str, feature: str) -> None:
    if plan.league:
        raise InputError(f"{feature} needs the rows of a bench, but a league has ratings", argument)
    if len(plan.levels) < 2:
        raise InputError(f"{feature} needs two rows or more. Add a player to levels", argument)


def _check_variants(plan: Plan) -> None:
    refusal = InputError("the variants are not those of the levels and the sweep")
    if len(plan.variants) not in (0, len(plan.levels)):
        raise refusal
    for at, variant in enumerate(plan.variants):
        if variant.whole not in (range(at) if variant.rule else [None]):
            raise refusal
    if plan.sweep and not any(variant.swept_from is not None for variant in plan.variants):
        raise refusal


def as_fields(arguments: dict[str, Any]) -> dict[str, Any]:
    """Undo the shorthand of `Plan.to_dict`, so that the arguments have the shape of a plan's fields."""
    if isinstance(deck := arguments.get("edition"), dict):
        arguments = arguments | {"edition": Deck.of({name: deck[name] for name in deck if name != "edition"})}
    single = {name: arguments[name] for name in _ONE_OR_SEVERAL if not isinstance(arguments.get(name, []), list)}
    return arguments | {name: [] if value is None else [value] for name, value in single.items()}


# From a caller's arguments to a plan


class GivenRules(NamedTuple):
    """A caller's arguments for the deck and the rules, before they are checked against a table."""

    edition: str | Deck
    questions: Whole | None
    answering: str | None
    dummies: tuple[str | Whole, ...]
    players: int | None
    """The table size in the file of rules, if there is one and it names the players."""

    def table_arguments(self, players: int | None) -> dict[str, Any]:
        """Return the keyword arguments of a call that plays at one table, such as `puzzles` or `exam`."""
        return self._asdict() | {"players": (self.players or USUAL_SEATS) if players is None else players}


def given_rules(
    file: AnyPath | None,
    edition: str | Deck | None,
    questions: Whole | None = None,
    answering: str | None = None,
    dummies: Dummies | None = None,
) -> GivenRules:
    """Return the rules in a game file's header or, if there is no file, those of the other arguments."""
    silent = dummies_listed(dummies)
    if file is None:
        return GivenRules("classic" if edition is None else edition, questions, answering, silent, players=None)
    others = {"edition": edition, "questions": questions, "answering": answering, "dummies": silent or None}
    if also := [name for name, value in others.items() if value is not None]:
        cause = f"rules takes the deck and the rules from its file, so it does not go with {listed(also, 'or')}"
        raise InputError(f"{cause}. Put that in the file's header", "rules")
    return GivenRules(*read_rules(file))


def new_plan(
    levels: Sequence[str],
    rivals: Sequence[str],
    *,
    players: Whole | Iterable[Whole],
    games: Whole,
    seed: Whole,
    rules: GivenRules,
    board: bool,
    suspects: Iterable[str],
    first: str,
    policy: FaultPolicy,
) -> Plan:
    """Check a caller's arguments, and make a plan of them. A row's games are rounded up to whole deals."""
    games = whole(games, "games", 1, MAX_GAMES)
    sizes = _sizes(players)
    tables = [numbered_table(size, rules.edition, rules.questions, rules.answering, rules.dummies) for size in sizes]
    _check_room_for(rivals, tables[-1])
    starts = [read_start(table, board, suspects, first) or Start(suspects=()) for table in tables]
    checked = rules_of(tables[0])
    return Plan(
        levels=tuple(levels),
        against=tuple(rivals),
        players=tuple(sizes),
        deals=tuple(deals_for(games, len(table.active)) if rivals else games for table in tables),
        seed=whole(seed, "seed"),
        edition=checked.edition,
        board=flag(board, "board"),
        suspects=starts[0].suspects if len(sizes) == 1 else (),
        first=starts[0].first,
        questions=checked.questions,
        answering=checked.answering,
        dummies=checked.dummies,
        on_fault=policy.on_fault,
        move_seconds=policy.move_seconds,
    )


def _check_room_for(rivals: Sequence[str], table: Table) -> None:
    if len(rivals) >= len(table.active):
        named = f"against names {counted(len(rivals), 'rival')}"
        seats = counted(len(table.active) - 1, "other seat") + (" besides its dummies" if table.dummies else "")
        cure = f"Set players to {len(rivals) + 1 + len(table.dummies)}"
        raise InputError(f"{named}, but a table of {len(table.players)} has {seats}. {cure}", "against")


def deals_for(games: int, seats: int, deals_a_round: int = 1) -> int:
    """Return the deals, in whole rounds, that give at least this many games when each is played from every seat."""
    games_a_round = seats * deals_a_round
    return (games + games_a_round - 1) // games_a_round * deals_a_round


def levels_to_read(levels: Any, ablate: bool) -> list[RuleSet]:
    """Read the argument `inference_levels`. With `ablate`, a single level is also read without each of its rules."""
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
    """Read one table size or several, and return them smallest first."""
    is_text = isinstance(players, str | bytes)
    is_several = isinstance(players, Iterable) and not is_text and getattr(players, "ndim", None) != 0
    sizes = sorted(whole(size, "players") for size in (any_order(players, "players") if is_several else [players]))
    if not sizes or len(set(sizes)) < len(sizes):
        raise InputError("players names at least one table size, and each once", "players")
    return sizes
