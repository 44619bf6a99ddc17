"""A level as a value: the set of rules that a notebook is given."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from cluesat.deduction.grid import Grid, Inference, RuleFunction
from cluesat.deduction.levels import SEARCH, SEEN, Level, Rule, find_level
from cluesat.deduction.rules import YIELDS
from cluesat.errors import InputError
from cluesat.model.arguments import any_order, name_list
from cluesat.model.words import listed
from cluesat.notation.names import Lexicon

ALL_RULES = (SEEN, *chain.from_iterable(YIELDS.values()), SEARCH)
"""Easiest first."""

_BY_LABEL = {rule.label: rule for rule in ALL_RULES}
_LABELS = Lexicon("rule", list(_BY_LABEL))


def find_rule(label: object) -> Rule:
    return _BY_LABEL[_LABELS.find(label, starts=False)]


class RuleSet:
    """The rules of a level, with some added or taken out by name. Two sets with the same rules are equal."""

    __slots__ = ("_base", "_functions", "_rules")

    def __init__(self, level: str = "perfect", add: Iterable[str] = (), without: Iterable[str] = ()) -> None:
        self._base = find_level(level)
        added = {find_rule(label) for label in name_list(add, "add", any_order)}
        removed = {find_rule(label) for label in name_list(without, "without", any_order)}
        if both := _labels(added & removed):
            raise InputError(f"{listed(both)} cannot be both added and taken out")
        chosen = (_rules_of(self._base) | added) - removed
        _check_workable(chosen)
        self._rules = tuple(rule for rule in ALL_RULES if rule in chosen)
        self._functions = tuple(_functions_for(chosen))

    @property
    def labels(self) -> tuple[str, ...]:
        """The name of each rule, easiest first."""
        return tuple(rule.label for rule in self._rules)

    @property
    def level(self) -> Level:
        """The level of the hardest rule."""
        return self._rules[-1].level

    @property
    def functions(self) -> tuple[RuleFunction, ...]:
        """What settles a grid by these rules. `search` is not among them, as each notebook needs its own solver."""
        return self._functions

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and self._rules == other._rules

    def __hash__(self) -> int:
        return hash(self._rules)

    def __str__(self) -> str:
        """`clauses`, or `counting(with=last-of-clue,without=full-hand+last-cards)`."""
        usual = _rules_of(self._base)
        changes = {"with": _labels(set(self._rules) - usual), "without": _labels(usual - set(self._rules))}
        told = ",".join(f"{word}={'+'.join(labels)}" for word, labels in changes.items() if labels)
        return f"{self._base}({told})" if told else str(self._base)

    def __repr__(self) -> str:
        return f"<RuleSet {self}>"


def _rules_of(level: Level) -> set[Rule]:
    return {rule for rule in ALL_RULES if rule.level <= level}


def _labels(rules: set[Rule]) -> list[str]:
    return [rule.label for rule in ALL_RULES if rule in rules]


def _check_workable(chosen: set[Rule]) -> None:
    if SEEN not in chosen:
        raise InputError("the rule seen cannot be taken out: every other mark rests on it")
    missing = _labels(_rules_of(Level.BASIC) - chosen)
    if SEARCH in chosen and missing:
        raise InputError(
            f"search only crosses cells out, and needs the rules of basic to go on. Keep {listed(missing)}"
        )


def _functions_for(chosen: set[Rule]) -> Iterator[RuleFunction]:
    for function, rules in YIELDS.items():
        wanted = chosen.intersection(rules)
        if len(wanted) == len(rules):
            yield function
        elif wanted:
            yield partial(_only, wanted, function)


def _only(wanted: set[Rule], function: RuleFunction, grid: Grid) -> Iterator[Inference]:
    return (inference for inference in function(grid) if inference.rule in wanted)


_PLAIN = {level: RuleSet(level) for level in Level}
CLAUSES = _PLAIN[Level.CLAUSES]
PERFECT = _PLAIN[Level.PERFECT]


def rule_set(level: str | RuleSet) -> RuleSet:
    """The rules that a `level` argument means."""
    return level if isinstance(level, RuleSet) else _PLAIN[find_level(level)]


def up_to(rules: RuleSet, level: Level) -> RuleSet:
    """Those of the rules that are no harder than a level."""
    return RuleSet(level, without=set(_BY_LABEL) - set(rules.labels))
