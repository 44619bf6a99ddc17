"""The games of one folder. A page names a game, and never a path."""

import re
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path

from cluesat.apps.companion.turns import winner_of
from cluesat.apps.practice.file import read_practice
from cluesat.errors import ClueError, InputError
from cluesat.model.words import counted, listed, quoted
from cluesat.notation.storage import Journal, decode, is_json, parse_game, read_file, source_of

_NAME = re.compile(r"\w[\w ().-]{0,99}\.(clue|json)")
LONGEST_STEM = 60
MOST_LISTED = 100


@dataclass(frozen=True)
class Entry:
    name: str
    page: str
    """"table" or "practice"."""
    about: str


class Games:
    """`file` is one more game, which the person named themselves and which may lie anywhere."""

    def __init__(self, folder: Path, file: Path | None = None) -> None:
        self.folder = folder
        self.file = file

    def path(self, name: str) -> Path:
        if self.file and name == self.file.name:
            return self.file
        path = self.folder / name
        if not _NAME.fullmatch(name) or path.is_symlink():
            raise InputError(f"{quoted(name)} is not the name of one of these games")
        return path

    def journal(self, name: str) -> Journal:
        journal = Journal(self.path(name))
        if not (journal.text or "").strip():
            raise InputError(f"there is no game {quoted(name)}")
        return journal

    def entries(self) -> list[Entry]:
        """The latest first."""
        found = [path for path in self.folder.glob("*") if _NAME.fullmatch(path.name) and not path.is_symlink()]
        by_name = {path.name: path for path in (*found, *filter(None, [self.file])) if path.is_file()}
        latest = sorted(by_name.values(), key=lambda path: (path.stat().st_mtime, path.name), reverse=True)
        return [entry_of(path) for path in latest[:MOST_LISTED]]

    def new_journal(self, stem: str, ending: str) -> Journal:
        """Of a file that is not there yet."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{source_of(self.folder)}: cannot be made: {error.strerror}") from None
        stem = re.sub(r"[^\w ().-]", "_", stem)[:LONGEST_STEM].lstrip(" ().-") or "game"
        names = (f"{stem}{f' ({number})' if number > 1 else ''}{ending}" for number in count(1))
        taken = {path.name.lower() for path in (*self.folder.glob("*"), *filter(None, [self.file]))}
        return Journal(self.folder / next(name for name in names if name.lower() not in taken))

    def journal_for_a_table(self) -> Journal:
        """The file that the person named, if it is still to be made."""
        if self.file and not ((journal := Journal(self.file)).text or "").strip():
            return journal
        return self.new_journal(date.today().isoformat(), ".clue")

    def take_in(self, name: str, content: bytes) -> Entry:
        """Under a free name, so that no game is written over."""
        text = decode(content, name)
        page_and_summary(text, name)
        journal = self.new_journal(Path(name).stem, ".json" if is_json(name, text) else ".clue")
        journal.save(text)
        return entry_of(Path(journal.path))

    def remove(self, name: str) -> None:
        try:
            self.path(name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"{quoted(name)} cannot be deleted: {error.strerror}") from None


def entry_of(path: Path) -> Entry:
    try:
        return Entry(path.name, *page_and_summary(read_file(path), path.name))
    except ClueError as error:
        return Entry(path.name, "table", f"Cannot be read: {error}")


def page_and_summary(text: str, name: str) -> tuple[str, str]:
    if is_json(name, text) and re.search(r'"practice"\s*:', text):
        set_up, _ = read_practice(text, source_of(name))
        return "practice", f"Practice as {set_up.suspect} against {counted(len(set_up.against), 'computer')}"
    game = parse_game(text, name)
    winner = winner_of(game.events)
    return "table", f"{listed(game.table.players)}: {f'{winner} won' if winner else counted(len(game.events), 'event')}"
