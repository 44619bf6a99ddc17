"""The editor changes a game file. It saves each change at once, keeps the file's comments, and can undo.

A `GameFile` is one version of a file, as a game and its text. An `Editor` holds the current version and its notebook.
It has no rules of its own for an edit: it asks a copy of the `Notebook` to make the edit, and then changes the text
to match. To undo, it applies a `Patch` to the text, since a change may also be a comment or a new set-up. Its
`UndoHistory` is only those patches, so a page can keep it and hand it to another editor of the same file.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import takewhile
from typing import NamedTuple

from cluesat.deduction.notebook import Notebook, last_line_of
from cluesat.errors import InputError
from cluesat.model.events import Event, Game
from cluesat.notation.json_file import comments_in, write_json
from cluesat.notation.names import comment_of
from cluesat.notation.storage import Journal, encoded, game_text
from cluesat.notation.text_file import Page, read_text

CACHED_VERSIONS = 200


class GameFile(NamedTuple):
    """A game together with the text of its file. Each change returns a new one."""

    game: Game
    text: str
    comments: tuple[str, ...] | None
    """The comments of a JSON file, on the set-up and then on each event. For a text file this is None."""

    @classmethod
    def read(cls, journal: Journal, text: str) -> "GameFile":
        """Parse `text` in the format of the journal's file."""
        game = journal.read(text)
        if journal.is_json(text):
            return cls(game, text, comments_in(text))
        return cls(game, Page.of(text, game).text, None)

    def edited(self, number: int, dropped: int, events: Sequence[Event], comment: str = "") -> "GameFile":
        """Replace `dropped` events with `events`, starting at event `number`. No comment is lost.

        Nothing is checked, so the result may be a game that no deal fits.
        """
        old = self.game.events
        later = old[number - 1 + dropped :]
        game = replace(self.game, events=(*old[: number - 1], *events, *later), origins=self.game.origins[: number - 1])
        if self.comments is not None:
            comments = list(self.comments)
            kept = [*comments[number : number + dropped], comment]
            comments[number : number + dropped] = [""] * len(events)
            holder = number if events else number - 1
            comments[holder] = _joined([comments[holder], *kept])
            return GameFile(game, write_json(game, comments), tuple(comments))
        page = Page(self.text, len(old))
        page.splice(number, dropped, events, game.table, comment)
        if later and not _reads_as(page.text, game):
            page.respell(game)
        return GameFile(game, page.text, None)

    def with_set_up(self, game: Game, comments: Sequence[str] = ()) -> "GameFile":
        """Change to `game`, which has another set-up and as many events. `comments` go above its first event."""
        if self.comments is not None:
            all_comments = (_joined([self.comments[0], *comments]), *self.comments[1:])
            return GameFile(game, write_json(game, all_comments), all_comments)
        page = Page(self.text, len(game.events))
        page.set_header(self.game, game)
        page.respell(game)
        for comment in comments:
            page.splice(1, 0, (), game.table, comment)
        return GameFile(game, page.text, None)

    @classmethod
    def new(cls, journal: Journal, game: Game, comments: Sequence[str]) -> "GameFile":
        """Return the first version of a file, in the format that its name asks for."""
        return cls.read(journal, game_text(game, journal.path)).with_set_up(game, comments)


def _joined(comments: Iterable[str]) -> str:
    """Join comments into the one string that a JSON file has for each event."""
    return "  ".join(comment.removeprefix("#").strip() for comment in comments if comment)


def _reads_as(text: str, game: Game) -> bool:
    """Tell whether the text still means `game`. A short or spoken line can change meaning with an earlier one."""
    try:
        return read_text(text, "the game") == game
    except InputError:
        return False


def revision_of(text: str) -> str:
    """Return a short hash that tells one version of a file from another."""
    return sha256(encoded(text)).hexdigest()[:16]


@dataclass(frozen=True)
class Patch:
    """A change to a file's text: `text` replaces the lines from `start` up to `end`, which are numbered from 0."""

    start: int
    end: int
    text: str
    revision: str
    """The revision of the result. It exposes a patch that is damaged, or was made for another text."""

    @classmethod
    def between(cls, old: str, new: str) -> "Patch":
        """Return the patch that turns `old` into `new`. It leaves out the lines that they share at either end."""
        old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
        start = _shared_at_start(old_lines, new_lines)
        at_end = _shared_at_start(reversed(old_lines[start:]), reversed(new_lines[start:]))
        text = "".join(new_lines[start : len(new_lines) - at_end])
        return cls(start, len(old_lines) - at_end, text, revision_of(new))

    def applied_to(self, old: str) -> str:
        lines = old.splitlines(keepends=True)
        return "".join((*lines[: self.start], self.text, *lines[self.end :]))


def _shared_at_start(some: Iterable[str], others: Iterable[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, some, others)))


