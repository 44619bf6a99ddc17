"""Look for puzzles: take a seat's record of a game, and leave out events for as long as it can still be solved."""

from dataclasses import replace
from itertools import count as count_from
from random import Random

from cluesat.apps.puzzles.puzzle import Puzzles, worked
from cluesat.deduction.effort import allowance
from cluesat.deduction.explain.cores import fitting_deal
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.grid import settled
from cluesat.deduction.layout import layout_of
from cluesat.deduction.levels import SEARCH, SEEN, Level
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.own_rules import Rule
from cluesat.deduction.rule_sets import PERFECT, RuleSet, find_rule, has_basic, ignores_order, rule_set, up_to
from cluesat.deduction.rules import ONE_ANSWER, WRONG_ACCUSATION
from cluesat.errors import ClueError, InputError
from cluesat.experiments.varied_games import Rash, history_of, named_table
from cluesat.game.chance import Luck
from cluesat.model.arguments import Whole, text, whole
from cluesat.model.budget import OverBudget
from cluesat.model.deck import Deck, Trio
from cluesat.model.events import Accusation
from cluesat.model.game import Game
from cluesat.model.table import ENVELOPE, Table
from cluesat.model.words import counted, usual_spelling, visible
from cluesat.notation.specs import is_source
from cluesat.players.standard import Basic

MAX_PUZZLES = 100
MOST_WORK = 15_000_000
"""For one puzzle, in steps of about a microsecond."""
STEPS_A_GAME = 1000
STEPS_A_TURN = 100
STEPS_A_TRY = 50
STEPS_A_CELL_AN_EVENT = 0.12
NOTEBOOK_COST = 10
"""How much dearer a try is if the events must be taken one at a time."""


def puzzles(
    level: str | RuleSet | None = None,
    count: Whole = 3,
    seed: Whole = 1,
    *,
    rule: str | Rule | None = None,
    players: Whole = 4,
    edition: str | Deck = "classic",
) -> Puzzles:
    """Puzzles that this level solves, and the level below does not; nor, with `rule`, this level without that rule.

    The level is that of the rule unless it is given, or else `clauses`.
    """
    rules, label = _grade(level, rule)
    wanted = whole(count, "count", 1, MAX_PUZZLES)
    finder = _Finder(named_table(players, edition), rules, label, whole(seed, "seed"))
    found = Puzzles()
    for number in range(1, wanted + 1):
        game = finder.next_game()
        if game is None:
            needs = f"level {rules}" + (f" and the rule {label}" if label else "")
            sooner = f" after the first {len(found)}" if found else ""
            advice = "Try more players, another level or another seed"
            tried = f"{counted(finder.tried, 'record')} of games"
            raise ClueError(visible(f"no puzzle that needs {needs} was found{sooner} in {tried}. {advice}"))
        found.append(worked(Notebook(replace(game, title=f"Puzzle {number}"), rules), label))
    return found


def _grade(level: str | RuleSet | None, rule: str | Rule | None) -> tuple[RuleSet, str | None]:
    """The rules that solve a puzzle, and the label of any that it must need."""
    if rule is None:
        return rule_set(Level.CLAUSES if level is None else level), None
    if isinstance(rule, Rule) or is_source(text(rule, "rule")):
        (own,) = RuleSet(Level.BASIC, add=[rule]).own
        return RuleSet(rule_set(Level.COUNTING if level is None else level), add=[own]), own.label
    rules = None if level is None else rule_set(level)
    if rules and usual_spelling(rule) in {usual_spelling(own.label) for own in rules.own}:
        return rules, rule
    needed = find_rule(rule)
    # A category's other crosses lead to another answer only by way of a hand's size.
    rules = rules or rule_set(Level.COUNTING if needed is ONE_ANSWER else needed.level)
    if needed is SEEN:
        raise InputError("every puzzle needs the rule seen. Name another")
    if needed.label not in rules.labels:
        raise InputError(visible(f"level {rules} lacks the rule {needed.label}. Choose level {needed.level}"))
    return rules, needed.label


def _weaker(rules: RuleSet, label: str | None) -> list[RuleSet]:
    """Those that must not solve a puzzle."""
    found = [RuleSet(rules, without=[label])] if label else []
    if rules.own:
        return found or [rules.built_in]
    levels = list(Level)
    return [*found, up_to(rules, levels[rules.level.rank - 1])] if rules.level.rank else found


class _Finder:
    def __init__(self, table: Table, rules: RuleSet, label: str | None, seed: int) -> None:
        self._layout = layout_of(table)
        self._rules = rules
        self._weaker = _weaker(rules, label)
        self._with_accusations = label == WRONG_ACCUSATION.label
        self._seed = seed
        self._deals = count_from(1)
        self._work_left = 0.0
        self.tried = 0

    def next_game(self) -> Game | None:
        """Each is from a deal of its own. None if the budget runs out."""
        table = self._layout.table
        self._work_left = MOST_WORK
        self.tried = 0
        while self._work_left > 0:
            luck = Luck(self._seed, next(self._deals))
            makers = [Rash if self._with_accusations and seat else Basic for seat in range(len(table.players))]
            history = history_of(table, makers, luck)
            self._work_left -= STEPS_A_GAME + STEPS_A_TURN * len(history.turns)
            random = luck.generator("puzzle")
            for player in random.sample(table.players, len(table.players)):
                self.tried += 1
                game = self._puzzle_from(history.seen_by(player), history.deal.envelope, random)
                if game:
                    return game
        return None

    def _puzzle_from(self, record: Game, envelope: Trio, random: Random) -> Game | None:
        wanted = [event for event in record.events if not (isinstance(event, Accusation) and event.correct)]
        game = replace(record, events=tuple(wanted))
        facts = game_facts(game, self._layout)
        answers = self._layout.at(ENVELOPE, envelope)

        def solves(rules: RuleSet, numbers: list[int]) -> bool:
            steps = STEPS_A_TRY + STEPS_A_CELL_AN_EVENT * self._layout.size * len(numbers)
            if not ignores_order(rules) or (rules.level is Level.PERFECT and not has_basic(rules)):
                self._work_left -= NOTEBOOK_COST * steps
                return Notebook(_only(game, numbers), rules).solution == envelope
            self._work_left -= steps
            return self._follows(rules, [facts[0], *(facts[number] for number in numbers)], answers)

        kept = list(range(1, len(facts)))
        if not solves(self._rules, kept):
            return None
        for number in random.sample(kept, len(kept)):
            if self._work_left > 0 and solves(self._rules, fewer := _without(kept, number)):
                kept = fewer
        if self._work_left <= 0 or not kept or any(solves(rules, kept) for rules in self._weaker):
            return None
        # Not even a better reasoner may be able to spare an event.
        if not solves(PERFECT, kept) or any(solves(PERFECT, _without(kept, number)) for number in kept):
            return None
        return _only(game, kept)

    def _follows(self, rules: RuleSet, facts: list[Facts], answers: int) -> bool:
        """As a notebook would find, but with all the events at once."""
        try:
            if SEARCH.label in rules.labels:
                return not fitting_deal(self._layout, [*facts, Facts(0, wrong=answers)], allowance())
            return settled(self._layout, facts, rules.functions).yes & answers == answers
        except OverBudget:
            raise ClueError("the games at this table are too tangled to make puzzles of") from None


def _without(numbers: list[int], left_out: int) -> list[int]:
    return [number for number in numbers if number != left_out]


def _only(game: Game, numbers: list[int]) -> Game:
    return replace(game, events=tuple(game.events[number - 1] for number in numbers))
