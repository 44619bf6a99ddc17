"""Reading files in any common encoding, and a game in either form."""

import os
import re
import sys
from collections.abc import Mapping
from math import inf
from pathlib import Path
from typing import Any

from cluesat.errors import InputError
from cluesat.model.arguments import described, file_path
from cluesat.model.game import Game
from cluesat.model.limits import MAX_FILE_BYTES
from cluesat.model.words import visible
from cluesat.notation.json_data import json_of
from cluesat.notation.json_form import read_json
from cluesat.notation.text import read_text

FilePath = str | os.PathLike[str]
GameData = str | bytes | bytearray | memoryview | Mapping[str, Any]

TOO_LARGE = f"larger than {MAX_FILE_BYTES // 2**20} MB, which is the limit"
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def source_of(path: FilePath) -> str:
    """What messages call the file."""
    return "standard input" if os.fspath(path) == "-" else visible(os.fspath(path))


def read_file(path: FilePath) -> str:
    """The text of a file, or of standard input for `-`."""
    path = file_path(path, "path")
    return decode(read_bytes(path), path)


def read_bytes(path: str) -> bytes:
    """It stops just past the limit."""
    try:
        if path == "-":
            return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        with Path(path).open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{source_of(path)}: cannot be read: {getattr(error, 'strerror', error)}") from None


def decode(raw: bytes, path: FilePath) -> str:
    from charset_normalizer import from_bytes

    source = source_of(path)
    if len(raw) > MAX_FILE_BYTES:
        raise InputError(f"{source}: {TOO_LARGE}")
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


def parse_game(text: GameData, path: FilePath) -> Game:
    """The game in a text of either form. Bytes are read as those of a file are, and a dict as its JSON."""
    if isinstance(text, Mapping):
        text = json_of(text, source_of(path))
    if isinstance(text, bytes | bytearray | memoryview):
        text = decode(bytes(text), path)
    if not isinstance(text, str):
        raise InputError(
            f"a game is read from text, bytes or a dict, not {described(text)}. To open a file, call cluesat.load"
        )
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{source_of(path)}: {TOO_LARGE}")
    text = text.lstrip("\ufeff")
    return (read_json if is_json(path, text) else read_text)(text, source_of(path))


def read_game(path: FilePath) -> Game:
    path = file_path(path, "path")
    return parse_game(read_file(path), path)
