"""The decisions that a player makes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from cluesat.deduction.rule_sets import RuleSet
from cluesat.model.reach import Reach
from cluesat.notation.board import the_board
from cluesat.players.seat import Seat
from cluesat.players.walking import plain_worth, tired


class Player(ABC):
    """A strategy. A new one is made for each seat of each game. Only `ask` is needed."""

    level: str | RuleSet = "perfect"
    """The level of the notebook that is kept for this player."""

    @abstractmethod
    def ask(self, seat: Seat) -> Sequence[str]:
        """The suspect, weapon and room to suggest. On the board, `seat.room` takes the place of the room."""

    def show(self, seat: Seat, asker: str, cards: Sequence[str]) -> str:
        """Which of several matching cards to show: one that the asker has seen before, if there is one."""
        seen = seat.shown_to(asker)
        return seat.random.choice([card for card in cards if card in seen] or cards)

    def accuse(self, seat: Seat) -> Sequence[str] | None:
        """Three cards to accuse, or None. Called as a turn starts, and again as it ends."""
        return seat.notebook.solution

    def room_worth(self, seat: Seat) -> dict[str, float]:
        """On the board, what a suggestion in each room would teach, on any scale from 0 up."""
        return plain_worth(seat)

    def move(self, seat: Seat, choices: Sequence[str]) -> str:
        """One of `choices`: before the dice "roll", "passage" or "stay", and after them a room or a square."""
        from cluesat.strategy.routes import Outlook  # It loads numpy, which a game without a board may not need.

        outlook = Outlook(the_board(), tired(seat, self.room_worth(seat)))
        if isinstance(choices, Reach):
            return outlook.after_roll(choices)
        return outlook.before_roll(seat.tokens[seat.suspects[seat.name]], choices)


class Levelled(Player):
    """A player that can be given a notebook other than its class's."""

    def __init__(self, level: RuleSet | None = None) -> None:
        if level:
            self.level = level


Maker = Callable[[], Player]
"""A player's class, or anything else that makes one when called."""
