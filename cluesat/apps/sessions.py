"""Take each request of a page to the app that it is for.

The files are the truth. A request names its page, its game and the revision of the file that the person saw, and in
the explorer also the seat and the what-ifs. `Router` keeps the last few apps open, and opens one again if its file
has changed. Only what is unfinished at a real table is lost with an app: the changes that undo can take back, the
corrections on offer, and a half-corrected set-up.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from cluesat.apps.companion import Companion, CorrectionDialog, News, cards_seen, overview_of, winner_of
from cluesat.apps.explorer import START, Explorer, Viewpoint
from cluesat.apps.home import GameFolder, Home, offered_level, offered_player
from cluesat.apps.practice import Practice
from cluesat.apps.practice_game import PracticeGame
from cluesat.apps.protocol import App, Commands, Refusal, Reply, command
from cluesat.apps.puzzles import PuzzleApp, puzzles
from cluesat.apps.sheet import Sheet, listing_of, reason_for, sheet_of
from cluesat.apps.shelf import Shelf
from cluesat.deduction.notebook import Notebook
from cluesat.errors import ClueError, Contradiction, InputError
from cluesat.model.play import answering_order, players_gone
from cluesat.model.words import is_number, quoted
from cluesat.notation.checks import scene_of
from cluesat.notation.json_file import Strict, convert
from cluesat.notation.speech import read_line
from cluesat.notation.storage import Journal, encoded
from cluesat.players.simulate import simulate

# The companion, as a page sees it.


NOT_ON_OFFER = "Those corrections are no longer on offer. Enter the turn again."


@dataclass(frozen=True)
class Headlines:
    news: tuple[News, ...]


@dataclass(frozen=True)
class TableView:
    """What the page shows of a game at a real table."""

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
    """Whether there is a change to undo since the game was opened. If not, undo takes the last event."""
    question: str
    """What the next line must answer, while a correction of the set-up is not whole."""


def _headlines(notebook: Notebook, room: str | None, news: Sequence[News]) -> Headlines:
    return Headlines(tuple(news))


class TableApp:
    """The companion for a page. A line that is none of the commands below goes on to the companion.

    Its replies have the marks alone. The advice is slower, so the page asks for it separately.
    """

    def __init__(self, journal: Journal, shelf: Shelf) -> None:
        self.journal = journal
        self._shelf = shelf
        self._mending = CorrectionDialog(journal)
        self._companion = self._opened()
        self._question = ""
        self._keys: tuple[str, ...] = ()
        """The keys of the corrections that are on offer."""
        self._commands = Commands(self)

    def _opened(self) -> Companion | None:
        try:
            return Companion(self.journal, self._shelf, _headlines)
        except Contradiction:
            return None

    def opening(self) -> Reply:
        return self._with_view(self._companion, Reply(())) if self._companion else self._mending.opening()

    def take(self, line: str) -> Reply:
        name, _, rest = line.partition(" ")
        if self._companion is None:
            reply = self._mending.take(rest)
            self._companion = self._opened()
            return reply if reply.prompt else self.opening()
        if name in self._commands:
            return self._commands.run(name, rest, self._companion)
        return self._pass_on(line, self._companion)

    @command("/advice [ROOM]", hidden=True)
    def _advice(self, room: str, companion: Companion) -> Reply:
        return Reply((overview_of(companion.notebook, room or None, ()),))

    @command("/cell N", hidden=True)
    def _cell(self, number: str, companion: Companion) -> Reply:
        """Give the reason for a cell. Cells are numbered row by row, from 0."""
        notebook = companion.notebook
        cells = [(card, place) for card in notebook.deck.cards for place in notebook.places]
        if not is_number(number) or int(number) >= len(cells):
            return Reply((Refusal(f"no cell {number}"),))
        return Reply((reason_for(notebook, *cells[int(number)]),))

    @command("/offer KEY", hidden=True)
    def _offer(self, key: str, companion: Companion) -> Reply:
        if key not in self._keys:
            return self._with_view(companion, Reply((Refusal(NOT_ON_OFFER),)))
        return self._pass_on(key, companion)

    def _pass_on(self, line: str, companion: Companion) -> Reply:
        reply = companion.take(line)
        self._keys = reply.prompt.keys if reply.prompt else ()
        self._question = reply.prompt.text if reply.prompt and companion.is_correcting_set_up else ""
        return self._with_view(companion, reply)

    def has_recorded(self, line: str) -> bool:
        """Say whether the game already ends in that line."""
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


# Routing.


OPEN = "open"
MOST_SESSIONS = 8
CHANGED = "Not done: the game was changed meanwhile, perhaps in another tab. This is how it stands now."
EDITED = "The file was changed meanwhile. This is how it stands now, without any what-ifs."

Page = Literal["home", "table", "practice", "explore", "watch", "puzzle"]


class Request(Strict):
    id: str
    """A request that is sent again has the same one."""
    page: Page
    game: str = ""
    command: str = OPEN
    data: Any = None
    """A form or a file for the home page, or the `Viewpoint` for the explorer."""
    seen: str = ""
    """The revision that the person was looking at. If the file has changed since, the command is refused."""
    aside: bool = False
    """Whether it only looks, and may take a while. A second router takes such requests, so that no tap waits."""


class _Session(NamedTuple):
    app: App
    journal: Journal | None = None

    @property
    def revision(self) -> str:
        return sha256(encoded(self.journal.text or "")).hexdigest()[:16] if self.journal else ""


class Router:
    """Finds or opens the app for each request."""

    def __init__(self, games: GameFolder, shelf: Shelf, where: str) -> None:
        self._games = games
        self._shelf = shelf
        self._home = Home(games, shelf, where)
        self._sessions: dict[tuple[Page, str], _Session] = {}

    def take(self, request: Request) -> tuple[Reply, str]:
        """Return the reply to a request, and the revision of its game's file afterwards."""
        try:
            if request.page != "home":
                session = self._session(request.page, request.game)
                return _reply(session, request), session.revision
            if request.command == OPEN:
                return self._home.opening(), ""
            return self._home.take(request.command, request.game, request.data), ""
        except ClueError as error:
            return Reply((Refusal(str(error)),)), ""

    def _session(self, page: Page, name: str) -> _Session:
        session = self._sessions.pop((page, name), None)
        if session is None or (session.journal and not session.journal.is_unchanged()):
            session = self._new_session(page, name)
        self._sessions[page, name] = session
        if len(self._sessions) > MOST_SESSIONS:
            del self._sessions[next(iter(self._sessions))]
        return session

    def _new_session(self, page: Page, name: str) -> _Session:
        if page == "watch":
            return _Session(_simulated_game(name))
        if page == "puzzle":
            return _Session(_puzzle(name))
        journal = self._games.journal(name)
        if page == "practice":
            game = PracticeGame.open(journal.path)
            return _Session(Practice(game), game.journal)
        return _Session(TableApp(journal, self._shelf) if page == "table" else Explorer(journal.path), journal)


