"""Running a user's rule while the engine is still at work.

The rule gets a notebook that it can only read. What it yields is checked, and then becomes the engine's next steps.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple, NoReturn, cast

from cluesat.deduction.engine import Engine, Mark, MarkBook, Reader
from cluesat.deduction.facts import event_facts
from cluesat.deduction.grid import Derivation, Grid, RuleFunction
from cluesat.deduction.levels import RuleInfo
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import own_reason
from cluesat.deduction.user_rules import Rule
from cluesat.errors import InputError, RuleError, blamed
from cluesat.model.arguments import Whole, described
from cluesat.model.events import Event, Game, Has, Lacks
from cluesat.notation.checks import check_event
from cluesat.notation.names import names_of

MOST_YIELDS = 200_000
"""The most marks that a rule may yield in one call. A grid has at most 1,344 cells."""


class RuleNotebook(Notebook):
    """A read-only notebook that follows an engine.

    Its copies have only the built-in rules, so a rule that tries things on a copy cannot call itself.
    """

    def __init__(self, start: Game, events: list[Event], engine: Engine) -> None:
        self._open(replace(start, events=()), engine.rules)
        self._all_events = events
        self._engine = engine
        self._book = MarkBook()

    def _marked(self) -> dict[tuple[str, str], Mark]:
        return self._book.up_to_date(self._engine)

    def _append(self, event: object) -> NoReturn:
        raise InputError("a rule cannot change its notebook. Yield Has and Lacks, or work on nb.copy()")

    _make = _append  # type: ignore[assignment]

    def at(self, turn: Whole) -> Notebook:
        events = self.events[: self._number(turn, 0, self.turn)]
        return Notebook(replace(self._start, events=events), self._rules.built_in)

    @classmethod
    def _type_of_copies(cls) -> type[Notebook]:
        return Notebook

    def inferences(self, rule: Rule, reason: RuleInfo, grid: Grid) -> Iterator[Derivation]:
        """Run a user's rule, and yield those of its marks that the grid does not have yet."""
        self._events += self._all_events[len(self._events) : len(self._engine.facts) - 1]
        for _, holds, lacks in marks_yielded(rule, self):
            if holds & ~grid.yes or lacks & ~grid.no:
                yield Derivation(reason, holds, lacks)


class Yielded(NamedTuple):
    claim: Has | Lacks
    holds: int
    lacks: int


def marks_yielded(rule: Rule, notebook: Notebook) -> list[Yielded]:
    """Run a user's rule and return its marks. Whatever goes wrong raises a RuleError that names the rule."""
    blame = f"the rule {rule.label}, at {f'event {notebook.turn}' if notebook.turn else 'the set-up'},"
    with blamed(f"{blame} failed", kind=RuleError):
        given = rule(notebook)
        is_a_list = hasattr(given, "__iter__") and not isinstance(given, str)
        claims = list(islice(given, MOST_YIELDS + 1)) if is_a_list else None
    if claims is None:
        raise RuleError(f"{blame} gave {described(given)}. It must yield its marks, or return a list of them")
    if len(claims) > MOST_YIELDS:
        raise RuleError(f"{blame} never settles: it had not stopped after yielding {MOST_YIELDS:,} marks")
    layout = notebook.view.layout
    names = names_of(layout.table)
    found = []
    for claim in claims:
        if not isinstance(claim, Has | Lacks):
            raise RuleError(f"{blame} yielded {described(claim)}, and not a Has or a Lacks")
        try:
            checked = cast(Has | Lacks, check_event(claim, names))
        except InputError as error:
            raise RuleError(f"{blame} yielded a mark that cannot be made: {error}") from None
        facts = event_facts(checked, 0, layout)
        found.append(Yielded(checked, facts.holds, facts.lacks))
    return found


def reader_of(start: Game, events: list[Event]) -> Reader:
    """Return the reader for a game. Each event must be in the list `events` by the time that the engine takes it."""

    def functions(engine: Engine) -> list[RuleFunction]:
        notebook = RuleNotebook(start, events, engine)
        return [partial(notebook.inferences, rule, own_reason(rule.label, engine.rules)) for rule in engine.rules.own]

    return functions
