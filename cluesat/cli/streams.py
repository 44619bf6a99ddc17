"""The standard streams, set up so that no output is lost unnoticed."""

import io
import os
import sys
from typing import Any


class OutputFailed(Exception):
    """Standard output took no more. It is no OSError, which rich and typer would each end in their own way."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(f"standard output: cannot be written: {cause.strerror}")
        self.reader_left = isinstance(cause, BrokenPipeError)


class _Output(io.FileIO):
    """It fails only once, so that Python has nothing to report as it exits."""

    _failed = False

    def write(self, data: Any) -> int:
        if self._failed:
            return len(data)
        try:
            return super().write(data)
        except OSError as error:
            self._failed = True
            raise OutputFailed(error) from None


def prepare_streams() -> None:
    """Python gives None for a stream that is closed. Its stand-in is empty, takes no result, or drops a remark."""
    sys.stdin = sys.stdin or _nowhere(os.O_RDONLY, "r")
    sys.stdout = sys.stdout or _nowhere(os.O_RDONLY, "w")
    sys.stderr = sys.stderr or _nowhere(os.O_WRONLY, "w")
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        # Only a buffer goes on after a short write, and PYTHONUNBUFFERED leaves it out.
        buffer = io.BufferedWriter(_Output(sys.stdout.fileno(), "w", closefd=False))
        sys.stdout = io.TextIOWrapper(buffer, sys.stdout.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _nowhere(access: int, mode: str) -> Any:
    return open(os.open(os.devnull, access), mode, encoding="utf-8", closefd=False)
