"""What every app has in common: it takes a command, which is a line of text, and returns a reply of plain data.

The terminal, a widget, the local server and Python in a browser all send the same commands, and each draws the
reply in its own way. To add a command to an app, write a method and mark it with `@command`.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

from cluesat.errors import ClueError, InputError
from cluesat.notation.names import Lexicon


@dataclass(frozen=True)
class Prompt:
    """What to ask the person next."""

    text: str
    words: tuple[str, ...] = ()
    """The words to offer for completion."""
    start: str = ""
    """The answer is sent with this in front of it."""
    keys: tuple[str, ...] = ()
    """Each of these keys is a whole answer as soon as it is pressed."""


@dataclass(frozen=True)
class Reply:
    """What an app answers to one command."""

    parts: tuple[object, ...]
    """What to show, in order. Each is a frozen value that JSON can hold."""
    prompt: Prompt | None = None
    """What to ask next, or None if the app wants no line from a person."""
    then: str | None = None
    """A command to send next, at whatever pace suits the screen."""


class App(Protocol):
    def opening(self) -> Reply:
        """Return what to show before the first command."""

    def take(self, line: str) -> Reply:
        """Carry out one command. A command that is refused changes nothing, and its reply has a `Refusal`."""


@dataclass(frozen=True)
class Refusal:
    """The command was not carried out, for this reason."""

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
    """What to say on a screen that cannot offer it."""


@dataclass(frozen=True)
class Help:
    rows: tuple[tuple[str, str], ...]
    """What to type, and what it does."""
    note: str = ""
    title: str = ""


# Declaring and dispatching commands.

_Method = TypeVar("_Method", bound=Callable[..., Reply])


class _Declaration(NamedTuple):
    usage: str
    meaning: str
    also: tuple[str, ...]
    hidden: bool


def command(
    usage: str, meaning: str = "", *, also: Iterable[str] = (), hidden: bool = False
) -> Callable[[_Method], _Method]:
    """Mark a method of an app as one of its commands. The method is given the rest of the line.

    Args:
        usage: The command's name and then its arguments, as the help shows them: "why CARD [PLACE]".
        meaning: What the help says that it does.
        also: Its other names, such as "h" for "hint".
        hidden: Whether only a screen sends it. It is then left out of the help, and must be named in full.
    """

    def mark(method: _Method) -> _Method:
        vars(method)["declaration"] = _Declaration(usage, meaning, tuple(also), hidden)
        return method

    return mark


class Commands:
    """The methods of an app that are marked with `@command`, in the order in which its class defines them."""

    def __init__(self, app: object) -> None:
        self._methods: dict[str, Callable[..., Reply]] = {}
        self._listed: dict[str, _Declaration] = {}
        for attribute, member in vars(type(app)).items():
            if declaration := getattr(member, "declaration", None):
                name = declaration.usage.split()[0]
                self._methods |= dict.fromkeys((name, *declaration.also), getattr(app, attribute))
                if not declaration.hidden:
                    self._listed[name] = declaration
        self.names = tuple(self._listed)
        """The main name of each command that is not hidden."""
        self.lexicon = Lexicon("command", list(self.names))
        """It finds a name from its start, and words the refusal of one that is unknown."""

    def __contains__(self, name: str) -> bool:
        """Say whether this is a command's whole name, or one of its other names."""
        return name in self._methods

    def run(self, name: str, *arguments: Any) -> Reply:
        """Carry out the command that has this name, or the only one whose name starts with it.

        Raises:
            InputError: If no command fits the name, or several do.
        """
        return self._methods[name if name in self else self.lexicon.find_typed(name)](*arguments)

    def take(self, line: str, *more: Any) -> Reply:
        """Carry out the command that a line starts with, and turn any `ClueError` into a `Refusal`.

        The command's method is given the rest of the line, and then `more`.
        """
        try:
            return self.run(*first_word(line), *more)
        except ClueError as error:
            return Reply((Refusal(str(error)),))

    def help(self, examples: Iterable[tuple[str, str]] = ()) -> Help:
        """List some examples of other lines, and then the commands."""
        rows = (*examples, *((listed.usage, listed.meaning) for listed in self._listed.values()))
        return Help(rows, "The start of a name is enough, and Tab completes it.")


def check_line(line: str) -> None:
    """Refuse what a file could not hold as one line of text."""
    if len(line.strip().splitlines()) > 1:
        raise InputError("the line has a line break inside it. Give one line at a time")
    if re.search("[\x00\ud800-\udfff]", line):
        raise InputError("the line has bytes that are not UTF-8 text")


def first_word(line: str) -> tuple[str, str]:
    """Split a line into the name of the command that it would be, and the rest."""
    first, _, rest = line.strip().partition(" ")
    name = first.lower()
    return {"exit": "quit", "?": "help"}.get(name, name), rest.strip()
