"""Puzzles: a few events from which the envelope follows at one level, and at no lower one.

To find a puzzle, we play a game, take one seat's record of it, and leave out events for as long as it can still be
solved. `PuzzleApp` lets a person solve one on a page, by marking cells.
"""

from dataclasses import dataclass, field, replace
from itertools import count as count_from
from pathlib import Path
from random import Random
from typing import Any

from cluesat.apps.protocol import Commands, Reply, command
from cluesat.apps.sheet import Sheet, sheet_of
from cluesat.deduction.contradictions import fitting_deal
from cluesat.deduction.engine import Mark
from cluesat.deduction.explain import solution_lines
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.grid import settled
from cluesat.deduction.layout import layout_of
from cluesat.deduction.levels import SEARCH, SEEN, Level
from cluesat.deduction.narrate import Narrator, capital
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.deduction.rule_sets import PERFECT, RuleSet, find_rule, has_basic, ignores_order, rule_set, up_to
from cluesat.deduction.rules import ONE_ANSWER, WRONG_ACCUSATION
from cluesat.deduction.user_rules import Rule
from cluesat.errors import ClueError, InputError
from cluesat.game.history import GameSeed
from cluesat.model.arguments import AnyPath, Whole, file_path, text, whole
from cluesat.model.cards import ENVELOPE, Cards, Deck, Table
from cluesat.model.events import Accusation, Game
from cluesat.model.limits import OverBudget, allowance
from cluesat.model.words import counted, usual_spelling, visible
from cluesat.notation.set_up import Dummies
from cluesat.notation.specs import is_source
from cluesat.notation.storage import save_file, source_of
from cluesat.players.simulate import Rash, named_table, play_game
from cluesat.players.standard import Basic

SHEET = "puzzles.html"


