"""`cluesat odds`."""

from cluesat.cli.common import open_notebook, print_json, show
from cluesat.cli.options import AsJson, File, Turn


def odds(file: File, turn: Turn = None, as_json: AsJson = False) -> None:
    """Show the chance of every cell and every envelope.

    Example: cluesat odds examples/friday.clue
    """
    from cluesat.apps.sheet import chances_of
    from cluesat.counting.odds import Odds
    from cluesat.display.terminal.odds import odds_screen

    found = Odds(open_notebook(file, turn=turn))
    if as_json:
        print_json(found.to_dict())
    else:
        show(lambda look: odds_screen(chances_of(found), look))
