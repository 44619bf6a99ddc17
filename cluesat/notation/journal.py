"""A game file that is changed a line at a time, keeping all else in it, and saved after each change."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from cluesat.errors import InputError
from cluesat.model.events import Event
from cluesat.model.game import Game
from cluesat.notation.files import FilePath, is_json, parse_game, read_file, save_game_text, source_of
from cluesat.notation.json_form import write_json
from cluesat.notation.lines import write_event
from cluesat.notation.text import lines_of, read_numbered
from cluesat.notation.tokens import comment_of


class ChangedOnDisk(InputError):
    """Another program has written the file since it was read."""


class Journal:
    """The text of a file, or None while there is no such file."""

    def __init__(self, path: FilePath) -> None:
        self.path = path
        self.text = self.on_disk()

    def on_disk(self) -> str | None:
        return read_file(self.path) if os.path.lexists(self.path) else None

    def read(self, text: str) -> Game:
        return parse_game(text, self.path)

    def spliced(self, turn: int, drop: bool, event: Event | None = None, comment: str = "") -> str:
        """The text with an event put in at this turn, with the one that was there dropped, or both."""
        text = self.text or ""
        if is_json(self.path, text):
            game = self.read(text)
            events = (*game.events[: turn - 1], *([event] if event else []), *game.events[turn - 1 + drop :])
            return write_json(replace(game, events=events))
        game, numbers = read_numbered(text, source_of(self.path))
        lines = lines_of(text)
        if lines[-1]:
            lines.append("")
        at = numbers[turn - 1] - 1 if turn <= len(numbers) else len(lines) - 1
        parts = [write_event(event, game.table) if event else "", comment_of(lines[at]) if drop else "", comment]
        line = "  ".join(dict.fromkeys(filter(None, parts)))
        lines[at : at + drop] = [line] if line else []
        return ("\r\n" if "\r\n" in text else "\n").join(lines)

    def save(self, text: str) -> None:
        """Save, unless that would overwrite somebody else's change."""
        with _folder_locked(self.path):
            if self.on_disk() != self.text:
                raise ChangedOnDisk(f"{source_of(self.path)} was changed by another program, so this was not saved")
            save_game_text(self.path, text)
        self.text = text


@contextmanager
def _folder_locked(path: FilePath) -> Iterator[None]:
    """Keep two companions from checking and saving at one instant. Saving replaces the file, so lock its folder."""
    folder = None
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            folder = os.open(Path(path).resolve().parent, os.O_RDONLY)
            fcntl.flock(folder, fcntl.LOCK_EX)
    try:
        yield
    finally:
        if folder is not None:
            os.close(folder)
