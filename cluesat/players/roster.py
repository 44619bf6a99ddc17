"""Players by name."""

from importlib import import_module

from cluesat.errors import InputError
from cluesat.model.words import key, listed, quoted
from cluesat.players.player import Player

BUILT_IN = {
    "basic": "standard:Basic",
    "counting": "standard:Counting",
    "clauses": "standard:Clauses",
    "perfect": "standard:Perfect",
    "smart": "smart:Smart",
    "smart-exact": "smart:SmartExact",
    "most-crosses": "standard:MostCrosses",
}
FIVE_LEVELS = ("basic", "counting", "clauses", "perfect", "smart")


def player_name(typed: str) -> str:
    """The name as results give it."""
    name = key(typed).replace("_", "-")
    if name not in BUILT_IN:
        raise InputError(f"no player {quoted(typed)}. Choose {listed(BUILT_IN, 'or')}")
    return name


def find_player(name: str) -> type[Player]:
    module, _, attribute = BUILT_IN[player_name(name)].partition(":")
    found: type[Player] = getattr(import_module(f"cluesat.players.{module}"), attribute)
    return found
