"""The router takes each request of a page to the app that it is for, and `TableApp` adapts the companion to a page.

The server keeps nothing but files. A request names its page, its game and the revision of the file that the person
saw. Whatever else the reply depends on is in the request's data: a `Viewpoint` in the explorer, and a `TableState` at a
real table. `Router` keeps the last few apps open only to save time, so a new router gives the same replies.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from cluesat.apps.companion import Companion, CorrectionDialog, Memory, News, cards_seen, overview_of, winner_of
from cluesat.apps.editor import History, revision_of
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
from cluesat.notation.storage import Journal
from cluesat.players.simulate import simulate

# The companion for a page.


NOT_ON_OFFER = "Those corrections are no longer on offer. Enter the turn again."
MOST_STATE_CHARACTERS = 100_000
"""The limit on a `TableState`. It has room for about a thousand ordinary changes."""


@dataclass(frozen=True)
class Headlines:
    """What has just changed. It stands in for the `Overview`, whose advice would hold up the tap."""

    news: tuple[News, ...]


@dataclass(frozen=True)
class TableView:
    """What the page shows of a game at a real table."""

    sheet: Sheet
    lines: tuple[str, ...]
    to_play: str | None
    winner: str | None
    answerers: dict[str, tuple[str, ...]]
    """For each player who takes turns, those who would answer their question, in order."""
    players: tuple[str, ...]
    rooms: tuple[str, ...]
    shown: dict[str, list[str]]
    hand: tuple[str, ...]
    has_changes: bool
    """Whether the page remembers a change to undo. If not, undo takes back the last event."""
    question: str
    """What the next line must answer, while a correction of the set-up needs more answers."""


@dataclass(frozen=True)
class TableState:
    """What is unfinished at a real table. A reply carries it, and the page sends it back with the next command."""

    revision: str
    """The revision of the file that it belongs to."""
    memory: Memory = field(default_factory=Memory)
    keys_taken: tuple[str, ...] = ()
    """The corrections taken so far, while no deal fits the file itself."""


def _state_in(data: object, revision: str) -> TableState:
    """Read the state that a page sent. One that is malformed, too large or of another revision is dropped."""
    with suppress(InputError):
        state = convert(data, TableState, "the request")
        if state.revision == revision and _is_small_enough(state):
            return state
    return TableState(revision)


def _is_small_enough(state: TableState) -> bool:
    return len(repr(state)) <= MOST_STATE_CHARACTERS


def _trimmed(state: TableState) -> TableState:
    """Forget the most distant changes until the state is small enough. If that is not enough, forget everything."""
    while not _is_small_enough(state):
        undo, redo = state.memory.history.undo, state.memory.history.redo
        if not undo and not redo:
            return TableState(state.revision)
        nearer_half = History(undo[(len(undo) + 1) // 2 :], redo[(len(redo) + 1) // 2 :])
        state = replace(state, memory=replace(state.memory, history=nearer_half))
    return state


def _headlines(notebook: Notebook, room: str | None, news: Sequence[News]) -> Headlines:
    return Headlines(tuple(news))


class TableApp:
    """The companion for a page. A line that is none of the commands below goes on to the companion.

    Its replies have the marks alone. The advice is slower, so the page asks for it separately. `data` is the
    `TableState` of the page's last reply, as plain values.
    """

    def __init__(self, journal: Journal, shelf: Shelf) -> None:
        self.journal = journal
        self._shelf = shelf
        self._corrections = CorrectionDialog(journal)
        self._companion = self._new_companion()
        self._commands = Commands(self)

    def _new_companion(self) -> Companion | None:
        """Open the file, or return None if no deal fits it."""
        try:
            return Companion(self.journal, self._shelf, _headlines)
        except Contradiction:
            return None

    @property
    def _revision(self) -> str:
        return revision_of(self.journal.text or "")

    def opening(self, data: object = None) -> Reply:
        if self._companion is None:
            return self._with_keys_taken(self._corrections.opening())
        self._companion.restore(_state_in(data, self._revision).memory)
        return self._with_view(self._companion, Reply(()))

    def take(self, line: str, data: object = None) -> Reply:
        state = _state_in(data, self._revision)
        name, rest = self._commands.split(line)
        if self._companion is None:
            return self._correct_file(rest, state)
        self._companion.restore(state.memory)
        if name in self._commands:
            return self._commands.carry_out(line, self._companion)
        return self._with_view(self._companion, self._companion.take(line))

    def _correct_file(self, key: str, state: TableState) -> Reply:
        """Take a correction of a file that no deal fits, and open the file once one does."""
        self._corrections.restore(state.keys_taken)
        reply = self._corrections.take(key)
        if reply.prompt:
            return self._with_keys_taken(reply)
        self._companion = self._new_companion()
        return self.opening()

    def _with_keys_taken(self, reply: Reply) -> Reply:
        state = TableState(self._revision, keys_taken=self._corrections.keys_taken)
        return Reply((*reply.parts, state), reply.prompt)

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
        """Take a correction. Unlike a typed key, one that is no longer on offer is never read as a line."""
        reply = companion.take(key) if key in companion.offers else Reply((Refusal(NOT_ON_OFFER),))
        return self._with_view(companion, reply)

    def has_recorded(self, line: str) -> bool:
        """Say whether the game's last events are those that the line means."""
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
        state = _trimmed(TableState(self._revision, companion.memory))
        view = TableView(
            sheet=sheet_of(notebook),
            lines=tuple(line for _, line in listing_of(game, range(1, notebook.turn + 1)).lines),
            to_play=companion.to_play,
            winner=winner_of(game.events),
            answerers={player: answering_order(game.table, player, gone) for player in game.table.active},
            players=notebook.players,
            rooms=notebook.deck.rooms,
            shown=cards_seen(notebook),
            hand=game.hand,
            has_changes=bool(state.memory.history.undo),
            question=companion.set_up_question,
        )
        return Reply((*reply.parts, view, state), reply.prompt)


# Routing.


OPEN = "open"
CACHED_APPS = 8
CHANGED = "Not done: the game was changed meanwhile, perhaps in another tab. This is how it stands now."
EDITED = "The file was changed meanwhile. This is how it stands now, without any what-ifs."

Page = Literal["home", "table", "practice", "explore", "watch", "puzzle"]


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
    """Whether it changes nothing and may be slow. A second router takes such requests, so that no tap waits."""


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


def _puzzle(name: str) -> PuzzleApp:
    """Find the puzzle that a name describes: `clauses 7` is the first of that level with seed 7."""
    level, _, seed = name.partition(" ")
    (puzzle,) = puzzles(offered_level(level), 1, _number(seed, "seed"))
    return PuzzleApp(puzzle)
