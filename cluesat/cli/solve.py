"""`cluesat solve`."""

from dataclasses import asdict

from cluesat.cli.common import open_notebook, print_json, show
from cluesat.cli.options import AsJson, File, LevelName, Turn


def solve(file: File, level: LevelName = "perfect", turn: Turn = None, as_json: AsJson = False) -> None:
    """Show the notebook of a game: all that is proved.

    Example: cluesat solve examples/friday.clue --level clauses --turn 5
    """
    notebook = open_notebook(file, level, turn)
    if as_json:
        grid = {card: {p: notebook[card, p].value for p in notebook.places} for card in notebook.deck.cards}
        clues = [asdict(clue) for clue in notebook.clues]
        print_json({"level": str(notebook.rules), "grid": grid, "solution": notebook.solution, "clues": clues})
    else:
        from cluesat.apps.sheet import sheet_of
        from cluesat.display.terminal.notebook import notebook_screen

        show(lambda look: notebook_screen(sheet_of(notebook), look))
