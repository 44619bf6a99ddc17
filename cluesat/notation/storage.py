"""Reading files in any common encoding, and a game in either form."""

import json
import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from io import TextIOWrapper
from itertools import count
from math import inf
from os import fsencode
from os.path import realpath
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from cluesat.errors import InputError
from cluesat.model.arguments import described, file_path
from cluesat.model.game import Game
from cluesat.model.limits import MAX_FILE_BYTES
from cluesat.model.words import visible
from cluesat.notation.json_file import json_of, read_json, write_json
from cluesat.notation.text_file import lines_of, read_text, write_text
from cluesat.notation.tokens import comment_of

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


def hidden_beside(file: Path, ending: str) -> Path:
    """A name that is this file's alone, and short however long the file's is."""
    return file.with_name(f".cluesat-{sha256(fsencode(file.name)).hexdigest()[:12]}.{ending}")


@contextmanager
def locked(path: FilePath, busy: str, patience: float) -> Iterator[None]:
    """Hold a hidden file beside this one, since saving replaces the file itself. `patience` is in seconds."""
    from filelock import FileLock, Timeout  # It takes a tenth of a second to import.

    target = Path(realpath(path))
    lock_file = hidden_beside(target, "lock")
    lock = FileLock(lock_file, timeout=patience)
    try:
        target.parent.stat()  # The library would make a folder that is missing.
        lock.acquire()
    except Timeout:
        raise InputError(busy) from None
    except OSError:
        pass  # Some network file systems have no locks. If the folder is at fault, the save will say so.
    try:
        yield
    finally:
        with suppress(OSError):  # Windows refuses while the file is open, and there the library removes it.
            lock_file.unlink()
        lock.release()


PATIENCE_SECONDS = 10
RETRY_SECONDS = (0.02, 0.05, 0.1, 0.3, 0.5)
ANY_WRITER = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def check_writable(path: str) -> None:
    """A file that is marked read-only is refused even to root, whom the system would let through."""
    if path == "-":
        raise InputError('"-" is not a file to save in. For a file of that name, write "./-"')
    file = Path(path)
    if path.endswith(("/", os.sep)) or file.is_dir():
        raise InputError(f"{source_of(path)}: cannot be saved: that is the name of a folder")
    if file.is_file() and not (file.stat().st_mode & ANY_WRITER and os.access(path, os.W_OK)):
        raise InputError(f"{source_of(path)}: cannot be saved: the file is read-only")


@contextmanager
def saving(path: str) -> Iterator[None]:
    """The sole right to write a file. A failure of the disk meanwhile becomes an InputError."""
    source = source_of(path)
    try:
        check_writable(path)
        if _is_stream(path):
            yield
            return
        with locked(path, f"{source} is being saved by another program, so this was not saved", PATIENCE_SECONDS):
            yield
    except OSError as error:
        raise InputError(f"{source}: cannot be saved: {error.strerror or error}") from None


@contextmanager
def drafted(path: FilePath, like: FilePath | None = None) -> Iterator[BinaryIO]:
    """A draft to write, which becomes the file once it is whole. Call it within `saving`.

    It gets the owner and mode of the old file, or of the file `like`.
    """
    if _is_stream(path):
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    draft = hidden_beside(target, "tmp")
    draft.unlink(missing_ok=True)  # A save that was killed leaves one.
    try:
        with draft.open("xb") as file:
            alike = _make_alike(draft, like or target)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists() and (not alike or target.stat().st_nlink > 1):
            _overwrite(target, draft.read_bytes())
        else:
            _rename(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_stream(path: FilePath) -> bool:
    """A device or a pipe, which cannot be replaced."""
    return Path(path).exists() and not Path(path).is_file()


def _make_alike(draft: Path, model: FilePath) -> bool:
    """Give the draft the model's mode and owner, if there is a model. False if that is not allowed."""
    try:
        wanted = Path(model).stat()
    except FileNotFoundError:
        return True
    own = draft.stat()
    try:
        shutil.copystat(model, draft)
        if (own.st_uid, own.st_gid) != (wanted.st_uid, wanted.st_gid):  # On Windows they are always 0.
            os.chown(draft, wanted.st_uid, wanted.st_gid)
    except OSError:
        return False
    return True


def _rename(draft: Path, target: Path) -> None:
    """Windows refuses for as long as another program, such as a virus scanner, has either file open."""
    for pause in RETRY_SECONDS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _overwrite(target: Path, new: bytes) -> None:
    """For a file that would lose its owner or its other names if it were replaced."""
    old = target.read_bytes()
    try:
        _write_in_place(target, new)
    except BaseException:
        _write_in_place(target, old)
        raise


def _write_in_place(target: Path, content: bytes) -> None:
    with target.open("r+b") as file:
        file.write(content)
        file.truncate()
        os.fsync(file.fileno())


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


ENDINGS = {"clue": (".clue",), "json": (".json",), "html": (".html", ".htm"), "dimacs": (".cnf", ".dimacs")}
"""The forms that cluesat writes, and the endings of a name that promise each."""
OTHER_ENDINGS = (".csv", ".docx", ".gz", ".ipynb", ".jpg", ".md", ".pdf", ".png", ".svg", ".xlsx", ".xml", ".zip")


def check_ending(path: str, form: str) -> None:
    """Refuse a name that promises another form. One such as `game.txt` promises none."""
    others = [ending for other, endings in ENDINGS.items() if other != form for ending in endings]
    for ending in (*others, *OTHER_ENDINGS):
        if path.lower().endswith(ending):
            cure = f"End the name in {ENDINGS[form][0]}"
            raise InputError(f"{source_of(path)}: not saved, as the name says {ending} and the form is {form}. {cure}")


def game_text(game: Game, path: FilePath) -> str:
    """JSON if the name ends in `.json`, and otherwise text."""
    return write_json(game) if is_json(path) else write_text(game)


def check_game_ending(path: str) -> None:
    check_ending(path, "json" if is_json(path) else "clue")


def check_size(text: str, path: FilePath) -> None:
    """A game that could not be opened again is not saved."""
    if len(encoded(text)) > MAX_FILE_BYTES:
        raise InputError(f"{source_of(path)}: not saved, as it would be {TOO_LARGE}")


def encoded(text: str) -> bytes:
    """UTF-8 cannot hold a lone surrogate, so that is spelled out."""
    return text.encode(errors="backslashreplace")


def save_game(game: Game, path: FilePath) -> Path | None:
    """As `save_file` does."""
    path = file_path(path, "path")
    check_game_ending(path)
    text = game_text(game, path)
    check_size(text, path)
    return save_file(path, text)


def save_file(path: FilePath, text: str) -> Path | None:
    """Returns where the game that was in the file is kept, if any of it would have been lost."""
    path = file_path(path, "path")
    content = encoded(text)
    with saving(path):
        backup = keep_game(path, content)
        with drafted(path) as file:
            file.write(content)
    return backup


@contextmanager
def replacing(path: FilePath) -> Iterator[TextIO]:
    """As `save_file`, for a text that is written a piece at a time."""
    path = file_path(path, "path")
    with saving(path):
        keep_game(path, None)
        with drafted(path) as file:
            text = TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
            yield text
            text.detach()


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
