"""A notebook that lives in a file: each change is saved before it counts, and can be taken back."""

from collections.abc import Callable
from typing import NamedTuple

from cluesat.deduction.explain.contradiction import conflict_told, diagnose
from cluesat.deduction.notebook import Notebook
from cluesat.errors import Contradiction, InputError
from cluesat.model.events import Event
from cluesat.notation.journal import Journal
from cluesat.notation.lines import read_event
from cluesat.notation.names import names_of
from cluesat.notation.tokens import comment_of

Change = Callable[[Notebook], object]


class _Text(NamedTuple):
    """What the file held on the other side of a change."""

    content: str
    events_differ: bool


class Notes:
    """The notebook makes each change, and the file follows, with its comments. If one raises, neither has changed."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._open(journal.text)

    def read_again(self) -> None:
        """Take up what another program has written. The changes before that can no longer be undone."""
        self._open(self.journal.on_disk())

    def _open(self, text: str | None) -> None:
        self.notebook = Notebook(self.journal.read(text or ""))
        self.names = names_of(self.notebook.game.table)
        self.journal.text = text
        self._to_undo: list[_Text] = []
        self._to_redo: list[_Text] = []

    @property
    def events(self) -> int:
        return self.notebook.turn

    def add(self, line: str) -> None:
        event = read_event(line, self.names)
        text = self._spliced(self.events + 1, drop=False, event=event, comment=comment_of(line))
        try:
            self._change(text, lambda notebook: notebook.record(event))
        except Contradiction as error:
            # The line is not in the file, so the message must not start with its place there.
            told = conflict_told(self.journal.read(text), error.events, error.cures, error.complete)
            raise Contradiction(f"No deal fits: {told}", error.events, error.cures, error.complete) from None

    def add_comment(self, comment: str) -> None:
        if not self.journal.is_json:
            self._change(self._spliced(self.events + 1, drop=False, comment=comment), None)

    def insert(self, number: int, line: str) -> None:
        event = read_event(line, self.names)
        text = self._spliced(number, drop=False, event=event, comment=comment_of(line))
        self._edit(text, lambda notebook: notebook.insert(number, event))

    def replace(self, number: int, line: str) -> None:
        event = read_event(line, self.names)
        text = self._spliced(number, drop=True, event=event, comment=comment_of(line))
        self._edit(text, lambda notebook: notebook.replace(number, event))

    def remove(self, number: int) -> None:
        self._edit(self._spliced(number, drop=True), lambda notebook: notebook.remove(number))

    def undo(self) -> None:
        """With no change of this sitting left to take back, the file's last event goes."""
        if not self._to_undo and not self.events:
            raise InputError("there is nothing to undo")
        text, events_differ = self._to_undo[-1] if self._to_undo else (self._spliced(self.events, drop=True), True)
        self._to_redo.append(self._save(text, Notebook.undo if events_differ else None))
        del self._to_undo[-1:]

    def redo(self) -> None:
        if not self._to_redo:
            raise InputError("there is nothing to redo")
        text, events_differ = self._to_redo[-1]
        self._to_undo.append(self._save(text, Notebook.redo if events_differ else None))
        self._to_redo.pop()

    def _spliced(self, number: int, drop: bool, event: Event | None = None, comment: str = "") -> str:
        return self.journal.spliced(self.notebook.game, number, drop, event, comment)

    def _edit(self, text: str, change: Change) -> None:
        try:
            self._change(text, change)
        except Contradiction:
            raise diagnose(self.journal.read(text)) from None  # This names each event's line in the file.

    def _change(self, text: str, change: Change | None) -> None:
        self._to_undo.append(self._save(text, change))
        self._to_redo.clear()

    def _save(self, text: str, change: Change | None) -> _Text:
        """Make the change if some deal fits it and the text can be saved, and return the text that it replaces."""
        notebook = self.notebook.copy()
        if change:
            change(notebook)
        before = _Text(self.journal.text or "", events_differ=change is not None)
        self.journal.save(text)
        self.notebook = notebook
        return before
