"""Every app takes a command, which is a line of text, and returns a reply of plain data.

The terminal, a widget, the local server and Python in a browser all send the same commands, and each draws the
reply in its own way. To add a command to an app, write a method and mark it with `@command`.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

from cluesat.errors import ClueError, InputError
from cluesat.model.words import quoted
from cluesat.notation.names import Lexicon, without_comment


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
    """What a terminal, a widget or a page needs of an app."""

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
    """A sentence to show as it is."""

    text: str


@dataclass(frozen=True)
class Draft:
    """A line to offer for the next prompt, ready to be edited."""

    line: str
    editable_note: str = ""
    """What to say if the screen can put the line into the prompt."""
    plain_note: str = ""
    """What to say if it cannot."""


@dataclass(frozen=True)
class Help:
    """A table of things to type, with a note below it."""

    rows: tuple[tuple[str, str], ...]
    """What to type, and what it does."""
    note: str = ""
    title: str = ""


# Declaring and dispatching commands.

_Method = TypeVar("_Method", bound=Callable[..., Reply])


class _Declaration(NamedTuple):
    usage: str
    meaning: str
    shortcut: str
    also: tuple[str, ...]
    hidden: bool

    @property
    def name(self) -> str:
        return self.usage.split()[0]

    @property
    def help_row(self) -> tuple[str, str]:
        return self.usage, f"or {self.shortcut}: {self.meaning}" if self.shortcut else self.meaning


def command(
    usage: str, meaning: str = "", *, shortcut: str = "", also: Iterable[str] = (), hidden: bool = False
) -> Callable[[_Method], _Method]:
    """Mark a method of an app as one of its commands. The method is given the rest of the line.

    Args:
        usage: The command's name and then its arguments, as the help shows them: "why CARD [PLACE]". If it shows
            no arguments, a line with more words is refused.
        meaning: What the help says that it does.
        shortcut: One character that means the command, such as "h" for "hint". It must be typed alone, since an event
            may start with a player's initial. The help mentions it.
        also: Its other names, such as "exit" for "quit".
        hidden: Whether only a screen sends it. It is then left out of the help, and must be named in full.
    """

    def mark(method: _Method) -> _Method:
        vars(method)["declaration"] = _Declaration(usage, meaning, shortcut, tuple(also), hidden)
        return method

    return mark


class Commands:
    """The methods of an app that are marked with `@command`, in the order in which its class defines them."""

    def __init__(self, app: object) -> None:
        self._by_name: dict[str, tuple[_Declaration, Callable[..., Reply]]] = {}
        self._shortcuts: dict[str, str] = {}
        self._listed: list[_Declaration] = []
        for attribute, member in vars(type(app)).items():
            if declaration := getattr(member, "declaration", None):
                for name in (declaration.name, *declaration.also):
                    self._by_name[name] = declaration, getattr(app, attribute)
                if declaration.shortcut:
                    self._shortcuts[declaration.shortcut] = declaration.name
                if not declaration.hidden:
                    self._listed.append(declaration)
        self.names = tuple(declaration.name for declaration in self._listed)
        """The main name of each command that is not hidden."""
        self.lexicon = Lexicon("command", list(self.names))
        """This finds a command from the start of its name, and suggests one for a name that is unknown."""

    def __contains__(self, name: str) -> bool:
        """Say whether this is a command's whole name, or one of its other names."""
        return name in self._by_name

    def split(self, line: str) -> tuple[str, str]:
        """Split a line into the name of the command that it would be, and the rest. A shortcut gives the full name."""
        first, _, rest = line.strip().partition(" ")
        name = first.lower()
        return (name, rest.strip()) if rest else (self._shortcuts.get(name, name), "")

    def run(self, name: str, *arguments: Any) -> Reply:
        """Call a command's method with arguments that do not come from a line, such as the fields of a form."""
        _, method = self._find(name)
        return method(*arguments)

    def carry_out(self, line: str, *more: Any) -> Reply:
        """Carry out the command that a line starts with. Its method is given the rest of the line, and then `more`.

        Raises:
            InputError: If no command fits the first word, if several do, or if words follow a command that takes none.
        """
        name, rest = self.split(line)
        declaration, method = self._find(name)
        if declaration.usage == declaration.name and without_comment(rest):
            raise InputError(f"{declaration.name} takes nothing after it. Leave out {quoted(rest)}")
        return method(rest, *more)

    def take(self, line: str, *more: Any) -> Reply:
        """Carry out a line as `carry_out` does, but turn any `ClueError` into a `Refusal`."""
        try:
            return self.carry_out(line, *more)
        except ClueError as error:
            return Reply((Refusal(str(error)),))

    def help(self, examples: Iterable[tuple[str, str]] = ()) -> Help:
        """List some examples of other lines, and then the commands."""
        rows = (*examples, *(declaration.help_row for declaration in self._listed))
        return Help(rows, "The start of a name is enough, and Tab completes it.")

    def _find(self, name: str) -> tuple[_Declaration, Callable[..., Reply]]:
        """Find the command that has this name, or the only one whose name starts with it."""
        return self._by_name[name if name in self else self.lexicon.find_typed(name)]


def check_line(line: str) -> None:
    """Refuse what a file could not hold as one line of text."""
    if len(line.strip().splitlines()) > 1:
        raise InputError("the line has a line break inside it. Give one line at a time")
    if re.search("[\x00\ud800-\udfff]", line):
        raise InputError("the line has bytes that are not UTF-8 text")
