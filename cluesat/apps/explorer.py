"""The explorer shows a game at any event and level, from any seat, and with events that did not happen.

`ExploredGame` does all the deducing, so that the script which shows a game deduces nothing. `Explorer` is the app
around it, and each of its commands comes with a `Viewpoint` that names the seat and the what-ifs. A saved page has
no Python behind it, so `all_answers` works out beforehand whatever such a page could ask.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

from cluesat.apps.claims import finding_of
from cluesat.apps.protocol import Commands, Refusal, Reply, command
from cluesat.apps.sheet import (
    EnvelopeStatus,
    Sheet,
    Summary,
    changes_of,
    clue_numbers,
    listing_of,
    sheet_of,
    summary_of,
    verdict_of,
)
from cluesat.apps.what_ifs import Alignment, WhatIf, what_if_typed
from cluesat.counting.comparison import Comparison
from cluesat.counting.counter import Counter
from cluesat.counting.estimate import check_envelopes_are_few, open_envelopes
from cluesat.counting.odds import Odds
from cluesat.deduction.engine import Mark
from cluesat.deduction.explain import Explanation, why
from cluesat.deduction.levels import Level
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.deduction.rule_sets import RuleSet, rule_set
from cluesat.errors import ClueError, InputError
from cluesat.game.simulation import Simulation
from cluesat.model.arguments import AnyPath, Whole, file_path
from cluesat.model.cards import ENVELOPE
from cluesat.model.events import Game
from cluesat.model.limits import MAX_LISTED, Budget, TooHard, one_budget
from cluesat.model.words import is_number, listed, quoted
from cluesat.notation.storage import read_game
from cluesat.strategy.advice import Advice
from cluesat.strategy.adviser import advise

# One game at every event and level.


MOST_EVENTS = 500
LEAST_CHANCE = 1e-9
"""A chance that is not proved stays this far from 0 and 1, so that it is never drawn as certain."""

ClueChange = tuple[int, tuple[int, ...]]
"""An event, and the numbers of a cell's open clues from then on."""


@dataclass(frozen=True)
class LevelHistory:
    """How the notebook of one level fills, event by event."""

    sheet: Sheet
    """The notebook at the end of the game. Each mark says which event made it."""
    clue_changes: tuple[tuple[ClueChange, ...], ...]
    """How the open clues of each cell change until it is marked, row by row."""
    verdicts: tuple[EnvelopeStatus, ...]
    """What is known of the envelope after the set-up and after each event."""


@dataclass(frozen=True)
class Timeline:
    """A game's events, and what each level makes of them."""

    lines: tuple[str, ...]
    levels: dict[str, LevelHistory]
    """The history of each level, by its spec."""


@dataclass(frozen=True)
class CellReason:
    """Why a cell has its mark."""

    explanation: Explanation
    premises: tuple[int, ...]
    """The numbers of the cells that it rests on."""


@dataclass(frozen=True)
class EventOdds:
    """The odds after one event, or why there are none."""

    summary: Summary | Refusal
    chances: tuple[float, ...] = ()
    """The chance of each cell. It is 0 or 1 only if that is proved."""
    advice: Advice | None = None


