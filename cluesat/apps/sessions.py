"""The router takes each request of a page to the app that it is for.

The server keeps nothing but files. A request names its page, its game and the revision of the file that the person
saw. Whatever else the reply depends on is in the request's data: a `Viewpoint` in the explorer, and a `TableState` at a
real table. `Router` keeps the last few apps open only to save time, so a new router gives the same replies.
"""

from dataclasses import replace
from typing import Any, Literal, NamedTuple

from cluesat.apps.contest import Contest
from cluesat.apps.editor import revision_of
from cluesat.apps.explorer import START, Explorer, Viewpoint
from cluesat.apps.home import GameFolder, Home, offered_level, offered_player
from cluesat.apps.practice import Practice
from cluesat.apps.practice_game import PracticeGame
from cluesat.apps.protocol import App, Refusal, Reply
from cluesat.apps.puzzles import PuzzleApp, puzzles
from cluesat.apps.shelf import Shelf
from cluesat.apps.table import TableApp
from cluesat.errors import ClueError, InputError
from cluesat.model.words import is_number, quoted
from cluesat.notation.json_file import Strict, convert
from cluesat.notation.storage import Journal
from cluesat.players.simulate import simulate

OPEN = "open"
CACHED_APPS = 8
CHANGED = "That was not recorded, since the game was changed meanwhile, perhaps in another tab. It now stands as shown."
EDITED = "The file was changed meanwhile. This is how it stands now, without any what-ifs."

Page = Literal["home", "table", "practice", "explore", "watch", "puzzle", "compare"]


class Request(Strict):
    """One command from a page, with the position that it is about."""

    id: str
    """A request that is sent again keeps its id."""
    page: Page
    game: str = ""
    command: str = OPEN
    data: Any = None
    """A form or a file for the home page, the `Viewpoint` for the explorer, or the `TableState`."""
    seen: str = ""
    """The revision that the person was looking at. If the file has changed since, the command is refused."""
    aside: bool = False
    """Whether it changes nothing and may be slow. Another router takes such requests, so that no tap waits."""
    acts: bool = False
    """Whether it changes a game, and so must not be carried out twice."""
    plain: bool = False
    """Whether a table's sheet is to have only the marks that were seen."""


class _OpenApp(NamedTuple):
    app: App
    journal: Journal | None = None

    @property
    def revision(self) -> str:
        return revision_of(self.journal.text or "") if self.journal else ""


class Router:
    """The router finds the app for each request in its cache, or opens it if it is not there or its file changed."""

    def __init__(self, games: GameFolder, shelf: Shelf, where: str) -> None:
        self._games = games
        self._shelf = shelf
        self._home = Home(games, shelf, where)
        self._cache: dict[tuple[Page, str], _OpenApp] = {}

    def take(self, request: Request) -> tuple[Reply, str]:
        """Return the reply to a request, and the revision of its game's file afterwards."""
        try:
            if request.page != "home":
                opened = self._app_for(request.page, request.game)
                return _reply(opened, request), opened.revision
            if request.command == OPEN:
                return self._home.opening(), ""
            return self._home.take(request.command, request.game, request.data), ""
        except ClueError as error:
            return Reply((Refusal(str(error)),)), ""

    def _app_for(self, page: Page, name: str) -> _OpenApp:
        opened = self._cache.pop((page, name), None)
        if opened is None or (opened.journal and not opened.journal.is_unchanged()):
            opened = self._open(page, name)
        self._cache[page, name] = opened
        if len(self._cache) > CACHED_APPS:
            del self._cache[next(iter(self._cache))]
        return opened

    def _open(self, page: Page, name: str) -> _OpenApp:
        if page == "watch":
            return _OpenApp(_simulated_game(name))
        if page == "puzzle":
            return _OpenApp(_puzzle(name))
        if page == "compare":
            return _OpenApp(_comparison(name))
        journal = self._games.journal(name)
        if page == "practice":
            game = PracticeGame.open(journal.path)
            return _OpenApp(Practice(game), game.journal)
        return _OpenApp(TableApp(journal, self._shelf) if page == "table" else Explorer(journal.path), journal)


def _reply(opened: _OpenApp, request: Request) -> Reply:
    app = opened.app
    is_current = request.seen in ("", opened.revision)
    if isinstance(app, TableApp):
        return _table_reply(app, request, is_current)
    if request.command == OPEN:
        return app.opening()
    if isinstance(app, Explorer):
        if not is_current:
            return Reply((*app.opening().parts, Refusal(EDITED)))
        viewpoint = START if request.data is None else convert(request.data, Viewpoint, "the request")
        return app.take(request.command, viewpoint)
    return app.take(request.command) if is_current else _refused_as_changed(app.opening())


def _table_reply(app: TableApp, request: Request, is_current: bool) -> Reply:
    app.is_plain = request.plain
    if request.command == OPEN:
        return app.opening(request.data)
    if is_current:
        return app.take(request.command, request.data)
    reply = app.opening(request.data)
    # A page sends a line again if the answer was lost on the way, and that is no reason to refuse it.
    return reply if app.has_recorded(request.command) else _refused_as_changed(reply)


def _refused_as_changed(opening: Reply) -> Reply:
    return replace(opening, parts=(*opening.parts, Refusal(CHANGED)))


def _number(word: str, what: str) -> int:
    if not is_number(word):
        raise InputError(f"the {what} is a whole number of up to eight digits, not {quoted(word)}")
    return int(word)


def _simulated_game(name: str) -> Explorer:
    """Play the game that a name describes: `perfect 4 7` is four perfect players, with seed 7."""
    player, players, seed, *_ = *name.split(" ", 2), "", ""
    return Explorer(simulate(_number(seed, "seed"), offered_player(player), players=_number(players, "table")))


def _comparison(name: str) -> Contest:
    """Start the comparison that a name describes: `basic,perfect 4 clauses 7` is at a table of four, with seed 7.

    Each player is against `clauses` there. With `-` in its place, each has every seat.
    """
    players, seats, against, seed, *_ = *name.split(" ", 3), "", "", ""
    rival = None if against == "-" else offered_player(against)
    named = [offered_player(player) for player in dict.fromkeys(players.split(","))]
    return Contest(named, _number(seats, "table"), rival, _number(seed, "seed"))


def _puzzle(name: str) -> PuzzleApp:
    """Find the puzzle that a name describes: `clauses 7` is the first of that level with seed 7."""
    level, _, seed = name.partition(" ")
    (puzzle,) = puzzles(offered_level(level), 1, _number(seed, "seed"))
    return PuzzleApp(puzzle)
