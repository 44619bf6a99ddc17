"""A sitting at a real table. Its replies have the marks alone, and the advice is asked for apart."""

from collections.abc import Sequence
from dataclasses import dataclass

from cluesat.apps.companion.app import Companion
from cluesat.apps.companion.decks import Shelf
from cluesat.apps.companion.mending import Mending
from cluesat.apps.companion.screen import News, cards_seen, overview_of
from cluesat.apps.companion.turns import winner_of
from cluesat.apps.replies import Refusal, Reply
from cluesat.apps.sheet import Sheet, listing_of, reason_for, sheet_of
from cluesat.deduction.notebook import Notebook
from cluesat.errors import Contradiction, InputError
from cluesat.model.play import answering_order, players_gone
from cluesat.model.words import is_number
from cluesat.notation.checks import scene_of
from cluesat.notation.speech import read_line
from cluesat.notation.storage import Journal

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
        self._mending = Mending(journal)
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