class ExploredGame:
    """One game with a notebook at each level. Cells are numbered row by row, from 0."""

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
        self.lines = tuple(line for _, line in listing_of(game, range(1, len(game.events) + 1)).lines)
        self._numbers = {cell: number for number, cell in enumerate(self.cells)}

    def notebook(self, level: str | RuleSet) -> Notebook:
        rules = rule_set(level)
        if (str(rules), rules) not in self._by_rules:
            self._by_rules[str(rules), rules] = Notebook(self.game, rules)
        return self._by_rules[str(rules), rules]

    def timeline(self, levels: Iterable[str | RuleSet] = Level) -> Timeline:
        """Return the events, and how the notebook of each level fills."""
        return Timeline(self.lines, {str(level): self._history(self.notebook(level)) for level in levels})

    def _history(self, notebook: Notebook) -> LevelHistory:
        earlier = [notebook.at(event) for event in range(notebook.turn + 1)]
        numbers = [clue_numbers(then.clues) for then in earlier]

        def changes(cell: tuple[str, str]) -> tuple[ClueChange, ...]:
            while_open = [clues[cell] for clues in numbers[: notebook[cell].turn]]
            return tuple(
                (event, now) for event, now in enumerate(while_open) if not event or now != while_open[event - 1]
            )

        return LevelHistory(sheet_of(notebook), tuple(map(changes, self.cells)), tuple(map(verdict_of, earlier)))

    def reason(self, level: str | RuleSet, event: int, cell: int) -> CellReason:
        explanation = why(self.notebook(level).at(event), *self.cells[cell])
        return CellReason(explanation, tuple(self._numbers[premise] for premise in explanation.premises))

    def odds_at(self, event: int, advice: bool, counter: Counter | None = None) -> EventOdds:
        """Count the odds after an event. Add the advice if `advice` is true and the owner takes turns."""
        odds = Odds(self.notebooks[Level.PERFECT].at(event), counter)
        try:
            summary = summary_of(odds)
        except ClueError as error:
            return EventOdds(Refusal(str(error)))
        view = odds.notebook.view
        proved = dict.fromkeys(view.names(view.yes), 1.0) | dict.fromkeys(view.names(view.no), 0.0)
        by_cell = zip(self.cells, odds.fitting.chances.ravel().tolist(), strict=True)
        chances = tuple(proved.get(cell, min(max(chance, LEAST_CHANCE), 1 - LEAST_CHANCE)) for cell, chance in by_cell)
        is_advised = advice and self.game.me in self.game.table.active
        return EventOdds(summary, chances, advise(odds, top=3) if is_advised else None)


# Every answer about a game, worked out in advance and within one budget, for a saved page or a plot.


ODDS_STEPS = 3_000_000
ODDS_STEPS_AN_EVENT = 300_000
REASON_STEPS = 4_000_000
STEPS_A_REASON = 2_000_000
STEPS_A_CELL = 5
"""The steps charged for each cell of the notebook, on top of the search for a reason or the count for the odds."""


@dataclass(frozen=True)
class AllAnswers:
    """Everything that a page with no Python behind it may be asked."""

    title: str
    timeline: Timeline
    reasons: dict[str, CellReason]
    """Each key is "cell/event", where the event is the one that made the mark."""
    odds: tuple[EventOdds, ...]


def all_answers(game: Game) -> AllAnswers:
    """Work out every reason and the odds after every event, as far as the budgets allow."""
    position = ExploredGame(game)
    timeline = position.timeline()
    return AllAnswers(game.title, timeline, _reasons(position, timeline), _all_odds(position))


def _reasons(position: ExploredGame, timeline: Timeline) -> dict[str, CellReason]:
    reasons: dict[str, CellReason] = {}
    page = Budget(REASON_STEPS)
    for level, number, mark in _marks_by_priority(position):
        # A reason comes from the lowest level that has the mark, so levels that mark at the same event share it.
        key = f"{number}/{mark.turn}"
        if key not in reasons:
            sheet = timeline.levels[level].sheet
            reasons[key] = _reason(position, level, number, mark, page) or _last_step(sheet, mark)
    return reasons


def _marks_by_priority(position: ExploredGame) -> list[tuple[Level, int, Mark]]:
    """List the envelope's marks first, and the ticks before the crosses, in case the budget runs out."""
    marks = [
        (level, number, notebook[cell])
        for level, notebook in position.notebooks.items()
        for number, cell in enumerate(position.cells)
        if notebook[cell].value != "unknown"
    ]
    return sorted(marks, key=lambda found: (found[2].place != ENVELOPE, found[2].value != "yes"))


