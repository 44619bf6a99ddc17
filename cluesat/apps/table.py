"""`TableApp` adapts the companion to the web's page for a real table.

A page gets the marks at once, and asks for the slower advice separately. It keeps the `TableState`, so that a new
server goes on where the old one stopped.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from cluesat.apps.companion import Companion, Memory, cards_seen, examples_for, overview_of, winner_of
from cluesat.apps.editor import UndoHistory, revision_of
from cluesat.apps.offers import CorrectionDialog, conflict_of, contradiction_in, listed_offers, offers_for
from cluesat.apps.protocol import Commands, Help, Refusal, Reply, command
from cluesat.apps.setup import SetUpForm, corrected_set_up, form_of
from cluesat.apps.sheet import Sheet, reason_for, sheet_of
from cluesat.apps.shelf import Shelf
from cluesat.deduction.notebook import Notebook
from cluesat.errors import Contradiction, InputError
from cluesat.model.events import Game
from cluesat.model.words import is_number
from cluesat.notation.checks import scene_of
from cluesat.notation.json_file import convert, plain_values
from cluesat.notation.speech import read_line
from cluesat.notation.storage import Journal

NOT_ON_OFFER = "Those corrections are no longer on offer. Enter the turn again."
MOST_STATE_CHARACTERS = 100_000
"""The limit on a `TableState`. It has room for about a thousand ordinary changes."""


ONLY_SEEN = "basic(without=one-place+last-place+one-answer+last-answer)"
"""The rules of a plain sheet."""


@dataclass(frozen=True)
class TableView:
    """What the page shows of a game at a real table."""

    game: Game
    sheet: Sheet
    to_play: str | None
    """This is None once the game is over."""
    winner: str | None
    shown: dict[str, list[str]]
    has_changes: bool
    """Whether the page remembers a change to undo. If not, undo takes back the last event."""
    question: str
    """What the next line must answer, while a typed correction of the set-up needs more answers."""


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
        nearer_half = UndoHistory(undo[(len(undo) + 1) // 2 :], redo[(len(redo) + 1) // 2 :])
        state = replace(state, memory=replace(state.memory, history=nearer_half))
    return state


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
        self.is_plain = False
        """Whether the sheet has only the marks that were seen."""

    def _new_companion(self) -> Companion | None:
        """Open the file, or return None if no deal fits it."""
        try:
            return Companion(self.journal, self._shelf, overview=lambda notebook, room, news: None)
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

    @command("/examples", hidden=True)
    def _examples(self, text: str, companion: Companion) -> Reply:
        return Reply((Help(tuple(examples_for(companion.notebook.game)), "The start of a name is enough."),))

    @command("/form", hidden=True)
    def _form(self, text: str, companion: Companion) -> Reply:
        """Give the set-up as the form that would make it."""
        return Reply((form_of(companion.notebook.game),))

    @command("/set-up FORM", hidden=True)
    def _set_up(self, text: str, companion: Companion) -> Reply:
        """Change the set-up to that of a form, which is given as JSON.

        If a turn goes against the new set-up, its corrections are offered. The form then comes again with their keys.
        """
        form = convert(plain_values(text, "the set-up"), SetUpForm, "the set-up")
        game = companion.notebook.game
        names = {old: new for new, old in form.renamed.items() if old in game.table.players}
        file = companion.file_with_set_up(corrected_set_up(game, form, self._shelf), names=names or None)
        keys = iter(form.corrections)
        while error := contradiction_in(file):
            offers = offers_for(file, error, doubts_set_up=False)
            offer = offers.get(next(keys, ""))
            if offer is None:
                return Reply((conflict_of(error), listed_offers(offers, "")))
            file = offer.file
        companion.change_set_up(file)
        return self._with_view(companion, Reply(()))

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
        state = _trimmed(TableState(self._revision, companion.memory))
        view = TableView(
            game=game,
            sheet=sheet_of(Notebook(game, ONLY_SEEN) if self.is_plain else notebook, with_reasons=False),
            to_play=companion.to_play,
            winner=winner_of(game.events),
            shown=cards_seen(notebook),
            has_changes=bool(state.memory.history.undo),
            question=companion.set_up_question,
        )
        return Reply((*reply.parts, view, state), reply.prompt)
