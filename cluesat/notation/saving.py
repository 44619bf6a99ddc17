"""Saving a file by name: in the form that the name promises, and never at the cost of a game that was there."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import TextIO

from cluesat.errors import InputError
from cluesat.model.arguments import file_path
from cluesat.model.game import Game
from cluesat.model.limits import MAX_FILE_BYTES
from cluesat.notation.backups import keep_game
from cluesat.notation.files import TOO_LARGE, FilePath, is_json, source_of
from cluesat.notation.json_form import write_json
from cluesat.notation.replacing import drafted, saving
from cluesat.notation.text import write_text

ENDINGS = {"clue": (".clue",), "json": (".json",), "html": (".html", ".htm"), "dimacs": (".cnf", ".dimacs")}
"""The forms that cluesat writes, and the endings of a name that promise each."""
OTHER_ENDINGS = (".csv", ".docx", ".gz", ".ipynb", ".jpg", ".md", ".pdf", ".png", ".svg", ".xlsx", ".xml", ".zip")


def check_ending(path: str, form: str) -> None:
    """Refuse a name that promises another form. One such as `game.txt` promises none."""
    others = [ending for other, endings in ENDINGS.items() if other != form for ending in endings]
    for ending in (*others, *OTHER_ENDINGS):
        if path.lower().endswith(ending):
            cure = f"End the name in {ENDINGS[form][0]}"
            raise InputError(f"{source_of(path)}: not saved, as the name says {ending} and the form is {form}. {cure}")


def game_text(game: Game, path: FilePath) -> str:
    """JSON if the name ends in `.json`, and otherwise text."""
    return write_json(game) if is_json(path) else write_text(game)


def check_game_ending(path: str) -> None:
    check_ending(path, "json" if is_json(path) else "clue")


def check_size(text: str, path: FilePath) -> None:
    """A game that could not be opened again is not saved."""
    if len(encoded(text)) > MAX_FILE_BYTES:
        raise InputError(f"{source_of(path)}: not saved, as it would be {TOO_LARGE}")


def encoded(text: str) -> bytes:
    """UTF-8 cannot hold a lone surrogate, so that is spelled out."""
    return text.encode(errors="backslashreplace")


def save_game(game: Game, path: FilePath) -> Path | None:
    """As `save_file` does."""
    path = file_path(path, "path")
    check_game_ending(path)
    text = game_text(game, path)
    check_size(text, path)
    return save_file(path, text)


def save_file(path: FilePath, text: str) -> Path | None:
    """Returns where the game that was in the file is kept, if any of it would have been lost."""
    path = file_path(path, "path")
    content = encoded(text)
    with saving(path):
        backup = keep_game(path, content)
        with drafted(path) as file:
            file.write(content)
    return backup


@contextmanager
def replacing(path: FilePath) -> Iterator[TextIO]:
    """As `save_file`, for a text that is written a piece at a time."""
    path = file_path(path, "path")
    with saving(path):
        keep_game(path, None)
        with drafted(path) as file:
            text = TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
            yield text
            text.detach()
