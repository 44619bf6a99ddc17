"""Takes a page's request to the sitting that it is for."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from cluesat.apps import home
from cluesat.apps.companion import Companion, CorrectionDialog, News, cards_seen, overview_of, winner_of
from cluesat.apps.explorer import Explorer
from cluesat.apps.home import Games, Home
from cluesat.apps.practice import Practice
from cluesat.apps.practice_game import PracticeGame
from cluesat.apps.protocol import App, Refusal, Reply
from cluesat.apps.setup import Shelf
from cluesat.apps.sheet import Sheet, listing_of, reason_for, sheet_of
from cluesat.deduction.notebook import Notebook
from cluesat.errors import ClueError, Contradiction, InputError
from cluesat.model.play import answering_order, players_gone
from cluesat.model.words import is_number
from cluesat.notation.checks import scene_of
from cluesat.notation.json_file import Strict
from cluesat.notation.speech import read_line
from cluesat.notation.storage import Journal, encoded

# A sitting at a real table. Its replies have the marks alone, and the advice is asked for apart.


NOT_ON_OFFER = "Those corrections are no longer on offer. Enter the turn again."


@dataclass(frozen=True)
class Headlines:
    news: tuple[News, ...]


@dataclass(frozen=True)
class TableView:
    sheet: Sheet
    lines: tuple[str, ...]
    to_play: str | None
    winner: str | None
    answerers: dict[str, tuple[str, ...]]
    """For each player, those who would answer their question, in order."""
    everyone_answers: bool
    shown: dict[str, list[str]]
    hand: tuple[str, ...]
    has_changes: bool
    """Whether there is one of this sitting to undo. If not, undo takes the last event."""
    question: str
    """What the next line must answer, while a correction of the set-up is not whole."""


def _headlines(notebook: Notebook, room: str | None, news: Sequence[News]) -> Headlines:
    return Headlines(tuple(news))


class TableSitting:
    """Besides the companion's lines, it takes `/advice [ROOM]`, `/offer KEY`, and `/cell N` for a cell's reason."""

    def __init__(self, journal: Journal, shelf: Shelf) -> None:
        self.journal = journal
        self._shelf = shelf
        self._mending = CorrectionDialog(journal)
        self._companion = self._opened()
        self._question = ""
        self._keys: tuple[str, ...] = ()
        """Of the corrections that are on offer."""

    def _opened(self) -> Companion | None:
        try:
            return Companion(self.journal, self._shelf, _headlines)
        except Contradiction:
            return None

    def opening(self) -> Reply:
        return self._with_view(self._companion, Reply(())) if self._companion else self._mending.opening()

    def take(self, line: str) -> Reply:
        companion = self._companion
        name, _, rest = line.partition(" ")
        if companion is None:
            reply = self._mending.take(rest)
            self._companion = self._opened()
            return reply if reply.prompt else self.opening()
        notebook = companion.notebook
        if name == "/advice":
            return Reply((overview_of(notebook, rest or None, ()),))
        if name == "/cell" and is_number(rest):
            cells = [(card, place) for card in notebook.deck.cards for place in notebook.places]
            found = cells[int(rest) : int(rest) + 1]
            return Reply((reason_for(notebook, *found[0]) if found else Refusal(f"no cell {rest}"),))
        if name == "/offer" and rest not in self._keys:
            return self._with_view(companion, Reply((Refusal(NOT_ON_OFFER),)))
        reply = companion.take(rest if name == "/offer" else line)
        self._keys = reply.prompt.keys if reply.prompt else ()
        self._question = reply.prompt.text if reply.prompt and companion.is_correcting_set_up else ""
        return self._with_view(companion, reply)

    def has_recorded(self, line: str) -> bool:
        """Whether the game already ends in that line."""
        if self._companion is None:
            return False
        game = self._companion.notebook.game
        try:
            events = read_line(line, scene_of(game))
        except InputError:
            return False
        return game.events[-len(events) :] == events

    def _with_view(self, companion: Companion, reply: Reply) -> Reply:
        notebook = companion.notebook
        game = notebook.game
        gone = players_gone(game.events)
        view = TableView(
            sheet=sheet_of(notebook),
            lines=tuple(line for _, line in listing_of(game, range(1, notebook.turn + 1)).lines),
            to_play=companion.to_play,
            winner=winner_of(game.events),
            answerers={player: answering_order(game.table, player, gone) for player in notebook.players},
            everyone_answers=game.table.answering == "everyone",
            shown=cards_seen(notebook),
            hand=game.hand,
            has_changes=companion.has_changes,
            question=self._question,
        )
        return Reply((*reply.parts, view), reply.prompt)


# Takes a page's request to the sitting that it is for.


OPEN = "open"
MOST_SITTINGS = 8
CHANGED = "Not done: the game was changed meanwhile, perhaps in another tab. This is how it stands now."

Page = Literal["home", "table", "practice", "explore", "watch", "puzzle"]


class Request(Strict):
    id: str
    """A request that is sent again has the same one."""
    page: Page
    game: str = ""
    command: str = OPEN
    data: Any = None
    seen: str = ""
    """For a command that changes the game, the revision that the person was looking at."""
    aside: bool = False
    """Whether it only looks, and may take a while. Another desk takes those, so that they hold up no tap."""


class Outcome(NamedTuple):
    reply: Reply
    revision: str = ""


class _Sitting(NamedTuple):
    app: App
    journal: Journal | None = None

    @property
    def revision(self) -> str:
        return sha256(encoded(self.journal.text or "")).hexdigest()[:16] if self.journal else ""


class Desk:
    """The files are the truth: a sitting whose file has changed is begun again."""

    def __init__(self, games: Games, shelf: Shelf, where: str) -> None:
        self._games = games
        self._shelf = shelf
        self._home = Home(games, shelf, where)
        self._sittings: dict[tuple[Page, str], _Sitting] = {}

    def take(self, request: Request) -> Outcome:
        try:
            if request.page != "home":
                sitting = self._sitting(request.page, request.game)
                return Outcome(_reply(sitting, request), sitting.revision)
            if request.command == OPEN:
                return Outcome(self._home.opening())
            return Outcome(self._home.take(request.command, request.game, request.data))
        except ClueError as error:
            return Outcome(Reply((Refusal(str(error)),)))

    def _sitting(self, page: Page, name: str) -> _Sitting:
        sitting = self._sittings.pop((page, name), None)
        if sitting is None or (sitting.journal and not sitting.journal.is_unchanged()):
            sitting = self._begun(page, name)
        self._sittings[page, name] = sitting
        if len(self._sittings) > MOST_SITTINGS:
            del self._sittings[next(iter(self._sittings))]
        return sitting

    def _begun(self, page: Page, name: str) -> _Sitting:
        if page == "watch":
            return _Sitting(home.watching(name))
        if page == "puzzle":
            return _Sitting(home.solving(name))
        journal = self._games.journal(name)
        if page == "practice":
            game = PracticeGame.open(journal.path)
            return _Sitting(Practice(game), game.journal)
        return _Sitting(TableSitting(journal, self._shelf) if page == "table" else Explorer(journal.path), journal)


def _reply(sitting: _Sitting, request: Request) -> Reply:
    app = sitting.app
    if request.command == OPEN:
        return app.opening()
    if request.seen in ("", sitting.revision):
        return app.take(request.command)
    reply = app.opening()
    if isinstance(app, TableSitting) and app.has_recorded(request.command):  # Its answer was lost on the way.
        return reply
    return Reply((*reply.parts, Refusal(CHANGED)), reply.prompt, reply.then)
