"""A spec, such as `smart(samples=30)` or `bots.py:Gambler`, names a player and its parameters.

`find_player` checks a spec, a class or a rule set, and returns a `PlayerSpec`, which has the player's label and a
callable that makes the player. `catalogue` lists all that a spec can name, for `cluesat players`.
"""

import inspect
import os
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from inspect import Parameter
from pkgutil import resolve_name
from typing import Any

from cluesat.deduction.cnf import ENCODINGS
from cluesat.deduction.levels import SEEN, Level
from cluesat.deduction.rule_sets import RULE_PARAMETERS, RuleSet, rule_set, with_parameters
from cluesat.deduction.solver import USUAL_SAT, WITH_NATIVE, installed_solvers
from cluesat.deduction.user_rules import BUILT_IN_RULES, NO_RULES, Rule
from cluesat.errors import InputError, PlayerError, blamed, located
from cluesat.extras import need
from cluesat.model.arguments import described, file_path, in_order, text
from cluesat.model.words import key, listed, quoted, usual_spelling, visible
from cluesat.modules import load_module
from cluesat.notation.names import Lexicon
from cluesat.notation.specs import (
    Cell,
    Spec,
    as_cell,
    by_usual_name,
    is_source,
    read_literal,
    read_spec,
    spec_list,
    write_literal,
)
from cluesat.players.base import Maker, Player
from cluesat.players.builtin import BUILT_IN, MANNERS, NAME_OF_SOURCE, SAMPLES, WEIGHT
from cluesat.players.identity import is_reachable
from cluesat.players.program import Program


class PlayerSpec(ABC):
    """A player with its parameters, which have been checked."""

    name: str
    parameters: Mapping[str, str]
    """The parameters that were given, in the usual order and spelling."""

    @property
    def label(self) -> str:
        return str(Spec(self.name, self.parameters))

    @property
    @abstractmethod
    def maker(self) -> Maker:
        """Return the callable that makes this player for each seat of each game."""

    @property
    @abstractmethod
    def known_parameters(self) -> Sequence[str]:
        """Return the names of the parameters that this player accepts."""

    def takes(self, parameter: str) -> bool:
        return parameter in self.known_parameters

    @abstractmethod
    def value_of(self, parameter: str) -> Cell:
        """Return a parameter's given or default value for a table, or None if the player has no such parameter."""

    @abstractmethod
    def changed(self, parameters: Mapping[str, str]) -> "PlayerSpec":
        """Return the same player, with these parameters in place of any of the same names."""


# Specs of built-in players, such as `clauses(without=full-hand)`


class BuiltInSpec(PlayerSpec):
    """A built-in player with its parameters.

    A value that was given stays in the label even if it is the default, so that the rows of a sweep read alike.
    """

    def __init__(self, name: str, parameters: Mapping[str, str], own_rules: Sequence[Rule] = ()) -> None:
        """Check the parameters. Besides the built-in rules, they may name those in `own_rules`."""
        self.name = name
        self._player = player = BUILT_IN[name]
        _check_owners(name, parameters)
        given = by_usual_name(parameters, player.parameters)
        self._numbers = {number: number.read(given[number.name]) for number in player.numbers if number.name in given}
        changes = {parameter: given[parameter] for parameter in RULE_PARAMETERS if parameter in given}
        self._rules = with_parameters(given.get("level", player.level), changes, own_rules)

        self._base, changes_made = read_spec(str(self._rules))
        self.parameters = {
            **{number.name: str(value).removesuffix(".0") for number, value in self._numbers.items()},
            **({"level": self._base} if "level" in given else {}),
            **changes_made,
        }

    @property
    def maker(self) -> Maker:
        """Return the callable that makes the player. If every parameter has its default, that is the plain class."""
        if self.name == "smart":
            need("smart", "The player smart counts with OR-Tools, and")
        class_: Maker = resolve_name(self._player.source)
        keywords = {number.name: value for number, value in self._numbers.items() if value != number.default}
        usual = rule_set(self._player.level)
        if (self._rules, self._rules.sat) != (usual, usual.sat):
            keywords["level"] = self._rules
        return partial(class_, **keywords) if keywords else class_

    @property
    def rules(self) -> RuleSet:
        return self._rules

    @property
    def can_be_typed(self) -> bool:
        """Tell whether a command line can name it, which it cannot if a user's rule was given as an object."""
        return all(is_source(str(rule)) for rule in self._rules.own)

    @property
    def known_parameters(self) -> Sequence[str]:
        searches = self._rules.level is Level.PERFECT
        return [name for name in self._player.parameters if searches or name not in self._rules.sat._fields]

    def value_of(self, parameter: str) -> Cell:
        if not self.takes(parameter):
            return None
        numbers = {number.name: self._numbers.get(number, number.default) for number in self._player.numbers}
        values: dict[str, Cell] = {**self.parameters, **numbers, "level": self._base, **self._rules.sat._asdict()}
        return values.get(parameter, NO_RULES)

    def changed(self, parameters: Mapping[str, str]) -> "BuiltInSpec":
        return BuiltInSpec(self.name, {**self.parameters, **parameters}, self._rules.own)

    @property
    def rules_to_lose(self) -> list[str]:
        """The rules that an ablation can take out of this player."""
        return [rule for rule in self._rules.labels if rule != SEEN.label and self.takes("without")]

    def without(self, rule: str) -> "BuiltInSpec":
        """Return the same player without one rule."""
        others = {name: value for name, value in self.parameters.items() if name not in RULE_PARAMETERS}
        fewer = read_spec(str(RuleSet(self._rules, without=[rule])))
        return BuiltInSpec(self.name, {**others, **fewer.parameters}, self._rules.own)


