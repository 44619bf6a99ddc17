"""What a line's meaning depends on: the table's names, who is "I", and who no longer answers."""

from collections.abc import Iterable
from typing import NamedTuple

from cluesat.errors import InputError, located
from cluesat.model.events import Event, Suggestion
from cluesat.model.game import Game
from cluesat.model.play import players_gone
from cluesat.model.table import Table
from cluesat.model.words import visible
from cluesat.notation.checking import check_event
from cluesat.notation.names import Names, names_of


class Scene(NamedTuple):
    names: Names
    me: str | None = None
    gone: frozenset[str] = frozenset()

    @property
    def table(self) -> Table:
        return self.names.table

    def after(self, events: Iterable[Event]) -> "Scene":
        return Scene(self.names, self.me, self.gone | players_gone(events))

    def checked(self, given: object) -> Event:
        """The event in the table's own spelling, if it could happen now."""
        event = check_event(given, self.names)
        if self.gone:
            self.check_answerers(event)
        return event

    def check_answerers(self, event: Event) -> None:
        for answer in event.answers if isinstance(event, Suggestion) else ():
            if answer.player in self.gone:
                player = visible(answer.player)
                raise InputError(f"{player} has left or revealed their hand, and so answers no more", "answers")


def scene_of(game: Game, before: int | None = None) -> Scene:
    """After the last event, or just before the event of some number."""
    events = game.events if before is None else game.events[: before - 1]
    return Scene(names_of(game.table), game.me, players_gone(events))


def check_departures(game: Game) -> None:
    """Refuse a game in which somebody answers after they have gone."""
    scene = scene_of(game, before=1)
    for number, event in enumerate(game.events, 1):
        if scene.gone:
            with located(f"event {number}"):
                scene.check_answerers(event)
        scene = scene.after([event])
