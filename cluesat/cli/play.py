"""`cluesat play`."""

from contextlib import suppress
from typing import Annotated

import typer


def play(file: Annotated[str, typer.Argument(metavar="FILE", help="The game to resume, or to start.")]) -> None:
    """Keep notes at a real table, one line a turn.

    Example: cluesat play tonight.clue
    """
    from cluesat.cli.companion import Companion
    from cluesat.cli.prompting import Prompter
    from cluesat.cli.set_up import ask_set_up
    from cluesat.errors import InputError
    from cluesat.notation.files import game_text
    from cluesat.notation.journal import Journal

    if file == "-":
        raise InputError("play saves after every line, so it needs the name of a file")
    journal, prompter = Journal(file), Prompter()
    with suppress(EOFError):
        if not (journal.text or "").strip():
            journal.save(game_text(ask_set_up(prompter), file))
        Companion(journal, prompter).run()
