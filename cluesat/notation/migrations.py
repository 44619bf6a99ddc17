"""The versions of the file formats, and how the data of an old version is lifted to the newest."""

from typing import Any

from cluesat.errors import InputError
from cluesat.model.game import Game
from cluesat.model.play import players_gone
from cluesat.model.words import quoted

GAME_VERSION = 2
PLAIN_GAME = 1
"""The version of a game with no word of a board, no cards face up, and nobody who leaves or reveals their hand."""
RESULTS_VERSION = 3
PRACTICE_VERSION = 2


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


def lift_practice(saved: dict[str, Any]) -> dict[str, Any]:
    """Lift a practice game. Version 2 only added players and parameters, so all else stands."""
    return saved | {"version": PRACTICE_VERSION}


_BUILT_IN_UNTIL_RESULTS_2 = (
    *("basic", "counting", "clauses", "perfect", "bluffer", "most-crosses"),
    *("smart", "smart-exact", "expert", "expert-safe", "person"),
)


def lift_results(manifest: dict[str, Any]) -> dict[str, Any]:
    """Lift the manifest of a folder of results. Its games are stored alike in every version.

    Version 3 has an identity for every label. The earlier versions left out a built-in player under its own name, and
    did not record all the files of a user's player. A damaged manifest is returned as it is, for its reader to refuse.
    """
    if manifest["version"] == RESULTS_VERSION:
        return manifest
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
