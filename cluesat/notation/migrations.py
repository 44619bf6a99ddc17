"""The versions of the file formats.

Every file is written in the newest version. The functions here lift the data of an older one, so that no other module
need know of it.
"""

import re
from typing import Any

from cluesat.errors import InputError
from cluesat.model.limits import MAX_CARDS, MAX_PILES, MAX_PLAYERS
from cluesat.model.words import quoted
from cluesat.notation.names import QUOTED, in_quotes, without_comment, written_list

GAME_VERSION = 3
RESULTS_VERSION = 4
PRACTICE_VERSION = 2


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
        has_no_name = r'^(?:title|version|edition|hands|answering|board): .*|"(?:[^"\\\n]++|\\.)*+"|#.*'
        pattern = rf"{has_no_name}|({_BEFORE_A_NAME})({any_name})(?={_AFTER_A_NAME})"
        body = re.sub(pattern, lambda at: at[1] + in_quotes(at[2]) if at[2] else at[0], body, flags=re.MULTILINE)
    for player in lists["players"][:MAX_PLAYERS]:
        name = re.escape(player)
        shown_to_its_namesake = rf"^({name} asks [^#\n]*? shows )((?i:{name}))(?=;|[ \r]*(?:#|$))"
        body = re.sub(shown_to_its_namesake, lambda at: at[1] + in_quotes(at[2]), body, flags=re.MULTILINE)
    return text[: header.start()] + body


def _unquoted_names(text: str) -> list[str]:
    items = re.sub(QUOTED, '"', without_comment(text)).split(", ")
    return [item for item in items if item and '"' not in item]


# Practice games and results


def lift_practice(saved: dict[str, Any]) -> dict[str, Any]:
    """Lift a practice game. Version 2 only added players and parameters, so all else stands."""
    return saved | {"version": PRACTICE_VERSION}


_BUILT_IN_UNTIL_RESULTS_2 = (
    *("basic", "counting", "clauses", "perfect", "bluffer", "most-crosses"),
    *("smart", "smart-exact", "expert", "expert-safe", "person"),
)


def lift_results(manifest: dict[str, Any]) -> dict[str, Any]:
    """Lift the manifest of a folder of results. Its games are stored alike in every version.

    Version 4 only added fields that may be left out, such as those for house rules and for faults. Version 3 has an
    identity for every label. The earlier versions left out a built-in player under its own name, and did not record
    all the files of a user's player. A damaged manifest is returned as it is, for its reader to refuse.
    """
    if manifest["version"] >= 3:
        return manifest | {"version": RESULTS_VERSION}
    try:
        arguments = manifest["arguments"]
        against = arguments["against"] or []
        labels = [*arguments["levels"], *([against] if isinstance(against, str) else against)]
        recorded = manifest.get("players", {})
        players = {label: _lift_player(label, recorded.get(label), manifest["software"]) for label in labels}
    except (KeyError, TypeError, AttributeError):
        return manifest
    return manifest | {"version": RESULTS_VERSION, "players": players}


def _lift_player(label: str, recorded: dict[str, str] | None, software: list[dict[str, str]]) -> dict[str, Any]:
    player = recorded or {"source": label}
    source = player["source"]
    lifted = {"source": source, "parameters": player.get("parameters", "")}
    has_own_code = "code" in player or any(used.get(label, "").startswith("sha256") for used in software)
    if has_own_code or source not in _BUILT_IN_UNTIL_RESULTS_2:
        return lifted | {"unknown": "an earlier release played it, and did not record all of its code"}

    def versions_of(name: str, unless_recorded: str) -> str:
        return " and ".join(dict.fromkeys(used.get(name, unless_recorded) for used in software)) or unless_recorded

    own_version = versions_of("EXPERT", "1") if source.startswith("expert") else "1"
    packages = {name: versions_of(name, "unknown") for name in ("numpy", "ortools")}
    return lifted | {"versions": {source: own_version, **packages}}
