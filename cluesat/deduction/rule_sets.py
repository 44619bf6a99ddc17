"""A level as a value: the set of rules that a notebook is given."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain

from cluesat.deduction.grid import Grid, Inference, RuleFunction
from cluesat.deduction.levels import SEARCH, SEEN, Level, Rule, find_level
from cluesat.deduction.rules import CLUES_FILL_HAND, FULL_HAND, LAST_OF_CLUE, YIELDS, clues_fill_a_hand
from cluesat.deduction.sat.choices import Sat, find_encoding, find_solver, sat_of
from cluesat.errors import InputError
from cluesat.model.arguments import any_order, name_list, text
from cluesat.model.words import key, listed
from cluesat.notation.names import Lexicon
from cluesat.notation.specs import Spec, by_usual_name, read_spec

ALL_RULES = (SEEN, *chain.from_iterable(YIELDS.values()), SEARCH)
"""Easiest first."""

RULE_PARAMETERS = ("with", "without", "solver", "encoding")
NO_RULES = "none"

_BY_LABEL = {rule.label: rule for rule in ALL_RULES}
_LABELS = Lexicon("rule", list(_BY_LABEL), {label.replace("-", "_"): label for label in _BY_LABEL})


def find_rule(label: object) -> Rule:
    return _BY_LABEL[_LABELS.find(label, starts=False)]


class RuleSet:
    """The rules of a level, with some added or taken out by name. Two sets with the same rules are equal.

    `level` may be a spec itself. `solver` and `encoding` are for `search`, and change no mark.
    """

    __slots__ = ("_base", "_encoding", "_functions", "_labels", "_rules", "_sat", "_solver")

    def __init__(
        self,
        level: "str | RuleSet" = "perfect",
        add: Iterable[str] = (),
        without: Iterable[str] = (),
        *,
        solver: str | None = None,
        encoding: str | None = None,
    ) -> None:
        start = _start_of(level)
        self._base: Level = start if isinstance(start, Level) else start._base
        chosen = _changed(_rules_of(start) if isinstance(start, Level) else set(start._rules), add, without)
        self._rules: tuple[Rule, ...] = tuple(rule for rule in ALL_RULES if rule in chosen)
        self._labels = tuple(rule.label for rule in self._rules)
        self._functions = tuple(_functions_for(chosen))
        self._solver: str | None = None if solver is None else find_solver(text(solver, "solver"))
        self._encoding: str | None = None if encoding is None else find_encoding(text(encoding, "encoding"))
        if SEARCH not in chosen and (self._solver or self._encoding):
            raise InputError("a solver and an encoding are for the rule search, which these rules lack")
        if SEARCH in chosen and isinstance(start, RuleSet):
            self._solver = self._solver or start._solver
            self._encoding = self._encoding or start._encoding
        self._sat = sat_of(self._solver, self._encoding)

    @property
    def labels(self) -> tuple[str, ...]:
        """The name of each rule, easiest first."""
        return self._labels

    @property
    def sat(self) -> Sat:
        """The `solver` and the `encoding` that `search` uses."""
        return self._sat

    @property
    def level(self) -> Level:
        """The level of the hardest rule."""
        return self._rules[-1].level

    @property
    def functions(self) -> tuple[RuleFunction, ...]:
        """What settles a grid by these rules. `search` is not among them, as each notebook needs its own solver."""
        return self._functions

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and self._labels == other._labels

    def __hash__(self) -> int:
        return hash(self._labels)

    def __str__(self) -> str:
        """The usual spelling: `clauses`, or `counting(with=last-of-clue,without=full-hand+last-cards)`."""
        usual = _rules_of(self._base)
        added = "+".join(_labels(set(self._rules) - usual))
        removed = "+".join(_labels(usual - set(self._rules)))
        values = zip(RULE_PARAMETERS, (added, removed, self._solver, self._encoding), strict=True)
        return str(Spec(str(self._base), {name: value for name, value in values if value}))

    def __repr__(self) -> str:
        return f"<RuleSet {self}>"


def _rules_of(level: Level) -> set[Rule]:
    return {rule for rule in ALL_RULES if rule.level <= level}


def _labels(rules: set[Rule]) -> list[str]:
    return [rule.label for rule in ALL_RULES if rule in rules]


def _start_of(level: object) -> "Level | RuleSet":
    if isinstance(level, RuleSet):
        return level
    if not isinstance(level, str):
        return find_level(level)
    name, parameters = read_spec(level)
    return with_parameters(find_level(name), parameters) if parameters else find_level(name)


def with_parameters(level: str | RuleSet, parameters: Mapping[str, str]) -> RuleSet:
    """A level's rules as the parameters of a spec change them."""
    given = by_usual_name(parameters, RULE_PARAMETERS)
    return RuleSet(
        level,
        add=_named_rules(given.get("with", NO_RULES)),
        without=_named_rules(given.get("without", NO_RULES)),
        solver=given.get("solver"),
        encoding=given.get("encoding"),
    )


def _named_rules(typed: str) -> list[str]:
    return [] if key(typed) == NO_RULES else typed.split("+")


def _changed(rules: set[Rule], add: Iterable[str], without: Iterable[str]) -> set[Rule]:
    added = {find_rule(label) for label in name_list(add, "add", any_order)}
    removed = {find_rule(label) for label in name_list(without, "without", any_order)}
    if both := _labels(added & removed):
        raise InputError(f"{listed(both)} cannot be both added and taken out")
    if SEEN in removed:
        raise InputError("the rule seen cannot be taken out: every other mark rests on it")
    return (rules | added) - removed


def _functions_for(chosen: set[Rule]) -> Iterator[RuleFunction]:
    for function, rules in YIELDS.items():
        wanted = chosen.intersection(rules)
        if wanted and function is clues_fill_a_hand and LAST_OF_CLUE not in chosen:
            yield partial(clues_fill_a_hand, shortest=1)
        elif len(wanted) == len(rules):
            yield function
        elif wanted:
            yield partial(_only, wanted, function)


def _only(wanted: set[Rule], function: RuleFunction, grid: Grid) -> Iterator[Inference]:
    return (inference for inference in function(grid) if inference.rule in wanted)


_of_spec = lru_cache(maxsize=256)(RuleSet)
BASIC = RuleSet(Level.BASIC)
CLAUSES = RuleSet(Level.CLAUSES)
PERFECT = RuleSet(Level.PERFECT)


def rule_set(level: str | RuleSet) -> RuleSet:
    """The rules that a `level` argument means."""
    if isinstance(level, RuleSet):
        return level
    return _of_spec(level) if isinstance(level, str) else RuleSet(level)


def has_basic(rules: RuleSet) -> bool:
    return rules.labels[: len(BASIC.labels)] == BASIC.labels


def ignores_order(rules: RuleSet) -> bool:
    """Whether the marks are the same if several events are taken at once.

    `clues-fill-hand` needs a free slot, so without `full-hand` it matters when the last slot was filled.
    """
    return FULL_HAND.label in rules.labels or CLUES_FILL_HAND.label not in rules.labels


def up_to(rules: RuleSet, level: Level) -> RuleSet:
    """Those of the rules that are no harder than a level."""
    return RuleSet(level, without=set(_BY_LABEL) - set(rules.labels))
