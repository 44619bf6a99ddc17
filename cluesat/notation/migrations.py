"""The versions of the file formats."""

import re

from cluesat.errors import InputError
from cluesat.model.limits import MAX_CARDS, MAX_PILES, MAX_PLAYERS
from cluesat.model.words import quoted
from cluesat.notation.names import QUOTED, in_quotes, without_comment, written_list

GAME_VERSION = 3
RESULTS_VERSION = 2
PLAIN_RESULTS = 1
"""The version of results with a published deck, built-in players under their own names, and one plain table."""
PRACTICE_VERSION = 2
PLAIN_PRACTICE = 1
"""The version of a practice game whose level and opponents have no parameters."""
LATER_PLAYERS = frozenset({"person"})
"""Built-in players that the first versions of results and practice games cannot name."""


def check_version(version: object, newest: int) -> None:
    """Refuse a file that this release cannot read whole."""
    if version is None:
        raise InputError(f'the version is missing. Add "version": {newest}')
    if type(version) is not int or version < 1:
        raise InputError(f"{quoted(version)} is not a version. Write a whole number, such as 1, with no quotes")
    if version > newest:
        raise InputError(f"version {version} is newer than this release reads ({newest}). Upgrade cluesat")


# Games. The JSON of versions 1 and 2 is valid as it stands.

_WRITTEN_BY_A_RELEASE = re.compile(
    r"^version: [12]\r?\n(?:edition: .*\n|suspects: (?P<suspects>.*)\nweapons: (?P<weapons>.*)\nrooms: (?P<rooms>.*)\n)"
    r"players: (?P<players>.*)\nhands: [\d?][\d?, ]*.*\n(?:piles: (?P<piles>.*))?",
    re.MULTILINE,
)
_BEFORE_A_NAME = r"^|[,;:] | (?:asks|accuses|has one of|has|lacks|reveals|shows) "
_AFTER_A_NAME = r"[,;]| (?:asks|accuses|has|lacks|reveals|leaves|shows|passes|skips|\d+)\b|[ \r]*(?:#|$)"


def lift_game_text(text: str) -> str:
    """Lift the text of a game that a release wrote in version 1 or 2. Any other text is returned as it is.

    Those versions left out the quotes round some names that can now be read in another way, such as `Crabbe & Goyle`
    or a player called Someone. Each line keeps its number.
    """
    header = _WRITTEN_BY_A_RELEASE.search(text)
    if header is None:
        return text
    lists = {field: _unquoted_names(value or "") for field, value in header.groupdict().items()}
    lists["piles"] = [pile.rpartition(" ")[0] for pile in lists["piles"]]
    names = {name for some in lists.values() for name in some if name and written_list(some) != ", ".join(some)}
    body = text[header.start() :]
    if 0 < len(names) <= MAX_CARDS + MAX_PLAYERS + MAX_PILES:
        any_name = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        pattern = rf'^title: .*|"(?:[^"\\\n]++|\\.)*+"|#.*|({_BEFORE_A_NAME})({any_name})(?={_AFTER_A_NAME})'
        body = re.sub(pattern, lambda at: at[1] + in_quotes(at[2]) if at[2] else at[0], body, flags=re.MULTILINE)
    for player in lists["players"][:MAX_PLAYERS]:
        name = re.escape(player)
        shown_to_its_namesake = rf"^({name} asks [^#\n]*? shows )((?i:{name}))(?=;|[ \r]*(?:#|$))"
        body = re.sub(shown_to_its_namesake, lambda at: at[1] + in_quotes(at[2]), body, flags=re.MULTILINE)
    return text[: header.start()] + body


def _unquoted_names(text: str) -> list[str]:
    items = re.sub(QUOTED, '"', without_comment(text)).split(", ")
    return [item for item in items if item and '"' not in item]
