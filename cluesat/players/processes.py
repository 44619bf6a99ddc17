"""The processes of programs that play: starting one, trading lines with it, and making sure that it ends.

A `Process` talks through threads, so that no program can block the game, whatever it fails to read or to write. Between
games it waits among the idle ones.

On POSIX, each program joins the process group of a small watchdog, which kills that group when its input ends. So a
program and all that it starts end even if this process is killed. Ctrl-C at a terminal does not reach that group.
"""

import atexit
import os
import signal
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import RLock, Thread
from time import monotonic
from typing import IO

Command = tuple[str, ...]

MAX_LINE_BYTES = 1024 * 1024
TAIL_BYTES = 2000
START_SECONDS = 5
"""A program's first reply may take this much longer than the others, since it has to start."""
EXIT_SECONDS = 1
"""A program gets this long to end by itself once its input is closed."""
IDLE_SECONDS = 60
"""A process that no game has needed for this long is closed."""

_WATCHDOG = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class NoReply(Exception):
    """A program gave no usable line. The message goes on from its name, as in "ended with status 1"."""


class Process:
    """A running program that reads one line and writes one back."""

    def __init__(self, command: Command) -> None:
        """Start the program, or raise OSError."""
        self.command = command
        self._has_replied = False
        self._tail = b""
        self._requests = SimpleQueue[bytes | None]()
        self._replies = SimpleQueue[bytes | None]()
        """Each line that the program writes, and None once its output has ended."""
        pipe = subprocess.PIPE
        self._watchdog = subprocess.Popen(_WATCHDOG, stdin=pipe, process_group=0) if os.name == "posix" else None
        try:
            group = self._watchdog.pid if self._watchdog else None
            self._child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, process_group=group)
        except BaseException:
            if self._watchdog:
                self._watchdog.communicate()
            raise
        _started(self._write, self._child.stdin)
        _started(self._read_replies, self._child.stdout)
        self._error_reader = _started(self._read_errors, self._child.stderr)
        if self._watchdog:
            _started(self._watch, self._watchdog.stdin)

    def reply_to(self, line: bytes, seconds: float) -> bytes:
        """Send a line, and return the one that comes back, or raise NoReply."""
        if not self._replies.empty():
            self._checked(self._replies.get())
            raise NoReply(
                "wrote a line that was not asked for. Write one line for each request, and the rest to stderr"
            )
        to_start = 0 if self._has_replied else _seconds_to_start.get(self.command, START_SECONDS)
        asked = monotonic()
        self._requests.put(line + b"\n")
        try:
            reply = self._checked(self._replies.get(timeout=seconds + to_start))
        except Empty:
            _seconds_to_start.setdefault(self.command, 0)
            raise NoReply(f"gave no reply in {seconds:g} s. End each reply with a line break, and flush it") from None
        if not self._has_replied:
            self._has_replied = True
            _seconds_to_start[self.command] = min(START_SECONDS, 3 * (monotonic() - asked))
        return reply

    def _checked(self, reply: bytes | None) -> bytes:
        if reply is None:
            with suppress(subprocess.TimeoutExpired):
                status = self._child.wait(EXIT_SECONDS)
                raise NoReply(f"ended with status {status}" if status >= 0 else f"was ended by signal {-status}")
            raise NoReply("closed its output")
        if len(reply) > MAX_LINE_BYTES:
            raise NoReply(f"wrote a line of more than {MAX_LINE_BYTES:,} bytes")
        return reply

    def _watch(self, lifeline: IO[bytes]) -> None:
        """Set the watchdog off when the program ends, since a child of its own could keep its output open."""
        self._child.wait()
        lifeline.close()

    def _write(self, stdin: IO[bytes]) -> None:
        with suppress(OSError), stdin:
            while True:
                try:
                    line = self._requests.get(timeout=IDLE_SECONDS)
                except Empty:
                    if _take_idle(lambda process: process is self):
                        Thread(target=self.close, daemon=True).start()
                    continue
                if line is None:
                    return
                stdin.write(line)
                stdin.flush()

    def _read_replies(self, stdout: IO[bytes]) -> None:
        """Queue the program's lines. One that floods is left to block, once it is clear that it does."""
        with stdout:
            while line := stdout.readline(MAX_LINE_BYTES + 1):
                if len(line) > MAX_LINE_BYTES or line.strip():
                    self._replies.put(line)
                if self._replies.qsize() > 2:
                    self._child.wait()
                    break
        self._replies.put(None)

    def _read_errors(self, stderr: IO[bytes]) -> None:
        with stderr:
            while some := os.read(stderr.fileno(), 2**16):
                self._tail = (self._tail + some)[-TAIL_BYTES:]

    def kill(self) -> str:
        """End the program and all that it started, and return the end of its error output."""
        if self._watchdog and self._watchdog.returncode is None:
            with suppress(OSError):
                os.killpg(self._watchdog.pid, signal.SIGKILL)
            self._watchdog.wait()
        self._child.kill()
        self._child.wait()
        self._requests.put(None)
        self._error_reader.join(EXIT_SECONDS)
        return self._tail.decode(errors="replace")

    def close(self) -> None:
        """Close the program's input, and kill it unless it soon ends by itself."""
        try:
            self._requests.put(None)
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(EXIT_SECONDS)
        finally:
            self.kill()


def _started(work: Callable[[IO[bytes]], None], stream: IO[bytes] | None) -> Thread:
    thread = Thread(target=work, args=(stream,), daemon=True)
    thread.start()
    return thread


# The idle processes


_lock = RLock()
_idle: list[Process] = []
_seconds_to_start: dict[Command, float] = {}
"""The allowance for each command's next start. A program that has never replied gets none, or each game would wait."""


def _take_idle(is_wanted: Callable[[Process], bool]) -> Process | None:
    with _lock:
        found = next(filter(is_wanted, _idle), None)
        if found:
            _idle.remove(found)
        return found


def process_for(command: Command) -> Process:
    """Return an idle process of this command, or start one. No two seats share one during a game."""
    return _take_idle(lambda process: process.command == command) or Process(command)


def keep_idle(process: Process) -> None:
    with _lock:
        _idle.append(process)


@atexit.register
def close_idle() -> None:
    _seconds_to_start.clear()
    while process := _take_idle(lambda process: True):
        process.close()


@contextmanager
def programs_closed() -> Iterator[None]:
    """Close the idle processes when the block ends, so that a run leaves none behind."""
    try:
        yield
    finally:
        close_idle()
