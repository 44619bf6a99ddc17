"""A notebook that lives in a file: each change is saved before it counts, and can be taken back."""

from dataclasses import replace

from cluesat.apps.companion.record import Record
from cluesat.deduction.edits import last_line_of
from cluesat.deduction.notebook import Notebook, add_events
from cluesat.errors import InputError
from cluesat.model.game import Game
from cluesat.notation.storage import Journal


class Notes:
    """If a change raises, neither the notebook nor the file has changed."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._open(journal.text)

    def read_again(self) -> None:
        """Take up what another program has written. The changes before that can no longer be undone."""
        self._open(self.journal.on_disk())

    def _open(self, text: str | None) -> None:
        record = Record.read(self.journal, text or "")
        self.notebook = _worked_out(record.game)
        self.record = record
        self.journal.text = text
        self._to_undo: list[Record] = []
        self._to_redo: list[Record] = []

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

    def change(self, record: Record) -> None:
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

    def _become(self, record: Record) -> Record:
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
        add_events(notebook, game.events[self.events :])
        return notebook


def _worked_out(game: Game) -> Notebook:
    """Messages name events by the numbers that the commands take, and not by lines, which move."""
    return Notebook(replace(game, origins=()))
