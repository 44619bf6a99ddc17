"""Reading and saving files.

A file is never written in place. A save takes a lock, writes a hidden draft beside the file and renames it, so a crash
leaves the old file or the new one. A game that the save would destroy is first kept as NAME.bak.
"""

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
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from cluesat.errors import InputError
from cluesat.model.arguments import AnyPath, described, file_path
from cluesat.model.events import Game
from cluesat.model.limits import MAX_FILE_BYTES, MAX_JSON_LINES_BYTES
from cluesat.model.words import visible
from cluesat.notation.json_file import comments_in, json_of, plain_values, read_json, read_json_rules, write_json
from cluesat.notation.names import comment_of
from cluesat.notation.set_up import TableRules
from cluesat.notation.text_file import lines_of, read_text, read_text_rules, write_text

FilePath = str | os.PathLike[str]
GameData = str | bytes | bytearray | memoryview | Mapping[str, Any]

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be", "cp1252"]

# Reading


def source_of(path: FilePath) -> str:
    """Return what messages call the file."""
    return "standard input" if os.fspath(path) == "-" else visible(os.fspath(path))


def read_file(path: FilePath) -> str:
    """Return the text of a file, or of standard input for `-`."""
    path = file_path(path, "path")
    return decode(read_bytes(path), path)


def read_json_lines(path: FilePath, holding: str) -> Iterator[tuple[str, Any]]:
    """Yield the value on each line of a JSON Lines file, after its place in the file. Blank lines are skipped."""
    path = file_path(path, "path")
    text = decode(read_bytes(path, MAX_JSON_LINES_BYTES), path, MAX_JSON_LINES_BYTES, holding)
    for number, line in enumerate(re.split("\r\n|[\r\n]", text), 1):  # A JSON string may hold any other line break.
        if not (content := line.lstrip("\ufeff").strip()):
            continue
        try:
            value = plain_values(content, source_of(path), number)
        except InputError as error:
            raise InputError(f"{error}. Each line must be one whole JSON object, and nothing else") from None
        yield f"{source_of(path)}, line {number}", value


def _too_large(most: int = MAX_FILE_BYTES) -> str:
    return f"larger than {most // 2**20} MB, which is the limit"