def _reason(position: ExploredGame, level: Level, number: int, mark: Mark, page: Budget) -> CellReason | None:
    """Find the reason for the mark of cell `number` and charge it to the page's budget. Return None if too costly."""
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
    """Give only the last step of a reason that was too much work to find in full."""
    steps = [
        f"{sheet.cells[mark.card][mark.place].reason}.",
        "The steps before that one were too much work for one page. For them, run: cluesat why FILE CARD PLACE",
    ]
    return CellReason(Explanation(mark.card, mark.place, mark.value, mark.level, mark.turn, [], steps, [0, 0]), ())


def _all_odds(position: ExploredGame) -> tuple[EventOdds, ...]:
    """Count the odds from the last event back, since the latest are the most wanted and the cheapest."""
    budget = Budget(ODDS_STEPS)
    found: list[EventOdds] = []
    later = None
    for event in reversed(range(len(position.game.events) + 1)):
        view = position.notebooks[Level.PERFECT].at(event).view if budget.left > 0 else None
        if view is None:
            refusal = f"These odds were too much work for one page. For them, run: cluesat odds FILE --turn {event}"
            found.append(EventOdds(Refusal(refusal)))
        elif later and (view.unknown, view.needs) == (later.unknown, later.needs):
            found.append(found[-1])
        else:
            counter = Counter(Budget(ODDS_STEPS_AN_EVENT), rough=True)
            found.append(position.odds_at(event, advice=False, counter=counter))
            budget.left -= ODDS_STEPS_AN_EVENT - counter.budget.left + STEPS_A_CELL * len(position.cells)
        later = view
    return tuple(reversed(found))


def odds_by_event(notebook: Notebook) -> list[Odds]:
    """Return the odds after the set-up and after each event, from the first at which the envelopes can be listed.

    Estimates are rough, which is enough for a plot.
    """
    perfect = perfected(notebook)
    check_envelopes_are_few(perfect.view)
    positions = map(perfect.at, range(perfect.turn + 1))
    countable = (then for then in positions if open_envelopes(then.view) <= MAX_LISTED)
    return [Odds(then, Counter(Budget(ODDS_STEPS_AN_EVENT), rough=True)) for then in countable]


# The app.


Source = Notebook | Simulation | AnyPath
MOST_WHAT_IFS = MOST_EVENTS
CACHED_POSITIONS = 32


@dataclass(frozen=True)
class Seating:
    """What only a simulated game can show: who played, and the true deal."""

    players: dict[str, str]
    """The name in each seat, and who played it."""
    truth: tuple[bool, ...]
    """Whether each cell is held."""


@dataclass(frozen=True)
class Viewpoint:
    """Which position of a game a command is about. The screen keeps this, and sends it with each command."""

    seat: int = 1
    what_ifs: tuple[WhatIf, ...] = ()
    """The what-ifs of all seats, oldest first. A seat keeps its what-ifs while the person looks at another."""

    @property
    def in_force(self) -> tuple[WhatIf, ...]:
        """The what-ifs of the seat that is on show."""
        return tuple(what_if for what_if in self.what_ifs if what_if.seat == self.seat)


START = Viewpoint()


@dataclass(frozen=True)
class Exploration:
    """A position to show, with the viewpoint that names it."""

    timeline: Timeline
    viewpoint: Viewpoint
    changed_events: tuple[int, ...] | None
    """The numbers of the events that the real game does not have, or None if this is the real game."""
    seating: Seating | None
    event: int | None
    """The event that the screen should go to, or None if it should stay."""


