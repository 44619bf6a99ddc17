"""Reading files in any common encoding, and saving them so that a crash leaves one whole."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import TextIO

from cluesat.errors import InputError
from cluesat.model.game import Game
from cluesat.model.limits import MAX_FILE_BYTES
from cluesat.model.words import visible
from cluesat.notation.json_form import read_json, write_json
from cluesat.notation.text import read_text, write_text

FilePath = str | os.PathLike[str]

TOO_LARGE = f"larger than {MAX_FILE_BYTES // 2**20} MB, which is the limit"
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def source_of(path: FilePath) -> str:
    """What messages call the file."""
    return "standard input" if os.fspath(path) == "-" else visible(os.fspath(path))


def read_file(path: FilePath) -> str:
    """The text of a file, or of standard input for `-`."""
    source = source_of(path)
    try:
        if os.fspath(path) == "-":
            raw = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        else:
            with Path(path).open("rb") as file:
                raw = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{source}: cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"{source}: {TOO_LARGE}")
    return _decode(raw, source)


def _decode(raw: bytes, source: str) -> str:
    from charset_normalizer import from_bytes

    # The library rejects a reading that looks odd, as an unusual name does. So it is asked for all of them, and
    # UTF-8, in which cluesat saves, comes before its own first choice.
    readings = from_bytes(raw, cp_isolation=ENCODINGS, threshold=inf, preemptive_behaviour=False)
    texts = [reading for reading in readings if _may_be_ours(str(reading))]
    if not texts:
        raise InputError(f"{source}: not a text file with a game in it. Save it as UTF-8")
    reading = min(texts, key=lambda reading: "utf_8" not in reading.could_be_from_charset)
    return str(reading).lstrip("\ufeff").rstrip("\x1a")


def _may_be_ours(text: str) -> bool:
    """A header line and a JSON key each have a colon, which other bytes taken for UTF-16 do not."""
    return "\0" not in text and (":" in text or text.isascii())


def is_json(path: FilePath, text: str = "") -> bool:
    return os.fspath(path).lower().endswith(".json") or re.match(r'\s*\{\s*["}]', text) is not None


def parse_game(text: str, path: FilePath) -> Game:
    """The game in a text of either form."""
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{source_of(path)}: {TOO_LARGE}")
    text = text.lstrip("\ufeff")
    return (read_json if is_json(path, text) else read_text)(text, source_of(path))


def read_game(path: FilePath) -> Game:
    return parse_game(read_file(path), path)


def game_text(game: Game, path: FilePath) -> str:
    """JSON if the name ends in `.json`, and otherwise text."""
    return write_json(game) if is_json(path) else write_text(game)


def save_game(game: Game, path: FilePath) -> None:
    save_game_text(path, game_text(game, path))


def save_game_text(path: FilePath, text: str) -> None:
    if len(text.encode()) > MAX_FILE_BYTES:
        raise InputError(f"{source_of(path)}: not saved, as it would be {TOO_LARGE}")
    save_file(path, text)


def save_file(path: FilePath, text: str) -> None:
    with replacing(path) as file:
        file.write(text)


@contextmanager
def replacing(path: FilePath) -> Iterator[TextIO]:
    """A file to write, which then replaces the old one in one step, so that one or the other is always whole."""
    try:
        if Path(path).exists() and not Path(path).is_file():  # A device or a pipe cannot be replaced.
            with Path(path).open("w", encoding="utf-8", newline="") as file:
                yield file
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")
        try:
            with draft.open("x", encoding="utf-8", newline="") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{source_of(path)}: cannot be saved: {error.strerror}") from None
