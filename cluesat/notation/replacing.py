"""The one way in which a file is written: whole or not at all, with its owner, its mode and its links."""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cluesat.errors import InputError
from cluesat.notation.files import FilePath, source_of
from cluesat.notation.locks import hidden_beside, locked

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
