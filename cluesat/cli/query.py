"""`cluesat query`."""

from typing import Annotated

import typer

from cluesat.cli.common import open_notebook, print_json, show
from cluesat.cli.options import AsJson, File, Turn


def query(
    file: File,
    claim: Annotated[str, typer.Argument(metavar="CLAIM", help="Events joined by and, or and not, with brackets.")],
    given: Annotated[
        str | None, typer.Option(metavar="CLAIM", help="Look only at the deals in which this is true.")
    ] = None,
    why: Annotated[
        bool, typer.Option("--why", help="Say why it is impossible or proved, or else show a deal.")
    ] = False,
    full: Annotated[bool, typer.Option("--full", help="As --why, with every step of a long reason.")] = False,
    turn: Turn = None,
    as_json: AsJson = False,
) -> None:
    """Say whether a claim is possible or proved, and its chance.

    Example: cluesat query examples/friday.clue "Bob has Green and not Cat has Kitchen"
    """
    from cluesat.apps.query import finding_of
    from cluesat.deduction.effort import one_budget
    from cluesat.display.terminal.why import finding_screen

    with one_budget():
        finding = finding_of(open_notebook(file, turn=turn), claim, given, with_reason=why or full)
    if as_json:
        print_json(finding.to_dict())
    else:
        show(lambda look: finding_screen(finding, full))