def _check_owners(name: str, parameters: Mapping[str, str]) -> None:
    """Refuse a parameter that belongs to other players by saying so, instead of calling it a misspelling."""
    for parameter in map(key, parameters):
        owners = [other for other, player in BUILT_IN.items() if parameter in player.parameters]
        if owners and name not in owners:
            own = listed(BUILT_IN[name].parameters)
            raise InputError(f"{parameter} is a parameter of {listed(owners)}. Those of {name} are {own}")


# Specs of programs, such as `program(command="node bot.js")`


PROGRAM = "program"


class ProgramSpec(PlayerSpec):
    """A command that plays, and the level of the notebook that is kept for it."""

    name = PROGRAM
    known_parameters = ("command", "level")

    def __init__(self, parameters: Mapping[str, str]) -> None:
        names = Lexicon("parameter", self.known_parameters)
        given = {names.find(name): value for name, value in parameters.items()}
        if "command" not in given:
            raise InputError('a program needs its command, as in program(command="node bot.js")')
        typed = given["command"]
        self._command = text(read_literal(typed), "command") if typed[0] in "'\"" else typed
        try:
            self._words = tuple(shlex.split(self._command, posix=os.name == "posix"))
        except ValueError as error:
            raise InputError(f"the command cannot be split into words: {str(error).lower()}") from None
        if not self._words:
            raise InputError("the command is empty")
        self._rules = rule_set(given.get("level", "perfect").strip("'\""))
        self.parameters = {"command": repr(self._command)} | ({"level": str(self._rules)} if "level" in given else {})

    @property
    def maker(self) -> Maker:
        return partial(Program, self._words, level=self._rules)

    def value_of(self, parameter: str) -> Cell:
        return {"command": self._command, "level": str(self._rules)}.get(parameter)

    def changed(self, parameters: Mapping[str, str]) -> "ProgramSpec":
        return ProgramSpec({**self.parameters, **parameters})


def is_a_program(spec: str) -> bool:
    return key(read_spec(spec).name) == PROGRAM


# Specs of users' players, such as `bots.py:Gambler(threshold=0.7)`


class WithKeywords(partial[Player]):
    """A maker of players with keyword arguments. Each player gets a copy, so that it cannot change later games."""

    def __call__(self) -> Player:
        return self.func(**deepcopy(self.keywords))


class OwnSpec(PlayerSpec):
    """A user's player with its parameters, which are passed to `plain` as keyword arguments."""

    def __init__(self, name: str, plain: Maker, parameters: Mapping[str, str]) -> None:
        self.name = name
        self._plain = plain
        self._values = {parameter: read_literal(parameters[parameter]) for parameter in sorted(parameters)}
        self.parameters = {parameter: write_literal(value) for parameter, value in self._values.items()}
        taken = _parameters_of(plain)
        by_name = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        self._defaults = {one.name: one.default for one in taken if one.kind in by_name}
        self._takes_any = any(one.kind is Parameter.VAR_KEYWORD for one in taken)
        for parameter in self._values:
            self._check(parameter)

    def _check(self, parameter: str) -> None:
        if self.takes(parameter):
            return
        if not self._defaults:
            raise InputError(f"it takes no parameters. Give its class an __init__(self, {parameter}=...)")
        raise Lexicon("parameter", self.known_parameters).refusal(parameter)

    @property
    def maker(self) -> Maker:
        return WithKeywords(self._plain, **self._values) if self._values else self._plain

    @property
    def known_parameters(self) -> Sequence[str]:
        return list(self._defaults)

    def takes(self, parameter: str) -> bool:
        return self._takes_any or super().takes(parameter)

    def value_of(self, parameter: str) -> Cell:
        with suppress(InputError):  # A default need not be a literal, and there may be none.
            return as_cell({**self._defaults, **self._values}.get(parameter))
        return None

    def changed(self, parameters: Mapping[str, str]) -> "OwnSpec":
        return OwnSpec(self.name, self._plain, {**self.parameters, **parameters})


