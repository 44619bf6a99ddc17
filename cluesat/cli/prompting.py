"""Lines from a keyboard, with completion and history, or plain lines from a pipe."""

import sys
from collections.abc import Callable, Iterable

from rich.console import Group
from rich.table import Table

from cluesat.cli.common import console
from cluesat.display.terminal.look import plain
from cluesat.model.words import visible

Commands = dict[str, Callable[[str], None]]


def commands_of(owner: object) -> Commands:
    """Each method `do_x` is the command `x`, and its docstring is its line of help."""
    return {name.removeprefix("do_"): getattr(owner, name) for name in vars(type(owner)) if name.startswith("do_")}


def command_word(typed: str, **other_names: str) -> str:
    return {"exit": "quit", "?": "help", **other_names}.get(typed.lower(), typed.lower())


def help_table(commands: Commands, examples: Iterable[tuple[str, str]]) -> Group:
    table = Table.grid(padding=(0, 3))
    for typed, meaning in [*examples, *((command.__doc__ or ": ").split(": ", 1) for command in commands.values())]:
        table.add_row(plain(typed, "bold"), meaning)
    return Group(table, "The start of a name is enough, and Tab completes it.")


class Prompter:
    """Asks for lines. At the end of the input it raises EOFError."""

    def __init__(self) -> None:
        self.draft = ""
        """What the next prompt starts with, ready to be edited."""
        self._session = None
        if sys.stdin.isatty() and sys.stdout.isatty():
            from prompt_toolkit import PromptSession

            self._session = PromptSession[str](complete_while_typing=False, reserve_space_for_menu=0)

    @property
    def interactive(self) -> bool:
        return self._session is not None

    def ask(self, prompt: str, words: Iterable[str] = ()) -> str:
        """One line. Tab completes `words`."""
        draft, self.draft = self.draft, ""
        if self._session is None:
            raw = sys.stdin.buffer.readline(2**16)
            if not raw:
                raise EOFError
            line = raw.decode("utf-8-sig", "replace").strip()
            console().print(plain(prompt + line))
            return line
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.shortcuts import CompleteStyle

        completer = WordCompleter(sorted(set(words)), ignore_case=True)
        style = CompleteStyle.READLINE_LIKE
        return self._session.prompt(visible(prompt), default=draft, completer=completer, complete_style=style).strip()

    def refuse(self, error: object) -> None:
        for line in str(error).split("\n"):
            console(stderr=True).print(plain(line, "red"))
