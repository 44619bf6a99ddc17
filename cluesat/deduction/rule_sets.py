"""A level as a value: the set of rules that a notebook is given.

A `RuleSet` starts from a level, and adds or removes rules by name. It is written as a spec, such as
`clauses(without=full-hand)`, and `rule_set` reads any `level` argument into one.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

from cluesat.deduction.grid import Derivation, Grid, RuleFunction
from cluesat.deduction.levels import OWN_REASON, SEARCH, SEEN, Level, RuleInfo, find_level
from cluesat.deduction.rules import CLUES_FILL_HAND, FULL_HAND, LAST_OF_CLUE, RULES_OF_FUNCTION, clues_fill_a_hand
from cluesat.deduction.solver import Sat, find_encoding, find_solver, sat_of
from cluesat.deduction.user_rules import BUILT_IN_BY_LABEL, BUILT_IN_RULES, NO_RULES, Rule, imported_rule
from cluesat.errors import InputError
from cluesat.model.arguments import any_order, described, name_list, text
from cluesat.model.words import key, listed, quoted, usual_spelling
from cluesat.notation.names import Lexicon
from cluesat.notation.specs import Spec, by_usual_name, is_source, read_spec

RULE_PARAMETERS = ("with", "without", "solver", "encoding")

Rules = str | Rule | Iterable[str | Rule]

_LABELS = Lexicon("rule", list(BUILT_IN_BY_LABEL), {label.replace("-", "_"): label for label in BUILT_IN_BY_LABEL})


def find_rule(label: object) -> RuleInfo:
    return BUILT_IN_BY_LABEL[_LABELS.find(label)]


class RuleSet:
    """The rules of a level, with some added or taken out by name. Two sets with the same rules are equal.

    Args:
        level: The name of a level, a spec, or another set, to start from.
        add: Rules to add: the labels of built-in ones, or your own from `cluesat.rule`.
        without: Rules to take out.
        solver: The PySAT solver that the rule `search` uses. It changes no mark.
        encoding: The cardinality encoding that `search` uses. It changes no mark.

    Raises:
        InputError: A name is unknown, or the choices cannot work together.

    >>> cluesat.RuleSet("clauses", without="full-hand")
    <RuleSet clauses(without=full-hand)>
    """

    __slots__ = ("_base", "_encoding", "_functions", "_labels", "_own", "_rules", "_sat", "_solver")

    def __init__(
        self,
        level: "str | RuleSet" = "perfect",
        add: Rules = (),
        without: Rules = (),
        *,
        solver: str | None = None,
        encoding: str | None = None,
    ) -> None:
        start = _start_of(level)
        self._base: Level = start if isinstance(start, Level) else start._base
        had = _rules_of(start) if isinstance(start, Level) else {*start._rules}
        own = () if isinstance(start, Level) else start._own
        added = [_rule_meant(rule, own) for rule in _listed(add, "add")]
        removed = [_rule_meant(rule, [*own, *added]) for rule in _listed(without, "without")]
        _check_changes(added, removed)
        chosen = {rule for rule in (*had, *added) if isinstance(rule, RuleInfo) and rule not in removed}
        self._own: tuple[Rule, ...] = _own_rules(rule for rule in (*own, *added) if rule not in removed)
        self._rules: tuple[RuleInfo, ...] = tuple(rule for rule in BUILT_IN_RULES if rule in chosen)
        easier = [rule.label for rule in self._rules if rule is not SEARCH]
        self._labels = (*easier, *(rule.label for rule in self._own), *([SEARCH.label] if SEARCH in chosen else []))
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
        """The name of each rule, in the order in which they run. A user's come just before `search`."""
        return self._labels

    @property
    def own(self) -> tuple[Rule, ...]:
        """The user's rules."""
        return self._own

    @property
    def built_in(self) -> "RuleSet":
        """The same set without the user's rules."""
        return RuleSet(self, without=self._own) if self._own else self

    @property
    def sat(self) -> Sat:
        """The `solver` and the `encoding` that `search` uses."""
        return self._sat

    @property
    def names_solver(self) -> bool:
        """Whether a solver or an encoding was given, even if it is the usual one."""
        return bool(self._solver or self._encoding)

    @property
    def level(self) -> Level:
        """The level of the hardest built-in rule."""
        return self._rules[-1].level

    @property
    def functions(self) -> tuple[RuleFunction, ...]:
        """The functions that settle a grid. `search` is not among them, as each notebook needs its own solver."""
        return self._functions

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and self._labels == other._labels and self._own == other._own

    def __hash__(self) -> int:
        return hash(self._labels)

    def __str__(self) -> str:
        """Return the usual spelling, such as `clauses` or `counting(with=last-of-clue,without=full-hand)`."""
        usual = _rules_of(self._base)
        added = "+".join([*_labels(set(self._rules) - usual), *map(str, self._own)])
        removed = "+".join(_labels(usual - set(self._rules)))
        values = zip(RULE_PARAMETERS, (added, removed, self._solver, self._encoding), strict=True)
        return str(Spec(str(self._base), {name: value for name, value in values if value}))

    def __repr__(self) -> str:
        return f"<RuleSet {self}>"


def _rules_of(level: Level) -> set[RuleInfo]:
    return {rule for rule in BUILT_IN_RULES if rule.level <= level}


def _labels(rules: set[RuleInfo]) -> list[str]:
    return [rule.label for rule in BUILT_IN_RULES if rule in rules]


