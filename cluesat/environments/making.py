"""The one public call, which can be imported without PettingZoo."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from cluesat.deduction.rule_sets import RuleSet
from cluesat.extras import need
from cluesat.model.arguments import Whole
from cluesat.model.deck import Deck
from cluesat.players.roster import Entrant

if TYPE_CHECKING:
    from cluesat.environments.turn_based import ClueEnv


def pettingzoo_env(
    players: Whole = 4,
    board: bool = False,
    *,
    level: str | RuleSet = "perfect",
    opponents: Entrant | Iterable[Entrant | None] | Mapping[int, Entrant] | None = None,
    edition: str | Deck = "classic",
    render_mode: str | None = None,
) -> "ClueEnv":
    """A turn-based environment, whose agents see their notebooks at this level.

    `opponents` play by themselves: one player in every seat but the first, or a player or None for each seat, or a
    mapping from seats. The other seats are the agents.
    """
    need("pettingzoo", "The environment")
    from cluesat.environments.turn_based import ClueEnv

    return ClueEnv(players, board, level, opponents, edition, render_mode)