@dataclass(frozen=True)
class Puzzle:
    """Some events of a real game, from which the envelope follows. None of them can be left out.

    Attributes:
        notebook: The events, in a notebook of the level that solves them.
        envelope: The answer.
        level: The spec of that level.
        rule: The rule that it was asked to need, if any.
        steps: The worked answer, a sentence for each step.
        depths: How far each step is indented.

    >>> cluesat.puzzles("basic", count=1)[0].level
    'basic'
    """

    notebook: Notebook
    envelope: Cards
    level: str
    rule: str | None
    steps: list[str] = field(repr=False)
    depths: list[int] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the game and its answer as data that JSON can hold."""
        told = {"envelope": list(self.envelope), "level": self.level, "rule": self.rule, "steps": list(self.steps)}
        return {"game": self.notebook.to_dict(), **told}

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


def _with_steps(notebook: Notebook, rule: str | None) -> Puzzle:
    assert notebook.solution
    lines = solution_lines(notebook)
    steps = [step for _, step in lines]
    return Puzzle(notebook, notebook.solution, str(notebook.rules), rule, steps, [depth for depth, _ in lines])


class Puzzles(list[Puzzle]):
    """A list of puzzles."""

    def to_dict(self) -> dict[str, Any]:
        """Return what `cluesat puzzle --json` prints."""
        return {"puzzles": [puzzle.to_dict() for puzzle in self]}

    def save(self, folder: AnyPath) -> None:
        """Write a game file for each puzzle, and `puzzles.html` to print. A game in the way is kept as a backup.

        Args:
            folder: Where to write them. It is made if it is missing.

        Raises:
            InputError: If the folder cannot be made or written.

        >>> cluesat.puzzles("basic", count=1).save("homework")
        >>> cluesat.load("homework/puzzle-1.clue").game.title
        'Puzzle 1'
        """
        from cluesat.display.html import puzzles_page

        home = Path(file_path(folder, "folder"))
        try:
            home.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{source_of(home)}: cannot be made a folder: {error.strerror}") from None
        for number, puzzle in enumerate(self, 1):
            puzzle.notebook.save(home / f"puzzle-{number}.clue")
        save_file(home / SHEET, puzzles_page(self))

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


# Finding puzzles


MAX_PUZZLES = 100
MOST_WORK = 15_000_000
"""The budget for one puzzle, in steps of about a microsecond."""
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
    questions: Whole | None = None,
    answering: str | None = None,
    dummies: Dummies = (),
) -> Puzzles:
    """Find puzzles that a level solves and the level below it does not.

    Args:
        level: The level or rules that solve them. By default it is the level of `rule`, or else `clauses`.
        count: How many to find, up to 100.
        seed: The same seed gives the same puzzles.
        rule: A rule that each puzzle must need: a built-in rule's name, or a rule of your own.
        players: How many players sit at the table, dummies included. They are called Ann, Bob, Cat and so on.
        edition: The name of an edition, or a `Deck`.
        questions, answering, dummies: House rules, as `Notebook.new` takes them.

    Returns:
        A list of `Puzzle`, which can be saved.

    Raises:
        InputError: If an argument cannot be used, or the level lacks the rule.
        ClueError: If no such puzzle is found within the budget.

    >>> (puzzle,) = cluesat.puzzles("counting", count=1)
    >>> puzzle.notebook.solution == puzzle.envelope
    True
    >>> cluesat.Notebook(puzzle.notebook.game, "basic").solution is None
    True
    """
    rules, label = _grade(level, rule)
    wanted = whole(count, "count", 1, MAX_PUZZLES)
    table = named_table(players, edition, questions, answering, dummies)
    finder = _Finder(table, rules, label, whole(seed, "seed"))
    found = Puzzles()
    for number in range(1, wanted + 1):
        game = finder.next_game()
        if game is None:
            needs = f"level {rules}" + (f" and the rule {label}" if label else "")
            sooner = f" after the first {len(found)}" if found else ""
            advice = "Try more players, another level or another seed"
            tried = f"{counted(finder.tried, 'record')} of games"
            raise ClueError(visible(f"no puzzle that needs {needs} was found{sooner} in {tried}. {advice}"))
        found.append(_with_steps(Notebook(replace(game, title=f"Puzzle {number}"), rules), label))
    return found


def _grade(level: str | RuleSet | None, rule: str | Rule | None) -> tuple[RuleSet, str | None]:
    """Return the rules that solve a puzzle, and the label of any rule that it must need."""
    if rule is None:
        return rule_set(Level.CLAUSES if level is None else level), None
    if isinstance(rule, Rule) or is_source(text(rule, "rule")):
        (own,) = RuleSet(Level.BASIC, add=[rule]).own
        return RuleSet(rule_set(Level.COUNTING if level is None else level), add=[own]), own.label
    rules = None if level is None else rule_set(level)
    if rules and usual_spelling(rule) in {usual_spelling(own.label) for own in rules.own}:
        return rules, rule
    needed = find_rule(rule)
    # The crosses that ONE_ANSWER makes lead to more of the envelope only through hand sizes, which need COUNTING.
    rules = rules or rule_set(Level.COUNTING if needed is ONE_ANSWER else needed.level)
    if needed is SEEN:
        raise InputError("every puzzle needs the rule seen. Name another")
    if needed.label not in rules.labels:
        raise InputError(visible(f"level {rules} lacks the rule {needed.label}. Choose level {needed.level}"))
    return rules, needed.label


def _weaker(rules: RuleSet, label: str | None) -> list[RuleSet]:
    """List the sets of rules that must fail to solve a puzzle."""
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
        """Return a puzzle from a deal that has not been used yet, or None if the budget runs out."""
        table = self._layout.table
        self._work_left = MOST_WORK
        self.tried = 0
        while self._work_left > 0:
            game_seed = GameSeed(self._seed, next(self._deals))
            makers = [Rash if self._with_accusations and seat else Basic for seat in range(len(table.active))]
            history = play_game(table, makers, game_seed)
            self._work_left -= STEPS_A_GAME + STEPS_A_TURN * len(history.turns)
            random = game_seed.generator("puzzle")
            for player in random.sample(table.active, len(table.active)):
                self.tried += 1
                game = self._puzzle_from(history.seen_by(player), history.deal.envelope, random)
                if game:
                    return game
        return None

    def _puzzle_from(self, record: Game, envelope: Cards, random: Random) -> Game | None:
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
        # Every event must be needed even at PERFECT, or a stronger solver would find the puzzle padded.
        if not solves(PERFECT, kept) or any(solves(PERFECT, _without(kept, number)) for number in kept):
            return None
        return _only(game, kept)

    def _follows(self, rules: RuleSet, facts: list[Facts], answers: int) -> bool:
        """Say whether the envelope follows. Taking all the events at once is quicker than a notebook."""
        try:
            if SEARCH.label in rules.labels:
                return not fitting_deal(self._layout, [*facts, Facts(0, wrong=(answers,))], allowance())
            return settled(self._layout, facts, rules.functions).yes & answers == answers
        except OverBudget:
            raise ClueError("the games at this table are too tangled to make puzzles of") from None


def _without(numbers: list[int], left_out: int) -> list[int]:
    return [number for number in numbers if number != left_out]


def _only(game: Game, numbers: list[int]) -> Game:
    return replace(game, events=tuple(game.events[number - 1] for number in numbers))


# Solving a puzzle on a page


TYPED_MARKS = {"y": "yes", "n": "no", ".": "unknown"}
"""A sheet is sent as one of these for each cell, row by row."""

_Marks = dict[tuple[str, str], str]
"""The value of each marked cell, by its card and place."""


@dataclass(frozen=True)
class Task:
    puzzle: Puzzle
    start: Sheet
    """The sheet with only the marks of the set-up."""


@dataclass(frozen=True)
class Nudge:
    text: str
    cells: tuple[int, ...] = ()
    """The numbers of the cells to look at."""
    is_solved: bool = False


@dataclass(frozen=True)
class WorkedAnswer:
    puzzle: Puzzle


class PuzzleApp:
    """The app for solving one puzzle. The page keeps the person's marks, and sends them with each command."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._notebook = notebook = puzzle.notebook
        self._truth = perfected(notebook)
        self._cells = [(card, place) for card in notebook.deck.cards for place in notebook.places]
        self._commands = Commands(self)

    def opening(self) -> Reply:
        return Reply((Task(self._puzzle, sheet_of(self._truth.at(0))),))

    def take(self, line: str) -> Reply:
        return self._commands.take(line)

    @command("check MARKS")
    def _check(self, signs: str) -> Reply:
        marks = self._marks_in(signs)
        return Reply((self._mistakes(marks) or self._solved(marks) or Nudge("Every mark so far is proved."),))

    @command("hint MARKS")
    def _hint(self, signs: str) -> Reply:
        marks = self._marks_in(signs)
        return Reply((self._mistakes(marks) or self._solved(marks) or self._next_step(marks),))

    @command("answer")
    def _answer(self, text: str) -> Reply:
        return Reply((WorkedAnswer(self._puzzle),))

    def _marks_in(self, signs: str) -> _Marks:
        if len(signs) != len(self._cells) or not set(signs) <= set(TYPED_MARKS):
            raise InputError("give a sign for each cell")
        return {cell: TYPED_MARKS[sign] for cell, sign in zip(self._cells, signs, strict=True) if sign != "."}

    def _mistakes(self, marks: _Marks) -> Nudge | None:
        unproved = tuple(self._cells.index(cell) for cell, value in marks.items() if self._truth[cell].value != value)
        which = f"{len(unproved)} marks do" if unproved[1:] else "mark does"
        return Nudge(f"The framed {which} not follow from the events.", unproved) if unproved else None

    def _solved(self, marks: _Marks) -> Nudge | None:
        envelope = self._puzzle.envelope
        is_solved = all((card, ENVELOPE) in marks for card in envelope)
        return Nudge(f"Solved: {', '.join(envelope)}.", is_solved=True) if is_solved else None

    def _next_step(self, marks: _Marks) -> Nudge:
        mark = next(mark for mark in _way_to_the_answer(self._notebook, marks))
        step = Narrator(self._notebook.game).last_step(mark)
        return Nudge(f"{capital(step)}.", (self._cells.index((mark.card, mark.place)),))


def _way_to_the_answer(notebook: Notebook, made: _Marks) -> list[Mark]:
    """List the marks still to be made on the way to the envelope, each after those that it rests on."""
    needed = {(card, ENVELOPE) for card in notebook.solution or ()}
    way: list[Mark] = []
    for mark in reversed(notebook.marks):
        if (mark.card, mark.place) in needed and (mark.card, mark.place) not in made:
            way.insert(0, mark)
            needed.update(mark.premises)
    return way