def _start_of(level: object) -> "Level | RuleSet":
    if isinstance(level, RuleSet):
        return level
    if not isinstance(level, str):
        return find_level(level)
    name, parameters = read_spec(level)
    return with_parameters(find_level(name), parameters) if parameters else find_level(name)


def with_parameters(level: str | RuleSet, parameters: Mapping[str, str], at_hand: Sequence[Rule] = ()) -> RuleSet:
    """Return a level's rules as a spec's parameters change them. These may name the user's rules `at_hand`."""
    given = by_usual_name(parameters, RULE_PARAMETERS)
    by_name = {str(rule): rule for rule in at_hand}
    return RuleSet(
        level,
        add=[by_name.get(name, name) for name in _named_rules(given.get("with", NO_RULES))],
        without=_named_rules(given.get("without", NO_RULES)),
        solver=given.get("solver"),
        encoding=given.get("encoding"),
    )


def _named_rules(typed: str) -> list[str]:
    return [] if key(typed) == NO_RULES else typed.split("+")


def names_own_rule(spec: str) -> bool:
    """Return whether reading this spec, of a level or a built-in player, might run a user's code. This runs none."""
    return is_source(spec) or ".py" in spec


def built_in_part(spec: str) -> RuleSet:
    """Return the built-in rules of a stored spec, without importing the user's own."""
    name, parameters = read_spec(spec)
    given = by_usual_name(parameters, RULE_PARAMETERS)
    added = [label for label in _named_rules(given.get("with", NO_RULES)) if label in BUILT_IN_BY_LABEL]
    if names_own_rule(given.get("without", NO_RULES)):
        raise InputError(f"{quoted(spec)} is not in the usual spelling")
    return with_parameters(find_level(name), given | {"with": "+".join(added) or NO_RULES})


def _listed(rules: object, name: str) -> Sequence[object]:
    if isinstance(rules, str):
        return name_list(rules, name)
    return [rules] if callable(rules) else any_order(rules, name)


def _rule_meant(given: object, at_hand: Sequence[RuleInfo | Rule]) -> RuleInfo | Rule:
    if isinstance(given, Rule):
        return given
    if not isinstance(given, str):
        advice = 'Put @cluesat.rule("a-label") above it' if callable(given) else "Give a rule's name, or your own rule"
        raise InputError(f"{described(given)} is not a rule. {advice}")
    for rule in at_hand:
        if usual_spelling(rule.label) == usual_spelling(given):
            return rule
    return imported_rule(given) if is_source(given) else find_rule(given)


def _check_changes(added: list[RuleInfo | Rule], removed: list[RuleInfo | Rule]) -> None:
    if both := list(dict.fromkeys(rule.label for rule in added if rule in removed)):
        raise InputError(f"{listed(both)} cannot be both added and taken out")
    if SEEN in removed:
        raise InputError("the rule seen cannot be taken out: every other mark rests on it")


def _own_rules(rules: Iterable[RuleInfo | Rule]) -> tuple[Rule, ...]:
    found: dict[str, Rule] = {}
    for rule in rules:
        if isinstance(rule, Rule) and found.setdefault(usual_spelling(rule.label), rule).function is not rule.function:
            raise InputError(f"two different rules are called {quoted(rule.label)}. Give each a label of its own")
    return tuple(found.values())


def own_reason(label: str, rules: RuleSet) -> RuleInfo:
    """Describe a user's rule. Its marks count at the level of the hardest rule that runs before it."""
    level = max(rule.level for rule in BUILT_IN_RULES if rule.label in rules.labels and rule is not SEARCH)
    return RuleInfo(label, level, "A rule of the user's", OWN_REASON)


def _functions_for(chosen: set[RuleInfo]) -> Iterator[RuleFunction]:
    for function, rules in RULES_OF_FUNCTION.items():
        wanted = chosen.intersection(rules)
        if wanted and function is clues_fill_a_hand and LAST_OF_CLUE not in chosen:
            yield partial(clues_fill_a_hand, shortest=1)
        elif len(wanted) == len(rules):
            yield function
        elif wanted:
            yield partial(_only, wanted, function)


def _only(wanted: set[RuleInfo], function: RuleFunction, grid: Grid) -> Iterator[Derivation]:
    return (inference for inference in function(grid) if inference.rule in wanted)


_of_spec = lru_cache(maxsize=256)(RuleSet)
BASIC = RuleSet(Level.BASIC)
CLAUSES = RuleSet(Level.CLAUSES)
PERFECT = RuleSet(Level.PERFECT)


def rule_set(level: str | RuleSet) -> RuleSet:
    """Return the rules that a `level` argument means."""
    if isinstance(level, RuleSet):
        return level
    # A user's file is looked at each time, as it may have been edited.
    return _of_spec(level) if isinstance(level, str) and not names_own_rule(level) else RuleSet(level)


def has_basic(rules: RuleSet) -> bool:
    return rules.labels[: len(BASIC.labels)] == BASIC.labels


def ignores_order(rules: RuleSet) -> bool:
    """Return whether the marks are the same if several events are taken at once.

    `clues-fill-hand` needs a free slot, so without `full-hand` it matters when the last slot was filled. A user's rule
    may depend on the order in any way.
    """
    return not rules.own and (FULL_HAND.label in rules.labels or CLUES_FILL_HAND.label not in rules.labels)


def up_to(rules: RuleSet, level: Level) -> RuleSet:
    """Return those of the built-in rules that are no harder than a level."""
    return RuleSet(level, without=set(BUILT_IN_BY_LABEL) - set(rules.labels))
