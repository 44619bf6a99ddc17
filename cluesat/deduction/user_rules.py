"""A rule that a user has written: a function that reads a notebook and yields marks.

`rule` wraps such a function, and `imported_rule` finds one that a spec names. `rule_notebook.py` runs it.
"""

import inspect
import pickle
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cluesat.deduction.levels import SEARCH, SEEN
from cluesat.deduction.rules import RULES_OF_FUNCTION
from cluesat.errors import InputError, RuleError, blamed
from cluesat.model.arguments import described, function
from cluesat.model.events import Has, Lacks
from cluesat.model.words import listed, quoted, usual_spelling, visible

if TYPE_CHECKING:
    from cluesat.deduction.notebook import Notebook


OwnFunction = Callable[["Notebook"], Iterable[Has | Lacks]]

NO_RULES = "none"
BUILT_IN_RULES = tuple(
    sorted(
        (SEEN, *(rule for rules in RULES_OF_FUNCTION.values() for rule in rules), SEARCH), key=lambda rule: rule.level
    )
)
"""All the built-in rules, easiest first."""
BUILT_IN_BY_LABEL = {rule.label: rule for rule in BUILT_IN_RULES}

_LABEL = re.compile(r"\w[\w-]{0,39}")


@dataclass(frozen=True, eq=False)
class Rule:
    """A rule of your own, as `cluesat.rule` makes it. To call it is to call its function."""

    label: str
    function: OwnFunction
    _source: str = ""
    """Where a spec said to find it."""

    def __call__(self, notebook: "Notebook") -> Iterable[Has | Lacks]:
        return self.function(notebook)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rule) and self.label == other.label and _code(self) == _code(other)

    def __hash__(self) -> int:
        return hash(self.label)

    def __str__(self) -> str:
        """Return the rule as a spec names it."""
        return self._source or self.label

    def __repr__(self) -> str:
        return f"<Rule {self.label}>"

    def __reduce__(self) -> tuple[Callable[..., "Rule"], tuple[str, bytes, str]]:
        """Pickle the function by value. Plain pickle would look for it under its name, and find the rule there."""
        import cloudpickle

        return _unpickled, (self.label, cloudpickle.dumps(self.function), self._source)


def _unpickled(label: str, pickled: bytes, source: str) -> Rule:
    return Rule(label, pickle.loads(pickled), source)


def _code(rule: Rule) -> object:
    return getattr(rule.function, "__code__", type(rule.function))


def rule(label: str) -> Callable[[OwnFunction], Rule]:
    """Return a decorator that makes a `Rule` of a function which reads a `Notebook` and yields `Has` and `Lacks`.

    Args:
        label: The name that the rule's marks bear: up to 40 letters, digits and hyphens.

    Raises:
        InputError: The label is ill-formed or built in, or the function does not take a notebook.

    >>> @cluesat.rule("one-card-left")
    ... def one_card_left(notebook):
    ...     for clue in notebook.clues:
    ...         if len(clue.cards) == 1:
    ...             yield cluesat.Has(clue.place, clue.cards[0])
    >>> "one-card-left" in cluesat.RuleSet("counting", add=one_card_left).labels
    True
    """
    if not isinstance(label, str) or not _LABEL.fullmatch(label):
        form = 'up to 40 letters, digits and hyphens, as in @cluesat.rule("my-rule")'
        raise InputError(f"a rule's label is {form}, not {described(label)}")
    if usual_spelling(label) in (NO_RULES, *BUILT_IN_BY_LABEL):
        raise InputError(f"the label {quoted(label)} is built in. Choose another, such as my-{label}")

    def decorate(reads: OwnFunction) -> Rule:
        if inspect.iscoroutinefunction(reads) or inspect.isasyncgenfunction(reads):
            raise InputError(f"the rule {label} is async, and a rule is a plain function")
        return Rule(str(label), function(reads, f"the rule {label}", ["a notebook"]))

    return decorate


def imported_rule(source: str) -> Rule:
    """Import a rule from `rules.py:name`, `module:name`, or a file with one rule. The name may be its label."""
    from cluesat.modules import load_module

    source = source.strip()
    where, _, name = (source, "", "") if source.endswith(".py") else source.rpartition(":")
    with blamed(f"the rule {visible(source)} cannot be imported", kind=RuleError):
        values = vars(load_module(where))
    rules = {attribute: value for attribute, value in values.items() if isinstance(value, Rule)}
    fitting = {rule for attribute, rule in rules.items() if name in ("", attribute, rule.label)}
    if len(fitting) == 1:
        return replace(fitting.pop(), _source=source)
    if callable(values.get(name)):
        raise RuleError(visible(f'{source} is not a rule. Put @cluesat.rule("a-label") above it'))
    if not rules:
        raise RuleError(visible(f"{where} defines no rule. Put @cluesat.rule above a function"))
    choice = f"Its rules are {listed(rules)}, as in {where}:{next(iter(rules))}"
    raise RuleError(visible(f"{where} has no rule {quoted(name)}. {choice}" if name else f"name one rule. {choice}"))
