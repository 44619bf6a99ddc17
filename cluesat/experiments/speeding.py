"""Which games the kernels can play, and whether a run gains enough to load them."""

import warnings
from collections import Counter, defaultdict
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

SECONDS_SAVED = {"games": 0.0004, "witnesses": 0.0005, "scores": 0.0015, "layers": 0.003}
"""About what each module of kernels saves in one seat of one game."""
WORTH_TELLING = 6
"""In seconds."""
GAMES_LOOKED_AT = 100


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
    by_module = _seconds_saved(schedule, entries, missing)
    saved = sum(by_module.values()) / max(1, workers)
    if saved < switch.SECONDS_TO_LOAD:
        return False
    try:
        need("fast", f"This run could be about {duration(saved)} shorter, with the same games. That")
    except MissingExtra as hint:
        if saved > WORTH_TELLING:
            warnings.warn(str(hint), Slower, stacklevel=5)
        return False
    return saved > switch.seconds_to_start(by_module)


def _seconds_saved(schedule: Schedule, entries: Mapping[str, Entry], missing: Iterable[range]) -> dict[str, float]:
    """By module, from the first games of each gap."""
    compiled = standard_players(schedule.plan, entries)
    helpers = {label: _modules_that_help(entry) for label, entry in entries.items()}
    saved = defaultdict[str, float](float)
    for games in missing:
        some = games[:GAMES_LOOKED_AT]
        for seating, times in Counter(fixture.seating for fixture in schedule.fixtures(some)).items():
            in_kernel = compiled.keys() >= set(seating)
            for label in seating:
                for module in ["games"] if in_kernel else helpers[label]:
                    saved[module] += SECONDS_SAVED[module] * times * len(games) / len(some)
    return saved


def _modules_that_help(entry: Entry) -> list[str]:
    """In a game that the Python engine plays."""
    spec = entry.spec
    if not isinstance(spec, BuiltInSpec):
        return []
    helps = {"witnesses": spec.takes("solver"), "scores": spec.takes("samples"), "layers": spec.name == "smart-exact"}
    return [module for module, does in helps.items() if does]
