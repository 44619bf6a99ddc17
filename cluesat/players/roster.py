"""From the way that a player is named to its spec: a built-in name, `module:Class`, `file.py`, or the class itself."""

import inspect
import os
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from cluesat.deduction.own_rules import Rule
from cluesat.deduction.rule_sets import RuleSet
from cluesat.errors import InputError, PlayerError, blamed, located
from cluesat.model.arguments import described, file_path, in_order, text
from cluesat.model.words import listed, quoted, usual_spelling, visible
from cluesat.modules import load_module
from cluesat.notation.specs import is_source, read_spec, spec_list
from cluesat.players.built_in import BUILT_IN, NAME_OF_SOURCE
from cluesat.players.built_in_spec import BuiltInSpec
from cluesat.players.identity import is_reachable
from cluesat.players.own_spec import OwnSpec
from cluesat.players.player import Maker, Player
from cluesat.players.spec import PlayerSpec

Entrant = str | os.PathLike[str] | RuleSet | Maker


def listed_players(players: Any, name: str) -> list[Entrant]:
    """One player, several, or their names with commas between."""
    if isinstance(players, str):
        return [*spec_list(players, name)]
    several = isinstance(players, Iterable) and not callable(players)
    return [one_player(player) for player in (in_order(players, name) if several else [players])]


def one_player(player: Any) -> Entrant:
    if isinstance(player, os.PathLike):
        return file_path(player, "a player")
    if isinstance(player, str):
        return text(player, "a player")
    if isinstance(player, RuleSet):
        return player
    if isinstance(player, Rule):
        raise InputError(f'{player.label} is a rule, and not a player. Give RuleSet("counting", add=[that rule])')
    if not callable(player):
        raise InputError(f"{described(player)} is not a player. Give a name, or the class itself")
    maker: Maker = player
    return maker


def find_player(player: Entrant) -> PlayerSpec:
    """A user's file is imported here, and every name and value is checked."""
    if isinstance(player, RuleSet):
        return BuiltInSpec(*read_spec(str(player)), at_hand=player.own)
    if callable(player):
        return _spec_of_maker(player)
    name, parameters = read_spec(os.fspath(player))
    if not is_source(name):
        name = built_in_name(name)
        with located(quoted(player)):
            return BuiltInSpec(name, parameters)
    maker = _checked(name, _imported(name))
    with located(f"player {visible(name)}"):
        return OwnSpec(name, maker, parameters)


def built_in_name(typed: str) -> str:
    name = usual_spelling(typed)
    if name in BUILT_IN:
        return name
    near = get_close_matches(name, BUILT_IN)
    hint = f"Did you mean {listed(near, 'or')}? " if near else ""
    raise InputError(f"no player {quoted(typed)}. {hint}Choose {listed(BUILT_IN, 'or')}, or your own as module:Class")


def _spec_of_maker(maker: Maker) -> PlayerSpec:
    module = getattr(maker, "__module__", "")
    own_name = getattr(maker, "__name__", type(maker).__name__)
    source = f"{module}:{own_name}"
    if source in NAME_OF_SOURCE and is_reachable(maker):
        return BuiltInSpec(NAME_OF_SOURCE[source], {})
    name = source.removeprefix("__main__:")
    return OwnSpec(name, _checked(name, maker), {})


def _checked(name: str, maker: Maker) -> Maker:
    if inspect.isclass(maker) and not issubclass(maker, Player):
        raise PlayerError(f"player {name} must be a subclass of cluesat.Player")
    if inspect.isabstract(maker):
        raise PlayerError(f"player {name} needs a method ask(self, seat)")
    return maker


def _imported(name: str) -> Maker:
    if name.endswith(".py"):
        return _only_player(name)
    where, _, attribute = name.rpartition(":")
    with blamed(f"player {name} cannot be imported"):
        maker: Maker | None = getattr(load_module(where), attribute, None)
    if maker is None:
        raise PlayerError(f"player {name} cannot be imported: {where} has no attribute {attribute!r}")
    if not callable(maker):
        raise PlayerError(f"player {name} is not a class")
    return maker


def _only_player(file: str) -> Maker:
    with blamed(f"player {file} cannot be imported"):
        module = load_module(file)
    classes = [one for one in vars(module).values() if isinstance(one, type) and one.__module__ == module.__name__]
    players = {one.__name__: one for one in classes if issubclass(one, Player)}
    if not players:
        raise PlayerError(f"{file} defines no subclass of cluesat.Player")
    if len(players) > 1:
        raise PlayerError(f"{file} defines {listed(players)}. Name one, as in {file}:{next(iter(players))}")
    return next(iter(players.values()))
