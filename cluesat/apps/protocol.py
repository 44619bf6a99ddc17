"""What every app has in common: it takes a command, which is a line of text, and returns a reply of plain data."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from cluesat.errors import InputError


@dataclass(frozen=True)
class Prompt:
    """What to ask the person next."""

    text: str
    words: tuple[str, ...] = ()
    """Those to offer for completion."""
    start: str = ""
    """The answer is sent with this in front of it."""
    keys: tuple[str, ...] = ()
    """Each is a whole answer as soon as it is pressed."""


@dataclass(frozen=True)
class Reply:
    parts: tuple[object, ...]
    """What to show, in order. Each is a frozen value that JSON can hold."""
    prompt: Prompt | None = None
    """None if the app wants no line from a person."""
    then: str | None = None
    """A command to send next, at whatever pace suits the screen."""


class App(Protocol):
    def opening(self) -> Reply:
        """What to show before the first command."""

    def take(self, line: str) -> Reply:
        """Carry out one command. One that is refused changes nothing, and its reply has a `Refusal`."""


@dataclass(frozen=True)
class Refusal:
    message: str


@dataclass(frozen=True)
class Caution:
    """The command was carried out, but perhaps not as it was meant."""

    message: str


@dataclass(frozen=True)
class Remark:
    text: str


@dataclass(frozen=True)
class Draft:
    """A line to offer for the next prompt, ready to be edited."""

    line: str
    editable_note: str = ""
    """What to say about it on a screen that can offer it."""
    plain_note: str = ""
    """What to say on one that cannot."""


@dataclass(frozen=True)
class Help:
    rows: tuple[tuple[str, str], ...]
    """What to type, and what it does."""
    note: str = ""
    title: str = ""


class Command(NamedTuple):
    """`run` is given the rest of the line."""

    usage: str
    meaning: str
    run: Callable[[str], Reply]


def by_name(commands: Iterable[Command]) -> dict[str, Command]:
    return {command.usage.split()[0]: command for command in commands}


def help_for(commands: dict[str, Command], examples: Iterable[tuple[str, str]]) -> Help:
    rows = (*examples, *((command.usage, command.meaning) for command in commands.values()))
    return Help(rows, "The start of a name is enough, and Tab completes it.")


def check_line(line: str) -> None:
    """Refuse what a file could not hold as one line of text."""
    if len(line.strip().splitlines()) > 1:
        raise InputError("the line has a line break inside it. Give one line at a time")
    if re.search("[\x00\ud800-\udfff]", line):
        raise InputError("the line has bytes that are not UTF-8 text")


def first_word(line: str, **other_names: str) -> tuple[str, str]:
    """The name of the command that a line would be, and the rest of the line."""
    first, _, rest = line.strip().partition(" ")
    name = first.lower()
    return {"exit": "quit", "?": "help", **other_names}.get(name, name), rest.strip()
