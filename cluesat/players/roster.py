"""Players by name: the built-in ones, and anyone's own as `module:Class`."""

import inspect
import sys
from collections.abc import Callable, Sequence
from importlib import import_module, invalidate_caches
from pathlib import Path

from cluesat.errors import InputError, PlayerError, blame
from cluesat.model.words import key, listed, quoted, split_names
from cluesat.players.player import BUILT_IN, Player

Maker = Callable[[], Player]
Entrant = str | Maker

for _module in ("standard", "smart", "expert"):
    import_module(f"{__package__}.{_module}")  # Each built-in player enlists itself.

FIVE_LEVELS = ("basic", "counting", "clauses", "perfect", "smart")


def built_in_names() -> list[str]:
    return [*FIVE_LEVELS, *sorted(BUILT_IN.keys() - FIVE_LEVELS)]


def usual_spelling(typed: str) -> str:
    return key(typed).replace("_", "-")


def listed_players(players: Entrant | Sequence[Entrant]) -> list[Entrant]:
    """One player, several, or their names with commas between."""
    if isinstance(players, str):
        return [*split_names(players)]
    return list(players) if isinstance(players, Sequence) else [players]


def player_name(player: Entrant) -> str:
    """The name as results give it."""
    if not isinstance(player, str):
        if not callable(player):
            raise InputError(f"{quoted(player)} is not a player. Give a name, or the class itself")
        module, name = getattr(player, "__module__", ""), getattr(player, "__name__", type(player).__name__)
        own = f"{module}:{name}".removeprefix("__main__:")
        return next((known for known, maker in BUILT_IN.items() if maker is player), own)
    if ":" in player:
        return player.strip()
    name = usual_spelling(player)
    if name not in BUILT_IN:
        raise InputError(
            f"no player {quoted(player)}. Choose {listed(built_in_names(), 'or')}, or your own as module:Class"
        )
    return name


def find_player(player: Entrant) -> Maker:
    """What makes a player of this name, or the given class once it is checked."""
    name = player_name(player)
    found = (BUILT_IN.get(name) or _imported(name)) if isinstance(player, str) else player
    if inspect.isclass(found) and not issubclass(found, Player):
        raise PlayerError(f"player {name} must be a subclass of cluesat.Player")
    if inspect.isabstract(found):
        raise PlayerError(f"player {name} needs a method ask(self, seat)")
    return found


def _imported(name: str) -> Maker:
    module, _, attribute = name.rpartition(":")
    folder = str(Path.cwd())
    if module.endswith(".py"):
        folder, module = str(Path(module).resolve().parent), Path(module).stem
    invalidate_caches()
    # The folder stays on the path, since the module may import its neighbours later, and workers inherit it.
    sys.path[:0] = [folder] * (folder not in sys.path)
    try:
        found: Maker = getattr(import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise PlayerError(f"player {name} cannot be imported: {blame(error)}") from error
    if not callable(found):
        raise PlayerError(f"player {name} is not a class")
    return found
