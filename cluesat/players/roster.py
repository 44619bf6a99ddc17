"""From the way that a player is named to what makes one: a built-in name, `module:Class`, or the class itself."""

import inspect
import os
from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any

from cluesat.errors import InputError, PlayerError, blamed
from cluesat.extras import need
from cluesat.model.arguments import described, file_path, in_order, name_list, text
from cluesat.model.words import listed, quoted
from cluesat.players.built_in import BUILT_IN, NAME_OF_SOURCE, usual_spelling
from cluesat.players.modules import load_module
from cluesat.players.player import Maker, Player

Entrant = str | Maker


def listed_players(players: Any, name: str) -> list[Entrant]:
    """One player, several, or their names with commas between."""
    if isinstance(players, str):
        return [*name_list(players, name)]
    several = isinstance(players, Iterable) and not callable(players)
    return [one_player(player) for player in (in_order(players, name) if several else [players])]


def one_player(player: Any) -> Entrant:
    if isinstance(player, os.PathLike):
        return file_path(player, "a player")
    if isinstance(player, str):
        return text(player, "a player")
    if not callable(player):
        raise InputError(f"{described(player)} is not a player. Give a name, or the class itself")
    maker: Maker = player
    return maker


def player_name(player: Entrant) -> str:
    """The name as results give it."""
    return _spelled(player) if isinstance(player, str) else _name_of_maker(player)


def _spelled(typed: str) -> str:
    if ":" in typed:
        return typed.strip()
    name = usual_spelling(typed)
    if name not in BUILT_IN:
        raise InputError(f"no player {quoted(typed)}. Choose {listed(BUILT_IN, 'or')}, or your own as module:Class")
    return name


def _name_of_maker(maker: Maker) -> str:
    module = getattr(maker, "__module__", "")
    own_name = getattr(maker, "__name__", type(maker).__name__)
    source = f"{module}:{own_name}"
    return NAME_OF_SOURCE.get(source, source.removeprefix("__main__:"))


def find_player(player: Entrant) -> Maker:
    """What makes a player of this name, or the given class once it is checked."""
    name = player_name(player)
    if name == "smart":
        need("smart", "The player smart counts with OR-Tools, and")
    if not isinstance(player, str):
        maker = player
    elif name in BUILT_IN:
        maker = resolve_name(BUILT_IN[name])
    else:
        maker = _imported(name)
    if inspect.isclass(maker) and not issubclass(maker, Player):
        raise PlayerError(f"player {name} must be a subclass of cluesat.Player")
    if inspect.isabstract(maker):
        raise PlayerError(f"player {name} needs a method ask(self, seat)")
    return maker


def _imported(name: str) -> Maker:
    where, _, attribute = name.rpartition(":")
    with blamed(f"player {name} cannot be imported"):
        maker: Maker | None = getattr(load_module(where), attribute, None)
    if maker is None:
        raise PlayerError(f"player {name} cannot be imported: {where} has no attribute {attribute!r}")
    if not callable(maker):
        raise PlayerError(f"player {name} is not a class")
    return maker
