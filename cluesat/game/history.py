"""The whole truth about a game, as far as it has gone."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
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


@dataclass(frozen=True)
class History:
    """The deal and each turn's events, with every shown card."""

    table: Table
    deal: Deal
    turns: tuple[tuple[Event, ...], ...] = ()
    suspects: tuple[str, ...] = ()
    """On the board, each seat's token."""
    walks: tuple[Walk, ...] = ()
    """On the board, one for each turn."""
    earlier: tuple[Event, ...] = ()
    """In a game that was taken up midway, all that the whole table saw before the first of `turns`."""
    notes: Game | None = None
    """The notebook that it was taken up from. That stands for `earlier` in its owner's eyes, and in nobody else's."""

    @property
    def events(self) -> tuple[Event, ...]:
        return (*self.earlier, *chain.from_iterable(self.turns))

    def accusers(self, correct: bool) -> list[int]:
        """The seats, counted from 1, that accused rightly or wrongly."""
        return [self.table.index[event.by] + 1 for event in self._accusations() if event.correct is correct]

    def _accusations(self) -> Iterator[Accusation]:
        return (event for event in self.events if isinstance(event, Accusation))

    @property
    def winner(self) -> int | None:
        return next(iter(self.accusers(correct=True)), None)

    def seen_by(self, player: str | None) -> Game:
        """The record that one player, or a spectator, would have kept."""
        before = self.notes_of(player)
        if not any(self.turns):
            return before
        since = (seen_by(event, player) for event in chain.from_iterable(self.turns))
        return replace(before, events=(*before.events, *since))

    def notes_of(self, player: str | None) -> Game:
        """The same, as it stood before the first of `turns`."""
        if self.notes and self.notes.me == player:
            return self.notes
        hand = () if player is None else self.deal.hands[self.table.index[player]]
        events = tuple(seen_by(event, player) for event in self.earlier)
        return Game(self.table, player, hand, events, board=True if self.suspects else None)