class Explorer:
    """The app that explores one game, which it never changes.

    A reply depends only on the game, the command and its `Viewpoint`. So one explorer can serve several tabs, and a
    new one can take its place at any time.
    """

    def __init__(self, source: Source, baseline: Game | None = None) -> None:
        """Explore a game. Changes are shown from `baseline`, or else from the game without its what-ifs."""
        self._baseline = baseline and ExploredGame(baseline)
        self._source: Simulation | Game
        if isinstance(source, Simulation):
            self._source = source
        elif isinstance(source, Notebook):
            self._source = source.game
        elif isinstance(source, str | bytes | os.PathLike):
            self._source = read_game(file_path(source, "source"))
        else:
            raise InputError(f"explore takes a Notebook, a file or a simulated game, not {quoted(source)}")
        self.levels = {str(level): rule_set(level) for level in Level}
        """The levels on offer, by their specs."""
        self._cache: dict[tuple[int, tuple[WhatIf, ...]], ExploredGame] = {}
        """The positions that were used last, by their seat and what-ifs."""
        self._commands = Commands(self)

    def opening(self, viewpoint: Viewpoint = START) -> Reply:
        return self._show(viewpoint)

    def take(self, line: str, viewpoint: Viewpoint = START) -> Reply:
        return self._commands.take(line, viewpoint)

    def position(self, viewpoint: Viewpoint) -> ExploredGame:
        """Return the game as the viewpoint's seat saw it, with that seat's what-ifs."""
        if len(viewpoint.what_ifs) > MOST_WHAT_IFS:
            raise InputError(f"at most {MOST_WHAT_IFS} what-ifs can be tried at once. Undo some")
        seat, what_ifs = viewpoint.seat, viewpoint.in_force
        cached = next((count for count in range(len(what_ifs), 0, -1) if (seat, what_ifs[:count]) in self._cache), 0)
        position = self._cache.get((seat, what_ifs[:cached])) or ExploredGame(self._game_seen_from(seat))
        for what_if in what_ifs[cached:]:
            notebook = Notebook(replace(position.game, origins=()))  # An error then gives no line of the real file.
            what_if.make(notebook)
            position = ExploredGame(notebook.game)
        self._cache.pop((seat, what_ifs), None)
        self._cache[seat, what_ifs] = position
        if len(self._cache) > CACHED_POSITIONS:
            del self._cache[next(iter(self._cache))]
        return position

    def notebook(self, viewpoint: Viewpoint, level: str, event: Whole) -> Notebook:
        """Return a new notebook of a position, at one level and after one event."""
        return self.position(viewpoint).notebook(self._level_named(level)).at(event)

    def comparison(self, viewpoint: Viewpoint, level: str, event: int) -> Comparison:
        """Compare the real game with a position after one of its events, at the same point of each."""
        tried, real = self.notebook(viewpoint, level, event), self._real(viewpoint)
        real_event = Alignment(real.lines, self.position(viewpoint).lines).real_number[event]
        return real.notebook(self._level_named(level)).at(real_event).compare(tried)

    def _real(self, viewpoint: Viewpoint) -> ExploredGame:
        return self._baseline or self.position(Viewpoint(viewpoint.seat))

    def offer(self, level: str | RuleSet, viewpoint: Viewpoint) -> str:
        """Offer a set of rules beside the four levels, if it works on this position, and return its spec."""
        rules = self.levels[level] if isinstance(level, str) and level in self.levels else rule_set(level)
        self.position(viewpoint).notebook(rules)
        self.levels[str(rules)] = rules
        return str(rules)

    @command("why LEVEL EVENT CELL")
    def _why(self, text: str, viewpoint: Viewpoint) -> Reply:
        position = self.position(viewpoint)
        rest, _, cell = text.rpartition(" ")
        level, _, event = rest.rpartition(" ")
        if _number(cell) >= len(position.cells):
            raise InputError(f"no cell {cell}: the last is {len(position.cells) - 1}")
        return Reply((position.reason(self._level_named(level), _number(event), _number(cell)),))

    @command("odds EVENT")
    def _odds(self, text: str, viewpoint: Viewpoint) -> Reply:
        return Reply((self.position(viewpoint).odds_at(_number(text), advice=True),))

    @command("query EVENT CLAIM")
    def _query(self, text: str, viewpoint: Viewpoint) -> Reply:
        event, _, claim = text.partition(" ")
        notebook = self.notebook(viewpoint, Level.PERFECT, _number(event))
        return Reply((finding_of(notebook, claim, with_reason=True),))

    @command("changes LEVEL EVENT")
    def _changes(self, text: str, viewpoint: Viewpoint) -> Reply:
        level, _, event = text.rpartition(" ")
        return Reply((changes_of(self.comparison(viewpoint, level, _number(event))),))

    @command("try EVENT LINE")
    def _try(self, text: str, viewpoint: Viewpoint) -> Reply:
        """Insert a line after an event."""
        event, _, line = text.partition(" ")
        notebook = self.position(viewpoint).notebook(Level.PERFECT)
        return self._with(what_if_typed(viewpoint.seat, "insert", _number(event) + 1, line, notebook), viewpoint)

    @command("change EVENT LINE")
    def _change(self, text: str, viewpoint: Viewpoint) -> Reply:
        event, _, line = text.partition(" ")
        notebook = self.position(viewpoint).notebook(Level.PERFECT)
        return self._with(what_if_typed(viewpoint.seat, "change", _number(event), line, notebook), viewpoint)

    @command("remove EVENT")
    def _remove(self, text: str, viewpoint: Viewpoint) -> Reply:
        return self._with(WhatIf(viewpoint.seat, "remove", _number(text)), viewpoint)

    def _with(self, what_if: WhatIf, viewpoint: Viewpoint) -> Reply:
        """Show the end of the game with one more what-if, since all that it changes can be seen there."""
        tried = replace(viewpoint, what_ifs=(*viewpoint.what_ifs, what_if))
        return self._show(tried, event=len(self.position(tried).game.events))

    @command("undo")
    def _undo(self, text: str, viewpoint: Viewpoint) -> Reply:
        if not viewpoint.in_force:
            raise InputError("there is nothing to undo")
        *kept, last = viewpoint.in_force
        of_other_seats = [what_if for what_if in viewpoint.what_ifs if what_if.seat != viewpoint.seat]
        return self._show(
            replace(viewpoint, what_ifs=(*of_other_seats, *kept)), event=last.number - (last.edit == "insert")
        )

    @command("sit SEAT")
    def _sit(self, text: str, viewpoint: Viewpoint) -> Reply:
        return self._show(replace(viewpoint, seat=_number(text)))

    def _level_named(self, spec: str) -> RuleSet:
        """Look a level up among those on offer. A command may come from a page, so it must not name a file."""
        if spec not in self.levels:
            raise InputError(f"no level {quoted(spec)} is on offer. Choose {listed(self.levels, 'or')}")
        return self.levels[spec]

    def _game_seen_from(self, seat: int) -> Game:
        if isinstance(self._source, Simulation):
            return self._source.notebook(seat, "basic").game
        if seat != 1:
            raise InputError("only a simulated game has other seats")
        return self._source

    def _show(self, viewpoint: Viewpoint, event: int | None = None) -> Reply:
        position = self.position(viewpoint)
        real = self._real(viewpoint)
        changed = None if real.game == position.game else tuple(Alignment(real.lines, position.lines).changed)
        timeline = position.timeline(self.levels.values())
        return Reply((Exploration(timeline, viewpoint, changed, self._seating(position), event),))

    def _seating(self, position: ExploredGame) -> Seating | None:
        if not isinstance(self._source, Simulation):
            return None
        history = self._source.history
        held = history.deal.by_place(history.table)
        players = dict(zip(history.table.players, self._source.levels, strict=True))
        return Seating(players, tuple(card in held[place] for card, place in position.cells))


def _number(word: str) -> int:
    if not is_number(word):
        raise InputError(f"{quoted(word)} is not a whole number")
    return int(word)
