"""A notebook from a file, a text or a dict, and back to text."""

import warnings
from collections.abc import Callable

from cluesat.deduction.effort import one_budget
from cluesat.deduction.explain.contradiction import check_fits
from cluesat.deduction.levels import Level
from cluesat.deduction.notebook import Notebook, check_notebook
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.model.arguments import AnyPath, file_path
from cluesat.model.game import Game
from cluesat.notation.json_file import write_json
from cluesat.notation.names import Lexicon
from cluesat.notation.storage import GameData, check_size, parse_game, read_game
from cluesat.notation.text_file import write_text

UNCHECKED = "it would take too long to check that a deal fits these events. The marks hold if the events are true"


def checked_notebook(game: Game, level: str | RuleSet, warn: Callable[[str], None] = warnings.warn) -> Notebook:
    """Return the notebook of a game, or raise Contradiction if no deal fits it, whatever the level."""
    rules = rule_set(level)
    with one_budget():
        is_checked = check_fits(game)
        notebook = Notebook(game, rules)
    if not is_checked and rules.level is not Level.PERFECT:
        warn(UNCHECKED)
    return notebook


def load(path: AnyPath, level: str | RuleSet = "perfect") -> Notebook:
    """Open a game file, text or JSON. `-` is standard input. If no deal fits it, raise Contradiction."""
    return checked_notebook(read_game(file_path(path, "path")), level)


def loads(text: GameData, level: str | RuleSet = "perfect") -> Notebook:
    """Read a game from a string, text or JSON, or from the dict of its JSON. It is checked as by `load`."""
    return checked_notebook(parse_game(text, "text"), level)


def dumps(notebook: Notebook, form: str = "text") -> str:
    """The game as a file would hold it, as "text" or "json". The level is no part of it."""
    check_notebook(notebook)
    chosen = Lexicon("form", ["text", "json"], {"clue": "text"}).find(form)
    content = write_json(notebook.game) if chosen == "json" else write_text(notebook.game)
    check_size(content, "the game")
    return content