def _parameters_of(maker: Maker) -> list[Parameter]:
    try:
        return list(inspect.signature(maker).parameters.values())
    except (TypeError, ValueError):  # Not every callable says what it takes.
        return []


# Finding a player by a built-in name, `module:Class`, `file.py` or its class


Entrant = str | os.PathLike[str] | RuleSet | Maker


def listed_players(players: Any, name: str) -> list[Entrant]:
    """Return the players that were given alone, as a list, or as names with commas between them."""
    if isinstance(players, str):
        return [*spec_list(players, name)]
    several = isinstance(players, Iterable) and not callable(players)
    return [one_player(player) for player in (in_order(players, name) if several else [players])]


def one_player(player: Any) -> Entrant:
    """Check that an argument could be one player, and return it."""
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
    """Return the spec of a player. A user's file is imported here, and every name and value is checked."""
    if isinstance(player, RuleSet):
        return BuiltInSpec(*read_spec(str(player)), own_rules=player.own)
    if callable(player):
        return _spec_of_maker(player)
    name, parameters = read_spec(os.fspath(player))
    if key(name) == PROGRAM:
        with located(quoted(player)):
            return ProgramSpec(parameters)
    if not is_source(name):
        name = built_in_name(name)
        with located(quoted(player)):
            return BuiltInSpec(name, parameters)
    maker = _checked(name, _imported(name))
    with located(f"player {visible(name)}"):
        return OwnSpec(name, maker, parameters)


def built_in_name(typed: str) -> str:
    """Return the usual spelling of a built-in player's name, or raise `InputError` with a hint."""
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
    """Import a file, and return the one subclass of `Player` that it defines."""
    with blamed(f"player {file} cannot be imported"):
        module = load_module(file)
    classes = [one for one in vars(module).values() if isinstance(one, type) and one.__module__ == module.__name__]
    players = {one.__name__: one for one in classes if issubclass(one, Player)}
    if not players:
        raise PlayerError(f"{file} defines no subclass of cluesat.Player")
    if len(players) > 1:
        raise PlayerError(f"{file} defines {listed(players)}. Name one, as in {file}:{next(iter(players))}")
    return next(iter(players.values()))


# The catalogue


@dataclass(frozen=True)
class PlayerEntry:
    name: str
    summary: str
    parameters: dict[str, Cell]
    """The default of each parameter that it takes."""


@dataclass(frozen=True)
class ParameterEntry:
    name: str
    default: Cell
    meaning: str


@dataclass(frozen=True)
class RuleEntry:
    name: str
    level: Level
    summary: str


@dataclass(frozen=True)
class SpecCatalogue:
    players: list[PlayerEntry]
    parameters: list[ParameterEntry]
    rules: list[RuleEntry]
    solvers: tuple[str, ...]
    encodings: tuple[str, ...]


def catalogue() -> SpecCatalogue:
    """List the built-in players, parameters, rules, solvers and encodings."""
    rules = [RuleEntry(rule.label, rule.level, rule.summary) for rule in BUILT_IN_RULES]
    return SpecCatalogue([_player(name) for name in BUILT_IN], _parameters(), rules, installed_solvers(), ENCODINGS)


def _player(name: str) -> PlayerEntry:
    spec = BuiltInSpec(name, {})
    defaults = {parameter: spec.value_of(parameter) for parameter in spec.known_parameters}
    return PlayerEntry(name, BUILT_IN[name].summary, defaults)


def _parameters() -> list[ParameterEntry]:
    encodings = f"{listed(ENCODINGS, 'or')}. Only {listed(WITH_NATIVE)} have native; the others start from seqcounter"
    numbers = SAMPLES, WEIGHT, *MANNERS
    return [
        *(ParameterEntry(one.name, one.default, f"{one.meaning}, {one.bounds}") for one in numbers),
        ParameterEntry("level", str(Level.PERFECT), "The notebook that it asks from. A person's is clauses"),
        ParameterEntry("with", NO_RULES, "Rules to put in, joined by +"),
        ParameterEntry("without", NO_RULES, "Rules to take out, joined by +"),
        ParameterEntry("solver", USUAL_SAT.solver, f"For the rule search: {listed(installed_solvers(), 'or')}"),
        ParameterEntry("encoding", USUAL_SAT.encoding, f"How the solver counts cards: {encodings}"),
    ]
