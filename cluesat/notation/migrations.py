"""The versions of the file formats."""

from cluesat.errors import InputError
from cluesat.model.game import Game
from cluesat.model.play import players_gone
from cluesat.model.words import quoted

GAME_VERSION = 2
PLAIN_GAME = 1
"""The version of a game with no word of a board, no cards face up, and nobody who leaves or reveals their hand."""
RESULTS_VERSION = 2
PLAIN_RESULTS = 1
"""The version of results with a published deck, built-in players under their own names, and one plain table."""
PRACTICE_VERSION = 2
PLAIN_PRACTICE = 1
"""The version of a practice game whose level and opponents have no parameters."""
LATER_PLAYERS = frozenset({"person"})
"""Built-in players that the first versions of results and practice games cannot name."""


def version_of(game: Game) -> int:
    """The lowest that can hold it, so that an older release opens all that it can read whole."""
    is_plain = game.board is None and not game.table.face_up and not players_gone(game.events)
    return PLAIN_GAME if is_plain else GAME_VERSION


def check_version(version: object, newest: int) -> None:
    """Refuse a file that this release cannot read whole."""
    if version is None:
        raise InputError('the version is missing. Add "version": 1')
    if type(version) is not int or version < 1:
        raise InputError(f"{quoted(version)} is not a version. Write a whole number, such as 1, with no quotes")
    if version > newest:
        raise InputError(f"version {version} is newer than this release reads ({newest}). Upgrade cluesat")
