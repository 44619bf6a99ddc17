"""The versions of the file formats."""

from cluesat.errors import InputError
from cluesat.model.words import quoted

GAME_VERSION = 1
RESULTS_VERSION = 2
PLAIN_RESULTS = 1
"""The version of results with a published deck, built-in players under their own names, and one plain table."""
PRACTICE_VERSION = 2
PLAIN_PRACTICE = 1
"""The version of a practice game whose level and opponents have no parameters."""


def check_version(version: object, newest: int) -> None:
    """Refuse a file that this release cannot read whole."""
    if version is None:
        raise InputError(f'the version is missing. Add "version": {newest}')
    if type(version) is not int or version < 1:
        raise InputError(f"{quoted(version)} is not a version. Write a whole number, such as {newest}, with no quotes")
    if version > newest:
        raise InputError(f"version {version} is newer than this release reads ({newest}). Upgrade cluesat")
