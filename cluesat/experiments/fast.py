"""Which of a plan's games the extra `fast` speeds up, and whether a run loads it. This module does not import numba."""

import warnings
from collections.abc import Mapping
from contextlib import nullcontext
from functools import partial
from typing import NamedTuple

from cluesat.deduction.rule_sets import PERFECT, RuleSet, rule_set
from cluesat.experiments.entries import Competitor
from cluesat.experiments.plan import Plan
from cluesat.experiments.schedule import Schedule
from cluesat.extras import MissingExtra, need
from cluesat.game.state import State
from cluesat.kernels import switch
from cluesat.model.cards import Table
from cluesat.players import standard
from cluesat.players.base import Seat
from cluesat.players.smart import SmartExact
from cluesat.players.specs import BuiltInSpec

LONG_RUN = 1000
"""A run of this many games uses the kernels."""
WORTH_A_HINT = 20_000
"""A run of this many says that it would be quicker with them, if they are not installed."""
SAMPLING_COUNTS_AS = 10
"""For both, the games count so many times over if a player samples deals."""
MOST_PAIRS = 1_000_000
"""With more pairs of a question and a sampled deal, Ctrl-C would wait too long for a compiled game to end."""

_STANDARD = (
    standard.Basic,
    standard.Counting,
    standard.Clauses,
    standard.Perfect,
    standard.MostCrosses,
    standard.Bluffer,
)


class Slower(UserWarning):
    """The warning that a long run would be quicker with the extra `fast`."""


class KernelPlayer(NamedTuple):
    """A built-in player whose whole games the kernel can play."""

    class_: type
    rules: RuleSet
    samples: int = 0
    weight: float = 0.0


class KernelHelp(NamedTuple):
    """What the kernels can do for a plan."""

    players: dict[str, KernelPlayer]
    """A game is compiled whole if all its players are among these."""
    has_sampler: bool = False
    """Whether any player samples deals. In a game that Python plays, the kernels count and score for it."""
    has_python_games: bool = True
    may_stop_early: bool = False

    def is_worth_loading(self, games: int) -> bool:
        """Tell whether a run with so many games to play uses the kernels. Warn if it would, but they are missing."""
        if not switch.are_allowed() or not (self.players or self.has_sampler):
            return False
        if switch.are_on():
            return True
        games *= SAMPLING_COUNTS_AS if self.has_sampler else 1
        try:
            need("fast", "This run could be much shorter, with the same games. That")
        except MissingExtra as hint:
            if games >= WORTH_A_HINT and self.players and not self.may_stop_early:
                warnings.warn(str(hint), Slower, stacklevel=5)
            return False
        return games >= LONG_RUN

    def load(self, schedule: Schedule, may_compile: bool) -> bool:
        """Call each kernel that the plan uses. Return False if one would have to be compiled, and may not be."""
        if not switch.turn_on():
            return True
        from cluesat.experiments.compiled import CompiledGames
        from cluesat.kernels.compiling import only_from_cache

        try:
            with nullcontext() if may_compile else only_from_cache():
                if self.players:
                    CompiledGames(schedule, schedule.plan.players[0], self.players).load()
                if self.has_sampler and self.has_python_games:
                    SmartExact(samples=1).ask(Seat.of(State.new().notebook(1)))
        except switch.NotCompiled:
            return False
        return True


def kernel_help(plan: Plan, entries: Mapping[str, Competitor]) -> KernelHelp:
    """Work out what the kernels can do for a plan.

    They know no house rule and have no clock. No whole game is compiled on the board, or in a study of inference,
    which reads the Python engine's own work.
    """
    if plan.has_house_rules or plan.move_seconds:
        return KernelHelp({})
    table = plan.by_size[plan.players[0]].table
    found = {} if plan.board or plan.inference else {label: _for_kernel(one, table) for label, one in entries.items()}
    players = {label: player for label, player in found.items() if player}
    if not players.keys() >= set(plan.against) or players.keys().isdisjoint(plan.levels):
        players = {}
    has_sampler = any(isinstance(one.spec, BuiltInSpec) and one.spec.takes("samples") for one in entries.values())
    return KernelHelp(players, has_sampler, len(players) < len(entries), plan.until_clear)


def _for_kernel(entry: Competitor, table: Table) -> KernelPlayer | None:
    """Describe a player for the kernel, or return None if Python must play it."""
    maker = entry.maker
    class_ = maker.func if type(maker) is partial else maker
    if not any(class_ is one for one in (*_STANDARD, SmartExact)):  # A subclass may play otherwise.
        return None
    player = maker()
    rules = entry.spec.rules if isinstance(entry.spec, BuiltInSpec) else rule_set(player.level)
    if rules.names_solver or not set(rules.labels) <= set(switch.RULES):
        return None
    if not isinstance(player, SmartExact):
        return KernelPlayer(type(player), rules)
    is_quick = player.samples * table.question_count <= MOST_PAIRS
    return KernelPlayer(SmartExact, rules, player.samples, player.weight) if rules == PERFECT and is_quick else None
