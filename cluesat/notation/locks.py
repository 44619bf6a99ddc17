"""Keeps two programs from changing one file at once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from os import fsencode
from os.path import realpath
from pathlib import Path

from cluesat.errors import InputError
from cluesat.notation.files import FilePath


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
