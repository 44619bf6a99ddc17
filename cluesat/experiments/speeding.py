"""Which games the kernels can play, and whether a run gains enough to load them."""

import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from typing import NamedTuple

from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.experiments.entries import Entry
from cluesat.experiments.pace import duration
from cluesat.experiments.plan import Plan
from cluesat.experiments.schedule import Schedule
from cluesat.extras import MissingExtra, need
from cluesat.kernels import switch
from cluesat.players import standard
from cluesat.players.built_in_spec import BuiltInSpec
from cluesat.players.player import Maker

COMPILED_RULES = frozenset(
    {
        *("seen", "one-place", "last-place", "one-answer", "last-answer", "full-hand", "last-cards"),
        *("last-of-clue", "wrong-accusation", "clues-fill-hand"),
    }
)
"""Those of `kernels/rules.py`. A player with any other stays with the Python engine."""

_STANDARD = (
    standard.Basic,
    standard.Counting,
    standard.Clauses,
    standard.Perfect,
    standard.MostCrosses,
    standard.Bluffer,
)

# About the seconds that one seat of one game saves.
SAVED_IN_A_KERNEL = 0.0004
SAVED_IN_SEARCH = 0.0005
SAVED_IN_SCORING = {"smart": 0.002, "smart-exact": 0.005}
GAMES_LOOKED_AT = 200


class Slower(UserWarning):
    """A long run would be quicker with the extra `fast`."""


class Standard(NamedTuple):
    """A player that the kernel can stand in for."""

    class_: type
    rules: RuleSet


def standard_players(plan: Plan, entries: Mapping[str, Entry]) -> dict[str, Standard]:
    """By label. There are none on the board, or in a study of inference, which reads the engine's own work."""
    found = {label: _as_standard(entry.maker) for label, entry in entries.items()}
    return {label: player for label, player in found.items() if player and not plan.board and not plan.inference}


def _as_standard(maker: Maker) -> Standard | None:
    class_ = maker.func if type(maker) is partial else maker
    if not any(class_ is one for one in _STANDARD):  # A subclass may play otherwise.
        return None
    player = maker()
    rules = rule_set(player.level)
    return Standard(type(player), rules) if COMPILED_RULES.issuperset(rules.labels) else None


def pays(schedule: Schedule, entries: Mapping[str, Entry], missing: Iterable[range], workers: int) -> bool:
    """Whether each worker would save more than it takes to start. If numba is missing, a long run is told its loss."""
    if not switch.are_allowed():
        return False
    saved = _seconds_saved(schedule, entries, missing) / max(1, workers)
    try:
        need("fast", f"This run could be about {duration(saved)} shorter, with the same games. That")
    except MissingExtra as hint:
        if saved > switch.SECONDS_TO_COMPILE:
            warnings.warn(str(hint), Slower, stacklevel=5)
        return False
    return saved > switch.seconds_to_start()


def _seconds_saved(schedule: Schedule, entries: Mapping[str, Entry], missing: Iterable[range]) -> float:
    compiled = standard_players(schedule.plan, entries)
    otherwise = {label: _saved_outside_kernel(entry) for label, entry in entries.items()}
    saved = 0.0
    for games in missing:
        some = games[:GAMES_LOOKED_AT]
        for game in some:
            seating = schedule.fixture(game).seating
            in_kernel = compiled.keys() >= set(seating)
            seconds = sum(SAVED_IN_A_KERNEL if in_kernel else otherwise[label] for label in seating)
            saved += seconds * len(games) / len(some)
    return saved


def _saved_outside_kernel(entry: Entry) -> float:
    spec = entry.spec
    if not isinstance(spec, BuiltInSpec):
        return 0.0
    return SAVED_IN_SCORING.get(spec.name, SAVED_IN_SEARCH if spec.takes("solver") else 0.0)
