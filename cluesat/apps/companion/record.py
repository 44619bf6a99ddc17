"""A game together with the text of its file. A change gives a new one."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.events import Event, Suggestion
from cluesat.model.game import Game
from cluesat.model.limits import MAX_EVENTS, TOO_MANY_EVENTS
from cluesat.model.play import players_gone
from cluesat.notation.checks import check_departures, scene_of
from cluesat.notation.json_file import comments_in, write_json
from cluesat.notation.storage import Journal, game_text
from cluesat.notation.text_file import Page, read_text


class Record(NamedTuple):
    game: Game
    text: str
    comments: tuple[str, ...] | None
    """For a JSON file, the comment on the set-up and on each event. A text file holds its own, and so has None."""

    @classmethod
    def read(cls, journal: Journal, text: str) -> "Record":
        game = journal.read(text)
        if journal.is_json(text):
            return cls(game, text, comments_in(text))
        return cls(game, Page.of(text, game).text, None)

    def edited(self, number: int, dropped: int, events: Sequence[Event], comment: str = "") -> "Record":
        """Replace `dropped` events with `events`, starting at event `number`. No comment is lost."""
        old = self.game.events
        gone, later = old[number - 1 : number - 1 + dropped], old[number - 1 + dropped :]
        game = replace(self.game, events=(*old[: number - 1], *events, *later), origins=self.game.origins[: number - 1])
        if len(game.events) > MAX_EVENTS:
            raise InputError(TOO_MANY_EVENTS)
        if later and players_gone([*gone, *events]):
            game = _without_passes_of_the_gone(game)
            check_departures(game)
        if self.comments is not None:
            comments = list(self.comments)
            kept = [*comments[number : number + dropped], comment]
            comments[number : number + dropped] = [""] * len(events)
            holder = number if events else number - 1
            comments[holder] = _joined([comments[holder], *kept])
            return Record(game, write_json(game, comments), tuple(comments))
        page = Page(self.text, len(old))
        page.splice(number, dropped, events, game.table, comment)
        if later and not _reads_as(page.text, game):
            page.respell(game)
        return Record(game, page.text, None)

    def with_set_up(self, game: Game, comments: Sequence[str] = ()) -> "Record":
        """Change to a game with another set-up and as many events. The comments go above its first event."""
        if self.comments is not None:
            all_comments = (_joined([self.comments[0], *comments]), *self.comments[1:])
            return Record(game, write_json(game, all_comments), all_comments)
        page = Page(self.text, len(game.events))
        page.set_header(self.game, game)
        page.respell(game)
        for comment in comments:
            page.splice(1, 0, (), game.table, comment)
        return Record(game, page.text, None)

    @classmethod
    def new(cls, journal: Journal, game: Game, comments: Sequence[str]) -> "Record":
        return cls.read(journal, game_text(game, journal.path)).with_set_up(game, comments)


def _joined(comments: Iterable[str]) -> str:
    return "  ".join(comment.removeprefix("#").strip() for comment in comments if comment)


def _reads_as(text: str, game: Game) -> bool:
    """A short or spoken line can change its meaning when an earlier line does."""
    try:
        return read_text(text, "the game") == game
    except InputError:
        return False


def _without_passes_of_the_gone(game: Game) -> Game:
    """Drop the passes of players who had gone. They went without saying while that was not yet noted."""
    scene = scene_of(game, before=1)
    events: list[Event] = []
    for event in game.events:
        if isinstance(event, Suggestion):
            answers = tuple(answer for answer in event.answers if answer.shows or answer.player not in scene.gone)
            events.append(replace(event, answers=answers))
        else:
            events.append(event)
        scene = scene.after((event,))
    return replace(game, events=tuple(events))
