"""A game file that is changed a line at a time, keeping all else in it, and saved after each change."""

import os
from dataclasses import replace

from cluesat.errors import InputError
from cluesat.model.events import Event
from cluesat.model.game import Game
from cluesat.notation.files import FilePath, is_json, parse_game, read_file, save_game_text, source_of
from cluesat.notation.json_form import write_json
from cluesat.notation.lines import write_event
from cluesat.notation.locks import locked
from cluesat.notation.text import lines_of, read_numbered
from cluesat.notation.tokens import comment_of

PATIENCE_SECONDS = 5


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

    def spliced(self, number: int, drop: bool, event: Event | None = None, comment: str = "") -> str:
        """The text with an event put in as this number, with the one that was there dropped, or both."""
        text = self.text or ""
        dropped = 1 if drop else 0
        if is_json(self.path, text):
            game = self.read(text)
            events = list(game.events)
            events[number - 1 : number - 1 + dropped] = [event] if event else []
            return write_json(replace(game, events=tuple(events)))
        game, line_numbers = read_numbered(text, source_of(self.path))
        lines = lines_of(text)
        if lines[-1]:
            lines.append("")
        at = line_numbers[number - 1] - 1 if number <= len(line_numbers) else len(lines) - 1
        parts = [write_event(event, game.table) if event else "", comment_of(lines[at]) if drop else "", comment]
        line = "  ".join(dict.fromkeys(filter(None, parts)))
        lines[at : at + dropped] = [line] if line else []
        return ("\r\n" if "\r\n" in text else "\n").join(lines)

    def save(self, text: str) -> None:
        """Save, unless that would overwrite somebody else's change."""
        source = source_of(self.path)
        with locked(self.path, f"{source} is being saved by another program, so this was not saved", PATIENCE_SECONDS):
            if self.on_disk() != self.text:
                raise ChangedOnDisk(f"{source} was changed by another program, so this was not saved")
            save_game_text(self.path, text)
        self.text = text
