"""A notebook from a file, a text or a dict, and back to text."""

from cluesat.deduction.notebook import Notebook, check_notebook
from cluesat.deduction.rule_sets import RuleSet
from cluesat.model.arguments import AnyPath, file_path
from cluesat.notation.json_file import write_json
from cluesat.notation.names import Lexicon
from cluesat.notation.storage import GameData, check_size, parse_game, read_game
from cluesat.notation.text_file import write_text


def load(path: AnyPath, level: str | RuleSet = "perfect") -> Notebook:
    """Open a game file, text or JSON. `-` is standard input."""
    return Notebook(read_game(file_path(path, "path")), level)


def loads(text: GameData, level: str | RuleSet = "perfect") -> Notebook:
    """Read a game from a string, text or JSON, or from the dict of its JSON."""
    return Notebook(parse_game(text, "text"), level)


def dumps(notebook: Notebook, form: str = "text") -> str:
    """The game as a file would hold it, as "text" or "json". The level is no part of it."""
    check_notebook(notebook)
    chosen = Lexicon("form", ["text", "json"], {"clue": "text"}).find(form)
    content = write_json(notebook.game) if chosen == "json" else write_text(notebook.game)
    check_size(content, "the game")
    return content
