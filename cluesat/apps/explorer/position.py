"""One game at every event and level, worked out here so that the script which shows it deduces nothing."""

from collections.abc import Iterable
from dataclasses import dataclass

from cluesat.apps.replies import Refusal
from cluesat.apps.sheet import Sheet, Summary, Verdict, clue_numbers, listing_of, sheet_of, summary_of, verdict_of
from cluesat.counting.count import Counter
from cluesat.counting.odds import Odds
from cluesat.deduction.effort import one_budget
from cluesat.deduction.explain.why import Explanation, why
from cluesat.deduction.levels import Level
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.errors import ClueError, InputError
from cluesat.model.game import Game
from cluesat.strategy.advice import Advice
from cluesat.strategy.adviser import advise

MOST_EVENTS = 500
SLIGHTEST = 1e-9

ClueChange = tuple[int, tuple[int, ...]]
"""An event, and the numbers of a cell's open clues from then on."""


@dataclass(frozen=True)
class Course:
    """How one level's notebook fills."""

    sheet: Sheet
    """At the end, when each mark says which event made it."""
    clue_changes: tuple[tuple[ClueChange, ...], ...]
    """For each cell, row by row, until it is marked."""
    verdicts: tuple[Verdict, ...]
    """After the set-up and each event."""


@dataclass(frozen=True)
class Timeline:
    lines: tuple[str, ...]
    courses: dict[str, Course]
    """By the spec of each level."""


@dataclass(frozen=True)
class CellReason:
    explanation: Explanation
    premises: tuple[int, ...]
    """The numbers of the cells that it rests on."""


@dataclass(frozen=True)
class Outlook:
    """The odds after one event, or why there are none."""

    summary: Summary | Refusal
    chances: tuple[float, ...] = ()
    """For each cell. It is 0 or 1 only if that is proved."""
    advice: Advice | None = None


class Position:
    """Cells are numbered row by row, from 0."""

    def __init__(self, game: Game) -> None:
        if len(game.events) > MOST_EVENTS:
            raise InputError(
                f"a game to explore has at most {MOST_EVENTS} events. "
                f"Wind it back with --turn {MOST_EVENTS}, or in Python with .at({MOST_EVENTS})"
            )
        self.game = game
        with one_budget():
            self.notebooks = {level: Notebook(game, level) for level in reversed(Level)}
        self._by_rules = {(str(one.rules), one.rules): one for one in self.notebooks.values()}
        self.cells = [(card, place) for card in game.table.deck.cards for place in game.table.places]
        self._numbers = {cell: number for number, cell in enumerate(self.cells)}

    def notebook(self, level: str | RuleSet) -> Notebook:
        rules = rule_set(level)
        if (str(rules), rules) not in self._by_rules:
            self._by_rules[str(rules), rules] = Notebook(self.game, rules)
        return self._by_rules[str(rules), rules]

    def timeline(self, levels: Iterable[str | RuleSet] = Level) -> Timeline:
        listing = listing_of(self.game, range(1, len(self.game.events) + 1))
        lines = tuple(line for _, line in listing.lines)
        return Timeline(lines, {str(level): self._course(self.notebook(level)) for level in levels})

    def _course(self, notebook: Notebook) -> Course:
        earlier = [notebook.at(event) for event in range(notebook.turn + 1)]
        numbers = [clue_numbers(then.clues) for then in earlier]

        def changes(cell: tuple[str, str]) -> tuple[ClueChange, ...]:
            while_open = [clues[cell] for clues in numbers[: notebook[cell].turn]]
            return tuple(
                (event, now) for event, now in enumerate(while_open) if not event or now != while_open[event - 1]
            )

        return Course(sheet_of(notebook), tuple(map(changes, self.cells)), tuple(map(verdict_of, earlier)))

    def reason(self, level: str | RuleSet, event: int, cell: int) -> CellReason:
        explanation = why(self.notebook(level).at(event), *self.cells[cell])
        return CellReason(explanation, tuple(self._numbers[premise] for premise in explanation.premises))

    def outlook(self, event: int, advice: bool, counter: Counter | None = None) -> Outlook:
        odds = Odds(self.notebooks[Level.PERFECT].at(event), counter)
        try:
            summary = summary_of(odds)
        except ClueError as error:
            return Outlook(Refusal(str(error)))
        view = odds.notebook.view
        proved = dict.fromkeys(view.names(view.yes), 1.0) | dict.fromkeys(view.names(view.no), 0.0)
        by_cell = zip(self.cells, odds.fitting.chances.ravel().tolist(), strict=True)
        chances = tuple(proved.get(cell, min(max(chance, SLIGHTEST), 1 - SLIGHTEST)) for cell, chance in by_cell)
        return Outlook(summary, chances, advise(odds, top=3) if advice and self.game.me else None)
