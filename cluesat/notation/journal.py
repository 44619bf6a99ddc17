"""A game file that is saved after each change, and never over another program's."""

import os

from cluesat.errors import InputError
from cluesat.model.arguments import file_path
from cluesat.model.game import Game
from cluesat.notation.files import FilePath, is_json, parse_game, read_bytes, read_file, source_of
from cluesat.notation.replacing import drafted, saving
from cluesat.notation.saving import check_size, encoded


class ChangedOnDisk(InputError):
    """Another program has written the file since it was read."""


class Journal:
    """The text of a file, or None while there is no such file."""

    def __init__(self, path: FilePath) -> None:
        self.path = file_path(path, "file")
        self.text = self.on_disk()

    def is_json(self, text: str) -> bool:
        return is_json(self.path, text)

    def on_disk(self) -> str | None:
        return read_file(self.path) if os.path.lexists(self.path) else None

    def read(self, text: str) -> Game:
        return parse_game(text, self.path)

    def save(self, text: str) -> None:
        """Save, unless that would overwrite somebody else's change."""
        check_size(text, self.path)
        with saving(self.path):
            if not self.is_unchanged():
                raise ChangedOnDisk(f"{source_of(self.path)} was changed by another program, so this was not saved")
            with drafted(self.path) as file:
                file.write(encoded(text))
        self.text = text

    def is_unchanged(self) -> bool:
        """The bytes that were last saved need no decoding, which is slow."""
        if self.text is not None and os.path.lexists(self.path) and read_bytes(self.path) == encoded(self.text):
            return True
        return self.on_disk() == self.text
