"""A game file that is changed a line at a time, keeping all else in it, and saved after each change."""

import os
from dataclasses import replace

from cluesat.errors import InputError
from cluesat.model.arguments import file_path
from cluesat.model.events import Event
from cluesat.model.game import Game
from cluesat.notation.files import FilePath, is_json, parse_game, read_bytes, read_file, source_of
from cluesat.notation.json_form import write_json
from cluesat.notation.lines import write_event
from cluesat.notation.replacing import drafted, saving
from cluesat.notation.saving import check_size, encoded
from cluesat.notation.text import event_lines, lines_of
from cluesat.notation.tokens import comment_of


class ChangedOnDisk(InputError):
    """Another program has written the file since it was read."""


class Journal:
    """The text of a file, or None while there is no such file."""

    def __init__(self, path: FilePath) -> None:
        self.path = file_path(path, "file")
        self.text = self.on_disk()

    @property
    def is_json(self) -> bool:
        return is_json(self.path, self.text or "")

    def on_disk(self) -> str | None:
        return read_file(self.path) if os.path.lexists(self.path) else None

    def read(self, text: str) -> Game:
        return parse_game(text, self.path)

    def spliced(self, game: Game, number: int, drop: bool, event: Event | None = None, comment: str = "") -> str:
        """The text with an event put in as this number, with the one that was there dropped, or both.

        `game` is what the text holds now.
        """
        text = self.text or ""
        dropped = 1 if drop else 0
        if self.is_json:
            events = list(game.events)
            events[number - 1 : number - 1 + dropped] = [event] if event else []
            return write_json(replace(game, events=tuple(events)))
        lines = lines_of(text)
        if lines[-1]:
            lines.append("")
        places = [*event_lines(lines, len(game.events)), len(lines) - 1]
        at = places[number - 1]
        parts = [write_event(event, game.table) if event else "", comment_of(lines[at]) if drop else "", comment]
        line = "  ".join(dict.fromkeys(filter(None, parts)))
        lines[at : at + dropped] = [line] if line else []
        return ("\r\n" if "\r\n" in text else "\n").join(lines)

    def save(self, text: str) -> None:
        """Save, unless that would overwrite somebody else's change."""
        check_size(text, self.path)
        with saving(self.path):
            if not self._is_unchanged():
                raise ChangedOnDisk(f"{source_of(self.path)} was changed by another program, so this was not saved")
            with drafted(self.path) as file:
                file.write(encoded(text))
        self.text = text

    def _is_unchanged(self) -> bool:
        """The bytes that were last saved need no decoding, which is slow."""
        if self.text is not None and os.path.lexists(self.path) and read_bytes(self.path) == encoded(self.text):
            return True
        return self.on_disk() == self.text
