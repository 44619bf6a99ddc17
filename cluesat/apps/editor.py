"""What can be done about a record that no deal fits, with a key for each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from cluesat.apps.protocol import Refusal
from cluesat.counting.corrections import Correction, corrections, set_aside
from cluesat.deduction.narrate import numbers_told
from cluesat.deduction.notebook import Notebook, last_line_of
from cluesat.errors import Contradiction, InputError, located
from cluesat.model.cards import Table
from cluesat.model.events import Accusation, Departure, Event, Game, Suggestion
from cluesat.model.limits import MAX_EVENTS, TOO_MANY_EVENTS
from cluesat.model.play import answering_order, players_gone
from cluesat.model.words import visible
from cluesat.notation.checks import Scene, asked_by_then, check_departures, scene_of, with_passes
from cluesat.notation.json_file import comments_in, write_json
from cluesat.notation.lines import write_event
from cluesat.notation.storage import Journal, game_text
from cluesat.notation.text_file import Page, read_text

# A game together with the text of its file. A change gives a new one.


class GameFile(NamedTuple):
    game: Game
    text: str
    comments: tuple[str, ...] | None
    """For a JSON file, the comment on the set-up and on each event. A text file holds its own, and so has None."""

    @classmethod
    def read(cls, journal: Journal, text: str) -> "GameFile":
        game = journal.read(text)
        if journal.is_json(text):
            return cls(game, text, comments_in(text))
        return cls(game, Page.of(text, game).text, None)

    def edited(self, number: int, dropped: int, events: Sequence[Event], comment: str = "") -> "GameFile":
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
            return GameFile(game, write_json(game, comments), tuple(comments))
        page = Page(self.text, len(old))
        page.splice(number, dropped, events, game.table, comment)
        if later and not _reads_as(page.text, game):
            page.respell(game)
        return GameFile(game, page.text, None)

    def with_set_up(self, game: Game, comments: Sequence[str] = ()) -> "GameFile":
        """Change to a game with another set-up and as many events. The comments go above its first event."""
        if self.comments is not None:
            all_comments = (_joined([self.comments[0], *comments]), *self.comments[1:])
            return GameFile(game, write_json(game, all_comments), all_comments)
        page = Page(self.text, len(game.events))
        page.set_header(self.game, game)
        page.respell(game)
        for comment in comments:
            page.splice(1, 0, (), game.table, comment)
        return GameFile(game, page.text, None)

    @classmethod
    def new(cls, journal: Journal, game: Game, comments: Sequence[str]) -> "GameFile":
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


# A notebook that lives in a file: each change is saved before it counts, and can be taken back.


class Editor:
    """If a change raises, neither the notebook nor the file has changed."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._open(journal.text)

    def read_again(self) -> None:
        """Take up what another program has written. The changes before that can no longer be undone."""
        self._open(self.journal.on_disk())

    def _open(self, text: str | None) -> None:
        record = GameFile.read(self.journal, text or "")
        self.notebook = _worked_out(record.game)
        self.record = record
        self.journal.text = text
        self._to_undo: list[GameFile] = []
        self._to_redo: list[GameFile] = []

    @property
    def game(self) -> Game:
        return self.record.game

    @property
    def events(self) -> int:
        return len(self.game.events)

    @property
    def has_changes(self) -> bool:
        """In this sitting, to undo."""
        return bool(self._to_undo)

    def change(self, record: GameFile) -> None:
        self._to_undo.append(self._become(record))
        self._to_redo.clear()

    def undo(self) -> None:
        """With no change of this sitting left to take back, the file's last line goes."""
        if self._to_undo:
            earlier = self._to_undo[-1]
        else:
            line = last_line_of(self.game)
            earlier = self.record.edited(line.number, len(line.come), ())
        self._to_redo.append(self._become(earlier))
        del self._to_undo[-1:]

    def redo(self) -> None:
        if not self._to_redo:
            raise InputError("there is nothing to redo")
        self._to_undo.append(self._become(self._to_redo[-1]))
        self._to_redo.pop()

    def _become(self, record: GameFile) -> GameFile:
        """If some deal fits it and it can be saved. This gives the record that it replaces."""
        notebook = self._notebook_of(record.game)
        self.journal.save(record.text)
        before = self.record
        self.record = record
        self.notebook = notebook
        return before

    def _notebook_of(self, game: Game) -> Notebook:
        only_adds = replace(game, events=game.events[: self.events]) == self.game
        if not only_adds:
            return _worked_out(game)
        notebook = self.notebook.copy()
        notebook.add_events(game.events[self.events :])
        return notebook


def _worked_out(game: Game) -> Notebook:
    """Messages name events by the numbers that the commands take, and not by lines, which move."""
    return Notebook(replace(game, origins=()))


