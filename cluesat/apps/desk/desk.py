"""Takes a page's request to the sitting that it is for."""

from hashlib import sha256
from typing import Any, Literal, NamedTuple

from cluesat.apps.companion.decks import Shelf
from cluesat.apps.desk import lab
from cluesat.apps.desk.games import Games
from cluesat.apps.desk.home import Home
from cluesat.apps.desk.table import TableSitting
from cluesat.apps.explorer.app import Explorer
from cluesat.apps.practice.app import Practice
from cluesat.apps.practice.game import PracticeGame
from cluesat.apps.replies import App, Refusal, Reply
from cluesat.errors import ClueError
from cluesat.notation.json_file import Strict
from cluesat.notation.storage import Journal, encoded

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
            return _Sitting(lab.watching(name))
        if page == "puzzle":
            return _Sitting(lab.solving(name))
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
