"""A `Simulation` is a finished game between computer players, together with its true deal.

`players/simulate.py` plays the game. The result holds no player, so that the explorer and the screens can take it.
"""

from collections.abc import Sequence
from dataclasses import replace

from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.game.history import GameSeed
from cluesat.game.state import State
from cluesat.model.arguments import Whole
from cluesat.model.words import counted
from cluesat.notation.set_up import seated_at


class Simulation:
    """One game between computer players, with its true deal, as `simulate` returns it.

    `envelope` and `hands` are the deal, and `turns` is the game's length. `winner` is a seat, counting from 1, or None
    if nobody won. `levels` names the player in each seat, and `history` has every event with every shown card.

    >>> game = cluesat.simulate(1, "clauses", players=3)
    >>> game.title, [len(hand) for hand in game.hands]
    ('Seed 1, deal 1', [6, 6, 6])
    """

    def __init__(self, state: State, levels: Sequence[str], game_seed: GameSeed) -> None:
        self.history = state.history
        """The deal and every event, with every card that was shown."""
        self.title = f"Seed {game_seed.seed}, deal {game_seed.deal}"
        self.levels = tuple(levels)
        """The player in each seat."""
        self.envelope = state.envelope
        self.hands = state.hands
        self.turns = state.turns
        self.winner = state.winner

    def notebook(self, seat: Whole | None = 1, level: str | RuleSet = "perfect") -> Notebook:
        """Return the notebook that one seat kept, up to the last accusation.

        Args:
            seat: The seat, counting from 1, or None for a spectator.
            level: The notebook's level of deduction.

        Raises:
            InputError: There is no such seat or level.

        >>> cluesat.simulate(1, "clauses").notebook(2).me
        'P2'
        """
        viewer = None if seat is None else seated_at(self.history.table, seat)
        return Notebook(replace(self.history.seen_by(viewer), title=self.title), level)

    def __repr__(self) -> str:
        return f"<Simulation: {self.title}, {counted(self.turns, 'turn')}, winner {self.winner}>"

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)
