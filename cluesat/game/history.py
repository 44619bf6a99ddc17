"""The whole truth about a game that was played."""

from dataclasses import dataclass, field
from typing import NamedTuple

from cluesat.game.chance import Deal
from cluesat.model.board import Spot
from cluesat.model.events import Accusation, Event, seen_by
from cluesat.model.game import Game
from cluesat.model.table import Table


class Walk(NamedTuple):
    """How a player moved in one turn. With no dice, it took a passage or stayed."""

    player: str
    start: Spot
    dice: tuple[int, ...]
    end: Spot

    @property
    def stayed(self) -> bool:
        return not self.dice and self.start == self.end


@dataclass
class History:
    """The deal and each turn's events, with every shown card."""

    table: Table
    deal: Deal
    turns: list[list[Event]] = field(default_factory=list)
    suspects: tuple[str, ...] = ()
    """On the board, each seat's token."""
    walks: list[Walk] = field(default_factory=list)
    """On the board, one for each turn."""

    @property
    def events(self) -> list[Event]:
        return [event for turn in self.turns for event in turn]

    def accusers(self, correct: bool) -> list[int]:
        """The seats, counted from 0, that accused rightly or wrongly."""
        accusations = [event for event in self.events if isinstance(event, Accusation)]
        return [self.table.index[event.by] for event in accusations if event.correct is correct]

    @property
    def winner(self) -> int | None:
        return next(iter(self.accusers(True)), None)

    def seen_from(self, seat: int | None, title: str = "") -> Game:
        """The record that one seat, counted from 0, or a spectator would have kept."""
        me, hand = (None, ()) if seat is None else (self.table.players[seat], self.deal.hands[seat])
        return Game(self.table, me, hand, tuple(seen_by(event, me) for event in self.events), title)
