"""The decisions that a player makes."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from cluesat.players.seat import Seat


class Player(ABC):
    """A strategy. A new one is made, with no arguments, for each seat of each game. Only `ask` is needed."""

    level: str = "perfect"
    """The level of the notebook that the referee keeps for this player."""

    @abstractmethod
    def ask(self, seat: Seat) -> Sequence[str]:
        """The suspect, weapon and room to suggest."""

    def show(self, seat: Seat, asker: str, cards: Sequence[str]) -> str:
        """Which of several matching cards to show: one that the asker has seen before, if there is one."""
        seen = seat.shown_to(asker)
        return seat.random.choice([card for card in cards if card in seen] or cards)

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        """Three cards to accuse, or None. Called as a turn starts, and again after its suggestion."""
        return seat.notebook.solution
