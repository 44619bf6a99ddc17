"""The explorer: which seat someone looks from, the events that they try, and their questions about a position."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from cluesat.apps.claims import finding_of
from cluesat.apps.protocol import Refusal, Reply, first_word
from cluesat.apps.sheet import (
    EnvelopeStatus,
    Sheet,
    Summary,
    clue_numbers,
    listing_of,
    sheet_of,
    summary_of,
    verdict_of,
)
from cluesat.counting.counter import Counter
from cluesat.counting.odds import Odds
from cluesat.deduction.engine import Mark
from cluesat.deduction.explain import Explanation, why
from cluesat.deduction.levels import Level
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.errors import ClueError, InputError
from cluesat.experiments.results import Simulation
from cluesat.model.arguments import AnyPath, Whole, file_path, whole
from cluesat.model.cards import ENVELOPE
from cluesat.model.events import Game
from cluesat.model.limits import Budget, TooHard, one_budget
from cluesat.model.words import is_number, listed, quoted
from cluesat.notation.names import Lexicon
from cluesat.notation.storage import read_game
from cluesat.strategy.advice import Advice
from cluesat.strategy.adviser import advise

# One game at every event and level, worked out here so that the script which shows it deduces nothing.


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
    verdicts: tuple[EnvelopeStatus, ...]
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


# Answers about every event of a game, worked out in advance and within one budget, for a page or a plot.


ODDS_STEPS = 3_000_000
ODDS_STEPS_AN_EVENT = 300_000
REASON_STEPS = 4_000_000
STEPS_A_REASON = 2_000_000
STEPS_A_CELL = 5
"""What a reason or the odds cost besides the search or the count."""


@dataclass(frozen=True)
class AllAnswers:
    """For a page that has no Python behind it."""

    title: str
    timeline: Timeline
    reasons: dict[str, CellReason]
    """By "cell/event", where the event is the one that made the mark."""
    outlooks: tuple[Outlook, ...]


def all_answers(game: Game) -> AllAnswers:
    position = Position(game)
    timeline = position.timeline()
    return AllAnswers(game.title, timeline, _reasons(position, timeline), _outlooks(position))


def _reasons(position: Position, timeline: Timeline) -> dict[str, CellReason]:
    reasons: dict[str, CellReason] = {}
    page = Budget(REASON_STEPS)
    for level, number, mark in _marks_by_interest(position):
        # A reason is that of the lowest level with the mark, so levels that make it at one event share it.
        key = f"{number}/{mark.turn}"
        if key not in reasons:
            sheet = timeline.courses[level].sheet
            reasons[key] = _reason(position, level, number, mark, page) or _last_step(sheet, mark)
    return reasons


def _marks_by_interest(position: Position) -> list[tuple[Level, int, Mark]]:
    """The envelope's first, then the ticks, then the crosses."""
    marks = [
        (level, number, notebook[cell])
        for level, notebook in position.notebooks.items()
        for number, cell in enumerate(position.cells)
        if notebook[cell].value != "unknown"
    ]
    return sorted(marks, key=lambda found: (found[2].place != ENVELOPE, found[2].value != "yes"))


def _reason(position: Position, level: Level, number: int, mark: Mark, page: Budget) -> CellReason | None:
    if page.left <= 0:
        return None
    with one_budget() as budget:
        budget.left = STEPS_A_REASON
        try:
            return position.reason(level, mark.turn or 0, number)
        except TooHard:
            return None
        finally:
            page.left -= STEPS_A_REASON - budget.left + STEPS_A_CELL * len(position.cells)


def _last_step(sheet: Sheet, mark: Mark) -> CellReason:
    steps = [
        f"{sheet.cells[mark.card][mark.place].reason}.",
        "The steps before that one were too much work for one page. For them, run: cluesat why FILE CARD PLACE",
    ]
    return CellReason(Explanation(mark.card, mark.place, mark.value, mark.level, mark.turn, [], steps, [0, 0]), ())


def _outlooks(position: Position) -> tuple[Outlook, ...]:
    """From the last event back, since the latest odds are the most wanted and the cheapest."""
    budget = Budget(ODDS_STEPS)
    outlooks: list[Outlook] = []
    later = None
    for event in reversed(range(len(position.game.events) + 1)):
        view = position.notebooks[Level.PERFECT].at(event).view if budget.left > 0 else None
        if view is None:
            refusal = f"These odds were too much work for one page. For them, run: cluesat odds FILE --turn {event}"
            outlooks.append(Outlook(Refusal(refusal)))
        elif later and (view.unknown, view.needs) == (later.unknown, later.needs):
            outlooks.append(outlooks[-1])
        else:
            counter = Counter(Budget(ODDS_STEPS_AN_EVENT), rough=True)
            outlooks.append(position.outlook(event, advice=False, counter=counter))
            budget.left -= ODDS_STEPS_AN_EVENT - counter.budget.left + STEPS_A_CELL * len(position.cells)
        later = view
    return tuple(reversed(outlooks))


def odds_by_event(notebook: Notebook) -> list[Odds]:
    """After the set-up and after each event. A plot needs no fine margins, so estimates are rough."""
    perfect = perfected(notebook)
    events = range(perfect.turn + 1)
    return [Odds(perfect.at(event), Counter(Budget(ODDS_STEPS_AN_EVENT), rough=True)) for event in events]


# The explorer: which seat someone looks from, the events that they try, and their questions about a position.


