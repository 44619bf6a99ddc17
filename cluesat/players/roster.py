"""From the way that a player is named to what makes one: a built-in name, `module:Class`, or the class itself."""

import inspect
import sys
from collections.abc import Sequence
from importlib import import_module, invalidate_caches
from pathlib import Path
from pkgutil import resolve_name

from cluesat.errors import InputError, PlayerError, blame
from cluesat.model.words import listed, quoted, split_names
from cluesat.players.built_in import BUILT_IN, usual_spelling
from cluesat.players.player import Maker, Player

Entrant = str | Maker


def listed_players(players: Entrant | Sequence[Entrant]) -> list[Entrant]:
    """One player, several, or their names with commas between."""
    if isinstance(players, str):
        return [*split_names(players)]
    return list(players) if isinstance(players, Sequence) else [players]


def player_name(player: Entrant) -> str:
    """The name as results give it."""
    if isinstance(player, str):
        return _spelled(player)
    if callable(player):
        return _name_of_maker(player)
    raise InputError(f"{quoted(player)} is not a player. Give a name, or the class itself")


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
    for name, built_in_source in BUILT_IN.items():
        if source == built_in_source:
            return name
    return source.removeprefix("__main__:")


def find_player(player: Entrant) -> Maker:
    """What makes a player of this name, or the given class once it is checked."""
    name = player_name(player)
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
    if where.endswith(".py"):
        module = Path(where).stem
        folder = Path(where).resolve().parent
    else:
        module = where
        folder = Path.cwd()
    # The folder stays on the path, since the module may import its neighbours later, and workers inherit it.
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    invalidate_caches()
    try:
        maker: Maker = getattr(import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise PlayerError(f"player {name} cannot be imported: {blame(error)}") from error
    if not callable(maker):
        raise PlayerError(f"player {name} is not a class")
    return maker
