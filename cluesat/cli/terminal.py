"""The terminal as a host for an app.

`Terminal` reads lines from a keyboard or a pipe, passes them to the app, and prints its replies. At a keyboard a long
reply is shown a page at a time, so that none of it scrolls away unread.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.segment import SegmentLines

from cluesat.apps.protocol import App, Caution, Draft, Prompt, Refusal, Reply, check_line
from cluesat.cli.io import console, show, warn, working
from cluesat.display.screens import part_screen
from cluesat.display.terminal import Look, look_of, plain
from cluesat.errors import InputError
from cluesat.model.words import counted, visible

if TYPE_CHECKING:
    from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent


MAX_LINE_BYTES = 2**16


class Terminal:
    """A conversation on the standard streams, with completion and history at a keyboard."""

    def __init__(self) -> None:
        self.at_keyboard = sys.stdin.isatty()
        self.interactive = self.at_keyboard and sys.stdout.isatty()
        self._refused = 0
        self._draft = ""
        self._session = None
        if self.interactive:
            from prompt_toolkit import PromptSession
            from prompt_toolkit.utils import is_dumb_terminal

            if not is_dumb_terminal():  # A dumb terminal would hold a draft without showing it.
                self._session = PromptSession[str](complete_while_typing=False, reserve_space_for_menu=0)

    def converse(self, app: App) -> None:
        """Run `app` until it stops prompting. Raise EOFError if the input ends first."""
        with working("Working"):
            reply = _final_reply(app, app.opening())
        while True:
            typed_ahead = self._print_all(reply)
            prompt = reply.prompt
            if prompt is None:
                return
            try:
                line = typed_ahead or self._ask(prompt)
                check_line(line)
            except InputError as error:
                reply = Reply((Refusal(str(error)),), prompt)
                continue
            with working("Working on your line"):
                reply = _final_reply(app, app.take(prompt.start + line))

    def check_all_taken(self) -> None:
        """Raise InputError if a piped line was refused, since a script sees only the exit status."""
        if self._refused and not self.at_keyboard:
            raise InputError(f"not all was done: {counted(self._refused, 'line')} refused")

    def _print_all(self, reply: Reply) -> str:
        """Print a reply. Return any line typed at the end of a page, which is the next command."""
        if any(isinstance(part, Refusal) for part in reply.parts):
            self._refused += 1
        pager = Pager(self._more) if self._session else None
        for part in reply.parts:
            if isinstance(part, Refusal | Caution | Draft):
                self._tell(part)
            elif pager is None:
                with working("Drawing"):
                    show(partial(part_screen, part))
            elif typed := pager.show(partial(part_screen, part)):
                return "" if typed.lower() == "q" else typed
        return ""

    def _more(self) -> str:
        from prompt_toolkit import PromptSession

        return PromptSession[str](erase_when_done=True).prompt("Enter for more, or q: ").strip()

    def _tell(self, part: Refusal | Caution | Draft) -> None:
        if isinstance(part, Refusal):
            for line in part.message.split("\n"):
                console(stderr=True).print(plain(line, "red"))
        elif isinstance(part, Caution):
            warn(part.message)
        else:
            self._draft = part.line
            if note := part.editable_note if self._session else part.plain_note:
                console().print(plain(note))

    def _ask(self, prompt: Prompt) -> str:
        draft = self._draft
        self._draft = ""
        if self._session is None:
            return self._plain_line(prompt)
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.shortcuts import CompleteStyle

        completer = WordCompleter(sorted(set(prompt.words)), ignore_case=True)
        style = CompleteStyle.READLINE_LIKE
        keys = _answering_at_once(prompt.keys)
        return self._session.prompt(
            visible(prompt.text), default=draft, completer=completer, complete_style=style, key_bindings=keys
        )

    def _plain_line(self, prompt: Prompt) -> str:
        print(visible(prompt.text), end="", flush=True)
        try:
            line = _read_line()
        except (EOFError, InputError):
            print()
            raise
        if not self.interactive:  # A terminal has shown the line as it was typed.
            print(visible(line), flush=True)
        return line


class Pager:
    """A printer that pauses after each page by calling `more`, which returns whatever the user typed."""

    def __init__(self, more: Callable[[], str]) -> None:
        self._more = more
        self._used = 0

    def show(self, draw: Callable[[Look], RenderableType]) -> str:
        """Print one part of a reply, on a new page if it does not fit. Stop and return any line that is typed."""
        out = console()
        page = max(1, out.height - 1)
        with working("Drawing"):
            lines = out.render_lines(draw(look_of(out)), pad=False)
        while lines:
            if self._used and self._used + len(lines) > page:
                if typed := self._more():
                    return typed
                self._used = 0
            out.print(SegmentLines(lines[:page], new_lines=True), end="")
            self._used += len(lines[:page])
            del lines[:page]
        return ""


def _answering_at_once(keys: tuple[str, ...]) -> "KeyBindings":
    """Bind each of `keys` so that it answers an empty prompt without Enter."""
    from prompt_toolkit.application import get_app
    from prompt_toolkit.filters import Condition
    from prompt_toolkit.key_binding import KeyBindings

    def answer(event: "KeyPressEvent") -> None:
        event.current_buffer.insert_text(event.data)
        event.current_buffer.validate_and_handle()

    bindings = KeyBindings()
    for key in keys:
        bindings.add(key, filter=Condition(lambda: not get_app().current_buffer.text))(answer)
    return bindings


def _final_reply(app: App, reply: Reply) -> Reply:
    """Run the app's follow-up commands and return the last reply, since only that would stay in view."""
    while reply.then:
        reply = app.take(reply.then)
    return reply


def _read_line() -> str:
    """Read a line from standard input. Bytes that are not UTF-8 become lone surrogates, as from a keyboard."""
    raw = sys.stdin.buffer.readline(MAX_LINE_BYTES + len(b"\r\n"))
    if not raw:
        raise EOFError
    if len(raw.removesuffix(b"\n").removesuffix(b"\r")) > MAX_LINE_BYTES:
        while raw and not raw.endswith(b"\n"):  # Skip the rest, or it would be read as the next line.
            raw = sys.stdin.buffer.readline(MAX_LINE_BYTES)
        raise InputError(f"the line is longer than {MAX_LINE_BYTES:,} bytes, which is the limit")
    return raw.decode("utf-8-sig", "surrogateescape").strip()