def read_bytes(path: str, most: int = MAX_FILE_BYTES) -> bytes:
    """Read a file, but stop just past the limit on its size."""
    try:
        if path == "-":
            return sys.stdin.buffer.read(most + 1)
        with Path(path).open("rb") as file:
            return file.read(most + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{source_of(path)}: cannot be read: {getattr(error, 'strerror', error)}") from None


def decode(raw: bytes, path: FilePath, most: int = MAX_FILE_BYTES, holding: str = "a game") -> str:
    import chardet

    source = source_of(path)
    if len(raw) > most:
        raise InputError(f"{source}: {_too_large(most)}")
    encoding = chardet.detect(raw, include_encodings=ENCODINGS, max_bytes=most)["encoding"]
    with suppress(UnicodeDecodeError):
        if "\0" not in (text := raw.decode(encoding or "utf-8")):
            return text
    raise InputError(f"{source}: not a text file with {holding} in it. Save it as UTF-8")


def is_json(path: FilePath, text: str = "") -> bool:
    return os.fspath(path).lower().endswith(".json") or re.match(r'\s*\{\s*["}]', text) is not None


def parse_game(text: GameData, path: FilePath) -> Game:
    """Return the game in a text of either form. Bytes are read as those of a file are, and a dict as its JSON."""
    if isinstance(text, Mapping):
        text = json_of(text, source_of(path))
    if isinstance(text, bytes | bytearray | memoryview):
        text = decode(bytes(text), path)
    if not isinstance(text, str):
        raise InputError(
            f"a game is read from text, bytes or a dict, not {described(text)}. To open a file, call cluesat.load"
        )
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{source_of(path)}: {_too_large()}")
    text = text.lstrip("\ufeff")
    return (read_json if is_json(path, text) else read_text)(text, source_of(path))


def read_game(path: FilePath) -> Game:
    path = file_path(path, "path")
    return parse_game(read_file(path), path)


def read_rules(path: AnyPath) -> TableRules:
    """Return the deck and the rules in a game file's header. Its events are not read, and it need not name players.

    Raises:
        InputError: The header cannot be read, or has piles or cards that lie face up.
    """
    path = file_path(path, "rules")
    text = read_file(path).lstrip("\ufeff")
    return (read_json_rules if is_json(path, text) else read_text_rules)(text, source_of(path))


# Replacing a file


def hidden_beside(file: Path, ending: str) -> Path:
    """Return a name that belongs to this file alone, and is short however long the file's own is."""
    return file.with_name(f".cluesat-{sha256(os.fsencode(file.name)).hexdigest()[:12]}.{ending}")


@contextmanager
def locked(path: FilePath, busy: str, patience: float) -> Iterator[None]:
    """Hold a hidden file beside this one, since saving replaces the file itself. `patience` is in seconds."""
    from filelock import FileLock, Timeout  # It takes a tenth of a second to import.

    target = Path(os.path.realpath(path))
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
    """Hold the sole right to write a file. A failure of the disk meanwhile becomes an InputError."""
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
    """Open a draft, which becomes the file once it is whole. Call it within `saving`.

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
            _make_alike(draft, like or target)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _rename(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_stream(path: FilePath) -> bool:
    """Tell whether the path is a device or a pipe, which cannot be replaced."""
    return Path(path).exists() and not Path(path).is_file()


def _make_alike(draft: Path, model: FilePath) -> None:
    """Give the draft the model's mode, group and owner, as far as that is allowed."""
    try:
        wanted = Path(model).stat()
    except FileNotFoundError:
        return
    with suppress(OSError):  # Some file systems have no modes.
        shutil.copystat(model, draft)
    own = draft.stat()  # On Windows the owner and the group are always 0.
    if own.st_gid != wanted.st_gid:
        try:
            os.chown(draft, -1, wanted.st_gid)
        except OSError:  # The draft's own group must not gain the rights of the old one.
            draft.chmod(stat.S_IMODE(own.st_mode) & ~stat.S_IRWXG)
    if own.st_uid != wanted.st_uid:
        with suppress(OSError):
            os.chown(draft, wanted.st_uid, -1)


def _rename(draft: Path, target: Path) -> None:
    """Windows refuses for as long as another program, such as a virus scanner, has either file open."""
    for pause in RETRY_SECONDS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


# Backups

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
    """Tell whether a file holds a game. It need not open: a game with one slip in it is still somebody's evening."""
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
    """Tell whether the new game is the old one, perhaps with more events, and there is no comment to lose."""
    if old == new or (old.endswith(b"\n") and new.startswith(old)):
        return True
    try:
        text = decode(old, path)
        before = parse_game(text, path)
        after = parse_game(new.decode(), path)
    except InputError:
        return False
    if any(comments_in(text) if is_json(path, text) else map(comment_of, lines_of(text))):
        return False
    return before == replace(after, events=after.events[: len(before.events)])


def _place_for(content: bytes, file: Path) -> Path:
    """Return the first of NAME.bak, NAME.2.bak and so on that is free, or that already has this content."""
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


# Saving by name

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
    """Return JSON if the name ends in `.json`, and otherwise text."""
    return write_json(game) if is_json(path) else write_text(game)


def check_game_ending(path: str) -> None:
    check_ending(path, "json" if is_json(path) else "clue")


def check_size(text: str, path: FilePath) -> None:
    """A game that could not be opened again is not saved."""
    if len(encoded(text)) > MAX_FILE_BYTES:
        raise InputError(f"{source_of(path)}: not saved, as it would be {_too_large()}")


def encoded(text: str) -> bytes:
    """UTF-8 cannot hold a lone surrogate, so that is spelled out."""
    return text.encode(errors="backslashreplace")


def save_game(game: Game, path: FilePath) -> Path | None:
    """Save a game in the form that its name promises, as `save_file` does."""
    path = file_path(path, "path")
    check_game_ending(path)
    text = game_text(game, path)
    check_size(text, path)
    return save_file(path, text)


def save_file(path: FilePath, text: str) -> Path | None:
    """Save a text, and return the backup of the game that was there if any of it would have been lost."""
    path = file_path(path, "path")
    content = encoded(text)
    with saving(path):
        backup = keep_game(path, content)
        with drafted(path) as file:
            file.write(content)
    return backup


@contextmanager
def replacing(path: FilePath) -> Iterator[TextIO]:
    """Do as `save_file` does, for a text that is written a piece at a time."""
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
    """A file that is saved after each change, and never over another program's.

    `text` is None while there is no such file.
    """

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
