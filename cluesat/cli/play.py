"""`cluesat play`."""

from contextlib import suppress
from typing import Annotated

import typer


def play(file: Annotated[str, typer.Argument(metavar="FILE", help="The game to resume, or to start.")]) -> None:
    """Keep notes at a real table, one line an event.

    Example: cluesat play tonight.clue
    """
    from cluesat.apps.companion.app import Companion
    from cluesat.apps.companion.mending import Mending
    from cluesat.apps.companion.record import Record
    from cluesat.apps.companion.set_up import TableSetUp
    from cluesat.cli.common import shelf
    from cluesat.cli.progress import working
    from cluesat.cli.prompting import Terminal
    from cluesat.errors import Contradiction, InputError
    from cluesat.notation.storage import Journal, check_game_ending, check_writable, source_of

    if file == "-":
        raise InputError("play saves after every line, so it needs the name of a file")
    journal = Journal(file)
    check_writable(file)
    terminal = Terminal()
    if not (journal.text or "").strip():
        check_game_ending(file)
        set_up = TableSetUp(shelf())
        with suppress(EOFError):
            terminal.converse(set_up)
        if set_up.game is None:
            if terminal.at_keyboard:
                return
            raise InputError(f"{source_of(file)}: not saved, as the input ended before the set-up was whole")
        journal.save(Record.new(journal, set_up.game, set_up.comments).text)
    try:
        with working("Reading the game"):
            companion = Companion(journal, shelf())
    except Contradiction:
        unmended = journal.text
        with suppress(EOFError):
            terminal.converse(Mending(journal))
        if journal.text == unmended:
            raise Contradiction(f"{source_of(file)}: no deal fits, and nothing was changed") from None
        companion = Companion(journal, shelf())
    with suppress(EOFError):
        terminal.converse(companion)
    terminal.check_all_taken()
