"""The notebook: a game, and all that one level of inference makes of it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from threading import RLock
from typing import Any

from cluesat.deduction.effort import one_budget
from cluesat.deduction.engine import Engine
from cluesat.deduction.explain.contradiction import diagnose
from cluesat.deduction.facts import event_facts, game_facts
from cluesat.deduction.grid import Clash
from cluesat.deduction.layout import layout_of
from cluesat.deduction.levels import Level
from cluesat.deduction.marks import Clue, Mark, clues_of, marks_of
from cluesat.deduction.rule_sets import PERFECT, RuleSet, rule_set
from cluesat.deduction.view import Course, View
from cluesat.errors import InputError
from cluesat.model.arguments import file_path, whole
from cluesat.model.deck import Deck, Trio
from cluesat.model.events import Event
from cluesat.model.game import Game
from cluesat.model.limits import MAX_EVENTS, TOO_MANY_EVENTS
from cluesat.model.words import counted, quoted
from cluesat.notation.checking import check_event
from cluesat.notation.files import FilePath, parse_game, read_game
from cluesat.notation.lines import read_event
from cluesat.notation.names import names_of
from cluesat.notation.saving import save_game
from cluesat.notation.set_up import Sizes, new_game, new_table


class Notebook:
    """One player's, or a spectator's, notes on a game.

    Make one with `cluesat.load`, `cluesat.loads` or `Notebook.new`. `Notebook(other.game, level)` reads
    another notebook's game at any level.

    Threads may share one: each call holds a lock, and so sees all of an event or none of it.
    """

    def __init__(self, game: Game, level: str | RuleSet = "perfect") -> None:
        if not isinstance(game, Game):
            raise InputError("Notebook() takes a notebook's .game. To start afresh, call Notebook.new(players)")
        self._open(game, rule_set(level))
        self._engine = self._worked_out(game)

    def _open(self, game: Game, rules: RuleSet) -> None:
        self._lock = RLock()
        self._start = game
        self._rules = rules
        self._events = list(game.events)
        self._names = names_of(game.table)
        self._marks: dict[tuple[str, str], Mark] | None = None

    def _worked_out(self, game: Game) -> Engine:
        engine = Engine(layout_of(game.table), self._rules)
        with one_budget() as budget:
            try:
                for facts in game_facts(game, engine.layout):
                    engine.add(facts, budget)
            except Clash:
                raise diagnose(game) from None
        return engine

    def _up_to_date(self, only_solution: bool = False) -> Engine:
        """An engine with every mark, if not with the way to it, or with any solution. The lock must be held."""
        return self._engine

    @classmethod
    def _type_of_copies(cls) -> "type[Notebook]":
        return cls

    @classmethod
    def new(
        cls,
        players: Iterable[str] | Mapping[str, int | None],
        *,
        me: str | None = None,
        hand: Iterable[str] = (),
        level: str | RuleSet = "perfect",
        edition: str | Deck = "classic",
        hands: Sizes | None = None,
        piles: Mapping[str, int] | None = None,
        answering: str | None = None,
        title: str = "",
    ) -> "Notebook":
        """A notebook before the first event. The arguments mean what the header lines of a game file do."""
        return cls(new_game(new_table(players, edition, hands, piles, answering), me, hand, title), level)

    def record(self, event: str | Event) -> Event:
        """Add an event, given as a line of text or an object, and return it as it was understood.

        If this raises, the notebook is as it was.
        """
        event = read_event(event, self._names) if isinstance(event, str) else check_event(event, self._names)
        with self._lock:
            self._add(event)
        return event

    def _add(self, event: Event) -> None:
        engine = self._engine
        before = len(self._events)
        if before >= MAX_EVENTS:
            raise InputError(TOO_MANY_EVENTS)
        self._marks = None
        try:
            engine.add(event_facts(event, before + 1, engine.layout))
            self._events.append(event)
        except BaseException as error:
            del self._events[before:]
            self._engine = engine.until(before)
            if isinstance(error, Clash):
                raise diagnose(replace(self._start, events=(*self._events, event))) from None
            raise

    def __getitem__(self, cell: tuple[str, str]) -> Mark:
        """The mark at `[card, place]`."""
        card, place = self._names.cell(cell)
        return self._marked().get((card, place), Mark(card, place))

    __iter__ = None  # Without this, Python would try to iterate by calling __getitem__(0).

    @property
    def marks(self) -> list[Mark]:
        """Every tick and cross, in the order in which they were made."""
        return list(self._marked().values())

    def _marked(self) -> dict[tuple[str, str], Mark]:
        with self._lock:
            if self._marks is None:
                self._marks = marks_of(self._engine)
            return self._marks

    @property
    def clues(self) -> list[Clue]:
        """The open clues, oldest first. Below CLAUSES there are none."""
        with self._lock:
            return clues_of(self._engine)

    @property
    def solution(self) -> Trio | None:
        """The suspect, weapon and room in the envelope, once all three are proved."""
        with self._lock:
            engine = self._up_to_date(only_solution=True)
            cards = engine.grid.yes >> engine.layout.envelope_shift
        return self.deck.trio(cards) if cards.bit_count() == 3 else None

    @property
    def candidates(self) -> tuple[tuple[str, ...], ...]:
        """The suspects, the weapons and the rooms that may still be in the envelope."""
        with self._lock:
            engine = self._up_to_date()
            return engine.layout.by_category(~engine.grid.no >> engine.layout.envelope_shift)

    @property
    def view(self) -> View:
        """The marks and the open clues as bitmasks."""
        with self._lock:
            return self._engine.view(Course(self._engine.unknown_after))

    @property
    def rules(self) -> RuleSet:
        return self._rules

    @property
    def level(self) -> Level:
        """The level of the hardest of its rules."""
        return self.rules.level

    @property
    def turn(self) -> int:
        """The number of the last event; 0 before the first."""
        with self._lock:
            return len(self._events)

    @property
    def events(self) -> tuple[Event, ...]:
        with self._lock:
            return tuple(self._events)

    @property
    def deck(self) -> Deck:
        return self._start.table.deck

    @property
    def players(self) -> tuple[str, ...]:
        return self._start.table.players

    @property
    def places(self) -> tuple[str, ...]:
        """The columns: the players, any piles, and "envelope"."""
        return self._start.table.places

    @property
    def me(self) -> str | None:
        return self._start.me

    @property
    def hand(self) -> tuple[str, ...]:
        return self._start.hand

    @property
    def game(self) -> Game:
        """The set-up and the events so far, as a frozen value."""
        return replace(self._start, events=self.events)

    def at(self, turn: int) -> "Notebook":
        """A new notebook, as this one stood after that event."""
        turn = whole(turn, "the number of an event")
        if not 0 <= turn <= self.turn:
            raise InputError(f"no event {quoted(turn)}: the game has {counted(self.turn, 'event')}")
        twin = object.__new__(self._type_of_copies())
        twin._start = replace(self._start, origins=self._start.origins[:turn])
        twin._lock = RLock()
        twin._rules = self._rules
        twin._names = self._names
        twin._marks = None
        with self._lock:
            twin._events = self._events[:turn]
            twin._engine = self._engine.until(turn)
        return twin

    def copy(self) -> "Notebook":
        """An independent notebook with the same notes."""
        return self.at(self.turn)

    def save(self, path: FilePath) -> None:
        """Write the game to a file: JSON if its name ends in `.json`, and otherwise text."""
        with self._lock:  # Or an older state of the game could be written over a newer one.
            save_game(self.game, file_path(path, "path"))

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> "Notebook":
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., "Notebook"], tuple[Game, RuleSet]]:
        return self._type_of_copies(), (self.game, self.rules)

    def __repr__(self) -> str:
        return f"<Notebook of {self.me or 'a spectator'!r}, level {self.rules}, {counted(self.turn, 'event')}>"

    def _repr_html_(self) -> str:
        from cluesat.display.html.hooks import shown

        return shown(self)


def check_notebook(notebook: object) -> None:
    if not isinstance(notebook, Notebook):
        raise InputError(f"{quoted(notebook)} is not a Notebook. Open a file with cluesat.load")


def snapshot(notebook: Notebook) -> Notebook:
    """A copy to work on, which no other thread can write in meanwhile."""
    check_notebook(notebook)
    return notebook.copy()


def perfected(notebook: Notebook) -> Notebook:
    """An independent notebook of the same game, at level perfect."""
    check_notebook(notebook)
    return notebook.copy() if notebook.rules == PERFECT else Notebook(notebook.game)


def load(path: FilePath, level: str | RuleSet = "perfect") -> Notebook:
    """Open a game file, text or JSON. `-` is standard input."""
    return Notebook(read_game(file_path(path, "path")), level)


def loads(text: str | bytes, level: str | RuleSet = "perfect") -> Notebook:
    """Read a game from a string, text or JSON."""
    return Notebook(parse_game(text, "text"), level)