# The events of a game, carried over to a corrected set-up.


def new_names(old: tuple[str, ...], new: tuple[str, ...]) -> dict[str, str]:
    """A new name in the seat of one that has gone is the same player."""
    if len(old) != len(new):
        return {}
    return {was: now for was, now in zip(old, new, strict=True) if was not in new and now not in old}


def carried_over(game: Game, set_up: Game) -> Game:
    """If the seating has changed, so have the passes that went without saying."""
    names = new_names(game.table.players, set_up.table.players)
    renamed = replace(game.table, players=tuple(names.get(player, player) for player in game.table.players))
    is_reseated = (renamed.players, renamed.answering) != (set_up.table.players, set_up.table.answering)
    scene = scene_of(set_up)
    events = []
    for number, old in enumerate(game.events, 1):
        event = _renamed(old, names)
        with located(f"event {number}"):
            if is_reseated and isinstance(event, Suggestion):
                event = _reseated(event, renamed, scene)
            events.append(scene.checked(event))
        scene = scene.after((events[-1],))
    return replace(set_up, events=tuple(events))


def _renamed(event: Event, names: Mapping[str, str]) -> Event:
    if isinstance(event, Suggestion):
        answers = (
            replace(answer, player=answer.player and names.get(answer.player, answer.player))
            for answer in event.answers
        )
        return Suggestion(names.get(event.by, event.by), event.cards, tuple(answers))
    if isinstance(event, Accusation):
        return replace(event, by=names.get(event.by, event.by))
    if isinstance(event, Departure):
        return replace(event, player=names.get(event.player, event.player))
    return replace(event, place=names.get(event.place, event.place))


def _reseated(event: Suggestion, old: Table, scene: Scene) -> Suggestion:
    players = scene.table.players
    shows = [answer for answer in event.answers if answer.shows]
    showers = [answer.player for answer in shows]
    for player in (event.by, *showers):
        if player is not None and player not in players:
            raise InputError(f"{visible(player)} plays in it. Correct or delete it first")
    answered = {answer.player for answer in event.answers}
    nobody = not shows and answered == set(answering_order(old, event.by, scene.gone))
    if None in showers or not (shows or nobody):  # None of its passes went without saying.
        return replace(event, answers=tuple(answer for answer in event.answers if answer.player in (*players, None)))
    skipping = [player for player in asked_by_then(event.by, showers, old) if player not in answered]
    return replace(event, answers=with_passes(event.by, shows, skipping, nobody, scene.table, scene.gone))


# What can be done about a record that no deal fits, with a key for each.


MOST_EVENTS_LISTED = 6


@dataclass(frozen=True)
class Offers:
    rows: tuple[tuple[str, str], ...]
    """Each key, and what it would do. The likeliest is first."""
    otherwise: str


class Offer(NamedTuple):
    text: str
    record: GameFile


def offers_for(record: GameFile, error: Contradiction) -> dict[str, Offer]:
    found = [Offer(correction.text, _corrected(record, correction)) for correction in corrections(error)]
    if doubtful := error.cures or error.events:
        found.append(_setting_aside(record, doubtful))
    return {str(key): offer for key, offer in enumerate(found, 1)}


def listed_offers(offers: dict[str, Offer], otherwise: str) -> Offers:
    return Offers(tuple((key, offer.text) for key, offer in offers.items()), otherwise)


def conflict_of(error: Contradiction) -> Refusal:
    """Short enough to leave room for the offers."""
    if len(error.events) > MOST_EVENTS_LISTED:
        return Refusal(f"No deal fits: events {numbers_told(error.events)} cannot all be true.")
    message = str(error)
    return Refusal(message[0].upper() + message[1:])


def _corrected(record: GameFile, correction: Correction) -> GameFile:
    if correction.event is None:
        return record.with_set_up(correction.game)
    return _replaced(record, correction.event, (correction.game.events[correction.event - 1],), "corrected from")


def _setting_aside(record: GameFile, numbers: list[int]) -> Offer:
    """Every event that could be the wrong one goes, as a mark from any that stayed might be false."""
    for number in reversed(numbers):
        record = _replaced(record, number, set_aside(record.game.events[number - 1]), "set aside")
    which = f"events {numbers_told(numbers)}, as any may be wrong" if numbers[1:] else f"event {numbers[0]}"
    return Offer(f"Set aside the answers of {which}, and play on", record)


def _replaced(record: GameFile, number: int, events: tuple[Event, ...], why: str) -> GameFile:
    """The old line stays, as a comment."""
    old = write_event(record.game.events[number - 1], record.game.table)
    return record.edited(number, 1, events, f"# {why}: {old}")
