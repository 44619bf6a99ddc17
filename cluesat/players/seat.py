"""All that a player is given: never the deal."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from cluesat.deduction.notebook import Notebook
from cluesat.model.arguments import text
from cluesat.model.board import Spot
from cluesat.model.events import Suggestion, cards_shown
from cluesat.notation.names import names_of


@dataclass
class Seat:
    """One player's view of a game. Its notebook is kept up to date for it."""

    name: str
    notebook: Notebook
    random: Random
    """The seat's own seeded generator. A player that uses no other plays the same game every time."""
    room: str | None = None
    """On the board, the room that a suggestion must name; without a board, None."""
    ending: bool = False
    """True while the player is offered the accusation at the end of its turn, with nothing left to ask."""
    suspects: Mapping[str, str] = field(default_factory=dict)
    """On the board, each player's suspect."""
    tokens: Mapping[str, Spot] = field(default_factory=dict)
    """On the board, where each suspect stands."""

    @property
    def hand(self) -> tuple[str, ...]:
        return self.notebook.hand

    def shown_to(self, player: str) -> list[str]:
        """The cards that this seat has already shown to that player."""
        asker = text(player, "player")
        if asker not in self.notebook.players:
            asker = names_of(self.notebook.game.table).players.find(asker)
        asked = [event for event in self.notebook.events if isinstance(event, Suggestion) and event.by == asker]
        return cards_shown(asked, self.name, self.hand).get(asker, [])
