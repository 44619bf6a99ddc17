"""A game that a save would destroy is first kept as NAME.bak."""

import json
import os
import re
from dataclasses import replace
from itertools import count
from pathlib import Path

from cluesat.errors import InputError
from cluesat.model.limits import MAX_FILE_BYTES
from cluesat.notation.files import decode, is_json, parse_game
from cluesat.notation.replacing import drafted
from cluesat.notation.text import lines_of
from cluesat.notation.tokens import comment_of

MAX_NAME_BYTES = 255


def keep_game(path: str, new: bytes | None) -> Path | None:
    """Copy the file if it has a game that is not all in `new`, and return the copy. Call it within `saving`."""
    if not Path(path).is_file():
        return None
    with Path(path).open("rb") as file:
        start = file.read(MAX_FILE_BYTES + 1)
    if not _is_game(start, path):
        return None
    old = Path(path).read_bytes()
    if new is not None and _loses_nothing(old, new, path):
        return None
    backup = _place_for(old, Path(path))
    if not backup.exists():
        with drafted(backup, like=path) as file:
            file.write(old)
    return backup


def _is_game(content: bytes, path: str) -> bool:
    """It need not open: a game with one slip in it is still somebody's evening."""
    if path.lower().endswith(".clue"):
        return bool(content.strip())
    try:
        text = decode(content, path)
    except InputError:
        text = content.decode(errors="ignore")
    if text.lower().startswith("<!doctype html"):
        return False
    if not is_json("", text):
        return any(re.match(r"\s*+(players|hand)\s*+:", line, re.IGNORECASE) for line in lines_of(text))
    try:
        keys = json.loads(text)
    except (ValueError, RecursionError):
        return '"players"' in text or '"practice"' in text
    return isinstance(keys.get("players"), list) or "practice" in keys


def _loses_nothing(old: bytes, new: bytes, path: str) -> bool:
    """Whether the new game is the old one, perhaps with more events, and the old file has no comment to lose."""
    if old == new or (old.endswith(b"\n") and new.startswith(old)):
        return True
    try:
        text = decode(old, path)
        before = parse_game(text, path)
        after = parse_game(new.decode(), path)
    except InputError:
        return False
    if any(comment_of(line) for line in lines_of(text) if "#" in line):
        return False
    return before == replace(after, events=after.events[: len(before.events)])


def _place_for(content: bytes, file: Path) -> Path:
    """The first of NAME.bak, NAME.2.bak and so on that is free, or that already has this content."""
    for number in count(1):
        ending = ".bak" if number == 1 else f".{number}.bak"
        name = file.name
        while len(os.fsencode(name + ending)) > MAX_NAME_BYTES:
            name = name[:-1]
        backup = file.with_name(name + ending)
        if not os.path.lexists(backup) or _is_copy(backup, file, content):
            break
    return backup


def _is_copy(backup: Path, file: Path, content: bytes) -> bool:
    """A link to the file is no copy, since it would change with it."""
    try:
        is_apart = backup.is_file() and not backup.samefile(file)
        return is_apart and backup.stat().st_size == len(content) and backup.read_bytes() == content
    except OSError:
        return False
