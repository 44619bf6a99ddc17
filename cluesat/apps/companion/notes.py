"""A notebook that lives in a file: each change is saved before it counts, and can be taken back."""

from cluesat.deduction.explain.contradiction import conflict_told
from cluesat.deduction.notebook import Notebook
from cluesat.errors import Contradiction, InputError
from cluesat.model.events import Event
from cluesat.notation.journal import Journal
from cluesat.notation.lines import read_event, write_event
from cluesat.notation.names import names_of
from cluesat.notation.tokens import comment_of


class Notes:
    """If a change raises, neither the file nor the notebook has changed."""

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
        self._to_undo: list[str] = []
        self._to_redo: list[str] = []

    @property
    def events(self) -> int:
        return self.notebook.turn

    def line(self, number: int) -> str:
        return write_event(self.notebook.events[number - 1], self.names.table)

    def add(self, line: str) -> None:
        """The notebook takes the one event, so a long game is not read again."""
        event = read_event(line, self.names)
        before = self.events
        text = self._spliced(before + 1, drop=False, event=event, comment=comment_of(line))
        try:
            self.notebook.record(event)
        except Contradiction as error:
            # The line is not in the file, so the message must not start with its place there.
            told = conflict_told(self.journal.read(text), error.events, error.cures, error.complete)
            raise Contradiction(f"No deal fits: {told}", error.events, error.cures, error.complete) from None
        try:
            self._change(text, self.notebook)
        except BaseException:
            self.notebook = self.notebook.at(before)
            raise

    def add_comment(self, comment: str) -> None:
        if not self.journal.is_json:
            self._change(self._spliced(self.events + 1, drop=False, comment=comment), self.notebook)

    def insert(self, number: int, line: str) -> None:
        self._change(self._with_line(number, line, drop=False))

    def replace(self, number: int, line: str) -> None:
        self._change(self._with_line(number, line, drop=True))

    def remove(self, number: int) -> None:
        self._change(self._spliced(number, drop=True))

    def undo(self) -> None:
        """With no change of this sitting left to take back, the file's last event goes."""
        if self._to_undo:
            self._to_redo.append(self._save(self._to_undo[-1]))
            self._to_undo.pop()
        elif self.events:
            self._to_redo.append(self._save(self._spliced(self.events, drop=True)))
        else:
            raise InputError("there is nothing to undo")

    def redo(self) -> None:
        if not self._to_redo:
            raise InputError("there is nothing to redo")
        self._to_undo.append(self._save(self._to_redo[-1]))
        self._to_redo.pop()

    def _with_line(self, number: int, line: str, drop: bool) -> str:
        return self._spliced(number, drop, read_event(line, self.names), comment_of(line))

    def _spliced(self, number: int, drop: bool, event: Event | None = None, comment: str = "") -> str:
        return self.journal.spliced(self.notebook.game, number, drop, event, comment)

    def _change(self, text: str, notebook: Notebook | None = None) -> None:
        self._to_undo.append(self._save(text, notebook))
        self._to_redo.clear()

    def _save(self, text: str, notebook: Notebook | None = None) -> str:
        """Make this the file's text if some deal fits it, and return the text that it replaces.

        `notebook` is that of the text, if it is at hand.
        """
        if notebook is None:
            notebook = Notebook(self.journal.read(text))
        before = self.journal.text or ""
        self.journal.save(text)
        self.notebook = notebook
        return before