def _reply(session: _Session, request: Request) -> Reply:
    app = session.app
    if request.command == OPEN:
        return app.opening()
    is_current = request.seen in ("", session.revision)
    if isinstance(app, Explorer):
        if not is_current:
            return Reply((*app.opening().parts, Refusal(EDITED)))
        viewpoint = START if request.data is None else convert(request.data, Viewpoint, "the request")
        return app.take(request.command, viewpoint)
    if is_current:
        return app.take(request.command)
    reply = app.opening()
    if isinstance(app, TableApp) and app.has_recorded(request.command):  # Its answer was lost on the way.
        return reply
    return Reply((*reply.parts, Refusal(CHANGED)), reply.prompt, reply.then)


def _number(word: str, what: str) -> int:
    if not is_number(word):
        raise InputError(f"the {what} is a whole number of up to eight digits, not {quoted(word)}")
    return int(word)


def _simulated_game(name: str) -> Explorer:
    """Play the game that a name describes: `perfect 4 7` is four perfect players, with seed 7."""
    player, players, seed, *_ = *name.split(" ", 2), "", ""
    return Explorer(simulate(_number(seed, "seed"), offered_player(player), players=_number(players, "table")))


def _puzzle(name: str) -> PuzzleApp:
    """Find the puzzle that a name describes: `clauses 7` is the first of that level with seed 7."""
    level, _, seed = name.partition(" ")
    (puzzle,) = puzzles(offered_level(level), 1, _number(seed, "seed"))
    return PuzzleApp(puzzle)
