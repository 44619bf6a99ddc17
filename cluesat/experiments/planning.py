"""From what a caller gives to a checked plan, in the usual spelling."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from cluesat.deduction.levels import SEEN
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.errors import InputError
from cluesat.experiments.plan import MAX_GAMES, Plan
from cluesat.model.arguments import Whole, any_order, flag, in_order, whole
from cluesat.model.deck import Deck
from cluesat.model.play import Start
from cluesat.model.words import counted, quoted
from cluesat.notation.board import read_start
from cluesat.notation.set_up import numbered_table
from cluesat.notation.specs import spec_list

T = TypeVar("T")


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
        against=_one_or_all(rivals) or None,
        players=_one_or_all(sizes),
        deals=_one_or_all([rounded_up(games, size) // size if rivals else games for size in sizes]),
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


def _one_or_all(values: Sequence[T]) -> T | tuple[T, ...]:
    return values[0] if len(values) == 1 else tuple(values)
