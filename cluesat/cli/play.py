"""`cluesat play`."""

from contextlib import suppress
from typing import Annotated

import typer


def play(file: Annotated[str, typer.Argument(metavar="FILE", help="The game to resume, or to start.")]) -> None:
    """Keep notes at a real table, one line an event.

    Example: cluesat play tonight.clue
    """
    from cluesat.apps.companion.app import Companion
    from cluesat.apps.companion.set_up import TableSetUp
    from cluesat.cli.prompting import Terminal
    from cluesat.errors import InputError
    from cluesat.notation.files import game_text
    from cluesat.notation.journal import Journal

    if file == "-":
        raise InputError("play saves after every line, so it needs the name of a file")
    journal = Journal(file)
    terminal = Terminal()
    with suppress(EOFError):
        if not (journal.text or "").strip():
            set_up = TableSetUp()
            terminal.converse(set_up)
            if set_up.game is None:
                return
            journal.save(game_text(set_up.game, file))
        terminal.converse(Companion(journal))
