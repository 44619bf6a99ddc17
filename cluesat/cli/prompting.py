"""Carries lines from a keyboard or a pipe to an app, and prints its replies."""

import sys
from functools import partial

from cluesat.apps.replies import App, Draft, Prompt, Refusal
from cluesat.cli.common import console, show
from cluesat.display.terminal.look import plain
from cluesat.display.terminal.replies import part_screen
from cluesat.model.words import visible


class Terminal:
    """At a keyboard it has completion and history. At the end of the input it raises EOFError."""

    def __init__(self) -> None:
        self._draft = ""
        self._session = None
        if sys.stdin.isatty() and sys.stdout.isatty():
            from prompt_toolkit import PromptSession

            self._session = PromptSession[str](complete_while_typing=False, reserve_space_for_menu=0)

    @property
    def interactive(self) -> bool:
        return self._session is not None

    def converse(self, app: App) -> None:
        """Until the app wants no more."""
        reply = app.opening()
        while True:
            while reply.then:  # Only the last of these screens would stay in view.
                reply = app.take(reply.then)
            for part in reply.parts:
                self._print(part)
            if reply.prompt is None:
                return
            reply = app.take(reply.prompt.start + self._ask(reply.prompt))

    def _print(self, part: object) -> None:
        if isinstance(part, Refusal):
            for line in part.message.split("\n"):
                console(stderr=True).print(plain(line, "red"))
        elif isinstance(part, Draft):
            self._draft = part.line
            if note := part.editable_note if self.interactive else part.plain_note:
                console().print(plain(note))
        else:
            show(partial(part_screen, part))

    def _ask(self, prompt: Prompt) -> str:
        draft = self._draft
        self._draft = ""
        if self._session is None:
            return _piped_line(prompt)
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.shortcuts import CompleteStyle

        completer = WordCompleter(sorted(set(prompt.words)), ignore_case=True)
        style = CompleteStyle.READLINE_LIKE
        return self._session.prompt(visible(prompt.text), default=draft, completer=completer, complete_style=style)


def _piped_line(prompt: Prompt) -> str:
    raw = sys.stdin.buffer.readline(2**16)
    if not raw:
        raise EOFError
    line = raw.decode("utf-8-sig", "replace").strip()
    console().print(plain(prompt.text + line))
    return line
