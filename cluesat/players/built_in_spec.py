"""A built-in player with parameters: `clauses(without=full-hand)`, `smart(samples=30,level=clauses)`."""

from collections.abc import Mapping, Sequence
from functools import partial
from pkgutil import resolve_name

from cluesat.deduction.levels import SEEN, Level
from cluesat.deduction.own_rules import NO_RULES, Rule
from cluesat.deduction.rule_sets import RULE_PARAMETERS, RuleSet, rule_set, with_parameters
from cluesat.errors import InputError
from cluesat.extras import need
from cluesat.model.words import key, listed
from cluesat.notation.specs import Cell, by_usual_name, is_source, read_spec
from cluesat.players.built_in import BUILT_IN
from cluesat.players.player import Maker
from cluesat.players.spec import PlayerSpec


class BuiltInSpec(PlayerSpec):
    """A value that was given stays in the label even if it is the default, so that a sweep's rows read alike."""

    def __init__(self, name: str, parameters: Mapping[str, str], at_hand: Sequence[Rule] = ()) -> None:
        """The parameters may name the user's rules that are at hand."""
        self.name = name
        self._player = player = BUILT_IN[name]
        _check_owners(name, parameters)
        given = by_usual_name(parameters, player.parameters)
        self._numbers = {number: number.read(given[number.name]) for number in player.numbers if number.name in given}
        changes = {parameter: given[parameter] for parameter in RULE_PARAMETERS if parameter in given}
        self._rules = with_parameters(given.get("level", player.level), changes, at_hand)

        self._base, changes_made = read_spec(str(self._rules))
        self.parameters = {
            **{number.name: str(value).removesuffix(".0") for number, value in self._numbers.items()},
            **({"level": self._base} if "level" in given else {}),
            **changes_made,
        }

    @property
    def maker(self) -> Maker:
        """With no parameter but the defaults it is the plain class, and so the same player."""
        if self.name == "smart":
            need("smart", "The player smart counts with OR-Tools, and")
        class_: Maker = resolve_name(self._player.source)
        keywords = {number.name: value for number, value in self._numbers.items() if value != number.default}
        usual = rule_set(self._player.level)
        if (self._rules, self._rules.sat) != (usual, usual.sat):
            keywords["level"] = self._rules
        return partial(class_, **keywords) if keywords else class_

    @property
    def can_be_typed(self) -> bool:
        """False if it has a user's rule that was given as an object."""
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
        return [rule for rule in self._rules.labels if rule != SEEN.label and self.takes("without")]

    def without(self, rule: str) -> "BuiltInSpec":
        others = {name: value for name, value in self.parameters.items() if name not in RULE_PARAMETERS}
        fewer = read_spec(str(RuleSet(self._rules, without=[rule])))
        return BuiltInSpec(self.name, {**others, **fewer.parameters}, self._rules.own)


def _check_owners(name: str, parameters: Mapping[str, str]) -> None:
    """A parameter of other players is better told as that than as a misspelling."""
    for parameter in map(key, parameters):
        owners = [other for other, player in BUILT_IN.items() if parameter in player.parameters]
        if owners and name not in owners:
            own = listed(BUILT_IN[name].parameters)
            raise InputError(f"{parameter} is a parameter of {listed(owners)}. Those of {name} are {own}")
