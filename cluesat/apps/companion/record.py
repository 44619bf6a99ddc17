"""A game together with the text of its file. A change gives a new one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.events import Event, Suggestion
from cluesat.model.game import Game
from cluesat.model.limits import MAX_EVENTS, TOO_MANY_EVENTS
from cluesat.model.play import players_gone
from cluesat.notation.checks import check_departures, scene_of
from cluesat.notation.json_file import write_json
from cluesat.notation.splicing import Page
from cluesat.notation.storage import Journal


class Record(NamedTuple):
    game: Game
    text: str
    is_json: bool

    @classmethod
    def read(cls, journal: Journal, text: str) -> "Record":
        game = journal.read(text)
        is_json = journal.is_json(text)
        return cls(game, text if is_json else Page.of(text, game).text, is_json)

    def edited(self, number: int, dropped: int, events: Sequence[Event], comment: str = "") -> "Record":
        """With these events from this number on, in place of so many."""
        old = self.game.events
        gone, later = old[number - 1 : number - 1 + dropped], old[number - 1 + dropped :]
        game = replace(self.game, events=(*old[: number - 1], *events, *later), origins=self.game.origins[: number - 1])
        if len(game.events) > MAX_EVENTS:
            raise InputError(TOO_MANY_EVENTS)
        changes_who_answers = bool(later and players_gone([*gone, *events]))
        if changes_who_answers:
            game = _without_passes_of_the_gone(game)
            check_departures(game)
        if self.is_json:
            return Record(game, write_json(game), is_json=True)
        page = Page(self.text, len(old))
        page.splice(number, dropped, events, game.table, comment)
        page.set_version(self.game, game)
        if changes_who_answers:
            page.respell(game)
        return Record(game, page.text, is_json=False)

    def with_set_up(self, game: Game) -> "Record":
        """The game has as many events as this one."""
        if self.is_json:
            return Record(game, write_json(game), is_json=True)
        page = Page(self.text, len(game.events))
        page.set_header(self.game, game)
        page.respell(game)
        return Record(game, page.text, is_json=False)


def _without_passes_of_the_gone(game: Game) -> Game:
    """They went without saying, as long as it was not noted that the player had gone."""
    scene = scene_of(game, before=1)
    events: list[Event] = []
    for event in game.events:
        if isinstance(event, Suggestion):
            answers = tuple(answer for answer in event.answers if answer.shows or answer.player not in scene.gone)
            events.append(replace(event, answers=answers))
        else:
            events.append(event)
        scene = scene.after([event])
    return replace(game, events=tuple(events))