@dataclass(frozen=True)
class UndoHistory:
    """The patches that undo and redo would apply. The last of each list is applied first."""

    undo: tuple[Patch, ...] = ()
    redo: tuple[Patch, ...] = ()


class Editor:
    """A notebook that is kept in a file. If a change raises, neither the notebook nor the file has changed."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self._open(journal.text)

    def read_again(self) -> None:
        """Read what another program has written to the file. Earlier changes can no longer be undone."""
        self._open(self.journal.on_disk())

    def _open(self, text: str | None) -> None:
        file = GameFile.read(self.journal, text or "")
        self.notebook = _notebook_of(file.game)
        self.file = file
        self.journal.text = text
        self.history = UndoHistory()
        self._cache: dict[str, GameFile] = {}
        """Recent versions of the file by their text, so that undo and redo need not parse them again."""

    @property
    def game(self) -> Game:
        return self.file.game

    @property
    def events(self) -> int:
        """The number of events in the game."""
        return len(self.game.events)

    def insert(self, number: int, line: str) -> tuple[Event, ...]:
        """Insert a line as `Notebook.insert` does, and return the events that it means."""
        notebook = self.notebook.copy()
        notebook.insert(number, line)
        return self._save_edit(notebook, number, dropped=0, comment=comment_of(line))

    def replace(self, number: int, line: str) -> tuple[Event, ...]:
        """Replace an event as `Notebook.replace` does, and return the events that the line means."""
        notebook = self.notebook.copy()
        notebook.replace(number, line)
        return self._save_edit(notebook, number, dropped=1, comment=comment_of(line))

    def remove(self, number: int) -> None:
        """Remove an event as `Notebook.remove` does."""
        notebook = self.notebook.copy()
        notebook.remove(number)
        self._save_edit(notebook, number, dropped=1)

    def _save_edit(self, edited: Notebook, number: int, dropped: int, comment: str = "") -> tuple[Event, ...]:
        """Make in the file the edit that a copy of the notebook has accepted, and return the events that it added."""
        added = edited.turn - self.events + dropped
        events = edited.events[number - 1 : number - 1 + added]
        self._commit(self.file.edited(number, dropped, events, comment), edited)
        return events

    def change(self, file: GameFile) -> None:
        """Change to another version of the file, such as one with more events or a corrected set-up."""
        self._commit(file, self.notebook_for(file.game))

    def undo(self) -> None:
        """Take back the last change. If none is left, remove the file's last line, as `Notebook.undo` does."""
        undo, redo = self.history.undo, self.history.redo
        earlier = self._patched(undo[-1]) if undo else self._without_last_line()
        forward = self._save(earlier, self.notebook_for(earlier.game))
        self.history = UndoHistory(undo[:-1], (*redo, forward))

    def redo(self) -> None:
        """Make again the change that was last taken back."""
        undo, redo = self.history.undo, self.history.redo
        if not redo:
            raise InputError("there is nothing to redo")
        later = self._patched(redo[-1])
        back = self._save(later, self.notebook_for(later.game))
        self.history = UndoHistory((*undo, back), redo[:-1])

    def _without_last_line(self) -> GameFile:
        # After an edit, only the text still says which events share a line.
        knows_its_lines = len(self.game.origins) == self.events
        line = last_line_of(self.game if knows_its_lines else self.journal.read(self.file.text))
        return self.file.edited(line.number, len(line.come), ())

    def _patched(self, patch: Patch) -> GameFile:
        """Return the version that a patch leads to. If the patch does not fit, forget the history and raise."""
        text = patch.applied_to(self.file.text)
        if revision_of(text) != patch.revision:
            self.history = UndoHistory()
            raise InputError("the list of changes does not fit this file, so it is forgotten. The game is as it was")
        return self._cache.get(text) or GameFile.read(self.journal, text)

    def _commit(self, file: GameFile, notebook: Notebook) -> None:
        back = self._save(file, notebook)
        self.history = UndoHistory((*self.history.undo, back))

    def _save(self, file: GameFile, notebook: Notebook) -> Patch:
        """Save a version of the file and make it the current one. Return the patch that would take that back."""
        self.journal.save(file.text)
        before = self.file
        self.file = file
        self.notebook = notebook
        self._cache[before.text] = before
        if len(self._cache) > CACHED_VERSIONS:
            del self._cache[next(iter(self._cache))]
        return Patch.between(file.text, before.text)

    def notebook_for(self, game: Game) -> Notebook:
        """Return the notebook of a game. If the game only adds events, the current marks are reused.

        Raises:
            Contradiction: If no deal fits the game.
        """
        only_adds = replace(game, events=game.events[: self.events]) == self.game
        if not only_adds:
            return _notebook_of(game)
        notebook = self.notebook.copy()
        notebook.add_events(game.events[self.events :])
        return notebook


def _notebook_of(game: Game) -> Notebook:
    """Return a notebook whose errors give event numbers, as commands do. Line numbers would change with each edit."""
    return Notebook(replace(game, origins=()))