Source = Notebook | Simulation | AnyPath


@dataclass(frozen=True)
class Seating:
    """What a simulated game adds."""

    players: dict[str, str]
    """The name in each seat, and who played it."""
    seat: int
    truth: tuple[bool, ...]
    """Whether each cell is held."""


@dataclass(frozen=True)
class Exploration:
    timeline: Timeline
    real_events: int
    """How many of the first events are the game's own, and were not tried."""
    can_undo: bool
    seating: Seating | None
    event: int | None
    """The event to turn to, if the command has moved on or back."""


class Explorer:
    """Each seat keeps its own stack of what-ifs, and the source is never changed.

    The commands are `why LEVEL EVENT CELL`, `odds EVENT`, `query EVENT CLAIM`, `try EVENT LINE`, `undo` and `sit SEAT`.
    """

    def __init__(self, source: Source, seat: Whole = 1) -> None:
        self._simulation = source if isinstance(source, Simulation) else None
        self.levels = {str(level): rule_set(level) for level in Level}
        """Those on offer, by their specs."""
        self._stacks: dict[int, list[Position]] = {}
        if isinstance(source, Notebook):
            self._stacks[1] = [Position(source.game)]
        elif isinstance(source, str | bytes | os.PathLike):
            self._stacks[1] = [Position(read_game(file_path(source, "source")))]
        elif not self._simulation:
            raise InputError(f"explore takes a Notebook, a file or a simulated game, not {quoted(source)}")
        self._take_seat(whole(seat, "the seat"))
        self._commands = {
            "why": self._why,
            "odds": self._odds,
            "query": self._query,
            "try": self._try,
            "undo": self._undo,
            "sit": self._sit,
        }

    @property
    def events(self) -> int:
        return len(self._position.game.events)

    def notebook(self, level: str, event: Whole) -> Notebook:
        """A new notebook of this seat, with any events tried."""
        return self._position.notebook(self._offered(level)).at(event)

    def offer(self, level: str | RuleSet) -> str:
        """Put a set of rules beside the four levels, and give its spec."""
        rules = self.levels[level] if isinstance(level, str) and level in self.levels else rule_set(level)
        self._position.notebook(rules)
        self.levels[str(rules)] = rules
        return str(rules)

    def _offered(self, spec: str) -> RuleSet:
        """A command may come from a page, and so must not be able to name a file to import."""
        if spec not in self.levels:
            raise InputError(f"no level {quoted(spec)} is on offer. Choose {listed(self.levels, 'or')}")
        return self.levels[spec]

    def opening(self) -> Reply:
        return Reply((self._exploration(),))

    def take(self, line: str) -> Reply:
        name, rest = first_word(line)
        try:
            command = self._commands[Lexicon("command", list(self._commands)).find_typed(name)]
            return Reply((command(rest),))
        except ClueError as error:
            return Reply((Refusal(str(error)),))

    def _why(self, text: str) -> object:
        rest, _, cell = text.rpartition(" ")
        level, _, event = rest.rpartition(" ")
        if _number(cell) >= len(self._position.cells):
            raise InputError(f"no cell {cell}: the last is {len(self._position.cells) - 1}")
        return self._position.reason(self._offered(level), _number(event), _number(cell))

    def _odds(self, text: str) -> object:
        return self._position.outlook(_number(text), advice=True)

    def _query(self, text: str) -> object:
        event, _, claim = text.partition(" ")
        return finding_of(self.notebook(Level.PERFECT, _number(event)), claim, with_reason=True)

    def _try(self, text: str) -> object:
        """The line follows that event, in place of any later ones."""
        event, _, line = text.partition(" ")
        notebook = self.notebook(Level.PERFECT, _number(event))
        notebook.record(line)
        self._stack.append(Position(notebook.game))
        return self._exploration(event=notebook.turn)

    def _undo(self, text: str) -> object:
        if len(self._stack) == 1:
            raise InputError("there is nothing to undo")
        tried = self._stack.pop()
        return self._exploration(event=len(tried.game.events) - 1)

    def _sit(self, text: str) -> object:
        self._take_seat(_number(text))
        return self._exploration()

    def _take_seat(self, seat: int) -> None:
        if seat not in self._stacks:
            if not self._simulation:
                raise InputError("only a simulated game has other seats")
            self._stacks[seat] = [Position(self._simulation.notebook(seat, "basic").game)]
        self._seat = seat

    @property
    def _stack(self) -> list[Position]:
        return self._stacks[self._seat]

    @property
    def _position(self) -> Position:
        return self._stack[-1]

    def _exploration(self, event: int | None = None) -> Exploration:
        real_events = 0
        for own, shown in zip(self._stack[0].game.events, self._position.game.events, strict=False):
            if own != shown:
                break
            real_events += 1
        timeline = self._position.timeline(self.levels.values())
        return Exploration(timeline, real_events, len(self._stack) > 1, self._seating(), event)

    def _seating(self) -> Seating | None:
        if not self._simulation:
            return None
        history = self._simulation.history
        held = history.deal.by_place(history.table)
        players = dict(zip(history.table.players, self._simulation.levels, strict=True))
        return Seating(players, self._seat, tuple(card in held[place] for card, place in self._position.cells))


def _number(word: str) -> int:
    if not is_number(word):
        raise InputError(f"{quoted(word)} is not a whole number")
    return int(word)
