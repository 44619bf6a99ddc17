"""The notebook: a game, and all that one level of inference makes of it.

`Notebook` reads each line into events and hands their facts to an `Engine`, which makes the marks. An edit winds the
engine back to the event before it, and plays the rest again. A query goes to the SAT solver, whatever the level. The
functions at the end load a notebook, and write it as text, JSON or CNF.
"""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple

from cluesat.deduction.cnf import DIRECT, ENCODINGS, NATIVE, Formula
from cluesat.deduction.contradictions import blame_for, catch_up, check_fits
from cluesat.deduction.engine import Clue, Engine, Mark, MarkBook, Reader, clues_of
from cluesat.deduction.facts import ALWAYS, Condition, Facts, condition_of, event_facts, game_facts, with_clauses_of
from cluesat.deduction.grid import Clash
from cluesat.deduction.layout import OpenCellHistory, View, layout_of
from cluesat.deduction.levels import Level
from cluesat.deduction.rule_sets import PERFECT, RuleSet, rule_set
from cluesat.errors import InputError, located
from cluesat.model.arguments import AnyPath, Whole, file_path, whole
from cluesat.model.cards import Cards, Deck, Table
from cluesat.model.events import Combinable, Event, Game, Known
from cluesat.model.limits import MAX_EVENTS, TOO_MANY_EVENTS, one_budget
from cluesat.model.words import counted, quoted
from cluesat.notation.checks import check_departures, scene_of
from cluesat.notation.json_file import game_data, write_json
from cluesat.notation.lines import write_event
from cluesat.notation.names import Lexicon
from cluesat.notation.query import Claim, claim_from, events_from
from cluesat.notation.set_up import Dummies, Piles, Sizes, new_game, new_table
from cluesat.notation.storage import ENDINGS, GameData, check_size, parse_game, read_game, save_file, save_game
from cluesat.notation.text_file import write_text

if TYPE_CHECKING:
    from cluesat.counting.comparison import Comparison

# Edits, undo and redo


class Edit(NamedTuple):
    """A change that replaces the events `gone` with the events `come`, starting at event `number`."""

    number: int
    gone: tuple[Event, ...]
    come: tuple[Event, ...]

    def inverse(self) -> "Edit":
        return Edit(self.number, self.come, self.gone)

    def made_to(self, events: list[Event]) -> list[Event]:
        """Return the events as they are after this edit."""
        before = events[: self.number - 1]
        after = events[self.number - 1 + len(self.gone) :]
        return [*before, *self.come, *after]


def last_line_of(game: Game) -> Edit:
    """Return the edit that added the game's last event, and any others that were read from the same line."""
    if not game.events:
        raise InputError("there is nothing to undo")
    origins = game.origins[len(game.events) - 1 :]
    first = game.origins.index(origins[0]) if origins else len(game.events) - 1
    return Edit(first + 1, (), game.events[first:])


class Changes:
    """The stacks of edits to undo and to redo. When no edit is left to undo, the game's last line is undone."""

    def __init__(self) -> None:
        self._done: list[Edit] = []
        self._undone: list[Edit] = []

    def note(self, edit: Edit) -> None:
        self._done.append(edit)
        self._undone.clear()

    def note_added(self, number: int, events: tuple[Event, ...]) -> None:
        """Note events that were added at the end. A single one needs no entry, unless something else has changed."""
        if self._done or len(events) > 1:
            self._done.append(Edit(number, (), events))
        self._undone.clear()

    def undo(self, game: Game, make: Callable[[Edit], None]) -> None:
        last = self._done[-1] if self._done else last_line_of(game)
        make(last.inverse())
        del self._done[-1:]
        self._undone.append(last)

    def redo(self, make: Callable[[Edit], None]) -> None:
        if not self._undone:
            raise InputError("there is nothing to redo")
        make(self._undone[-1])
        self._done.append(self._undone.pop())

    def copy(self) -> "Changes":
        twin = Changes()
        twin._done = list(self._done)
        twin._undone = list(self._undone)
        return twin


# The notebook


class Notebook:
    """One player's, or a spectator's, notes on a game.

    Make one with `cluesat.load`, `cluesat.loads` or `Notebook.new`. `Notebook(other.game, level)` reads
    another notebook's game at any level.

    Threads may share one: each call holds a lock, and so sees all of an event or none of it.

    Args:
        game: The set-up and the events, as another notebook's `game` gives them.
        level: The name of a level, a spec such as `clauses(without=full-hand)`, or a `RuleSet`.

    Raises:
        Contradiction: The level's rules find that no deal fits the game.

    >>> notebook = cluesat.load("examples/friday.clue")
    >>> cluesat.Notebook(notebook.game, "basic")
    <Notebook of 'Ann', level basic, 9 events>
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
        self._scene = scene_of(game)
        self._marks: dict[tuple[str, str], Mark] | None = None
        self._changes = Changes()
        self._searcher: Engine | None = None
        """A second engine that answers queries, if the notebook's own is not at level PERFECT."""

    def _worked_out(self, game: Game) -> Engine:
        engine = Engine(layout_of(game.table), self._rules, self._reader_of(self._events))
        catch_up(engine, game)
        return engine

    def _reader_of(self, events: list[Event]) -> Reader | None:
        if not self._rules.own:
            return None
        from cluesat.deduction.rule_notebook import reader_of

        return reader_of(self._start, events)

    def _up_to_date(self, only_solution: bool = False) -> Engine:
        """Return an engine whose marks are current, though it may lack their reasons. The lock must be held.

        If `only_solution` is set, marks that do not decide the solution may be missing.
        """
        return self._engine

    @classmethod
    def _type_of_copies(cls) -> "type[Notebook]":
        return cls

    @classmethod
    def new(
        cls,
        players: Iterable[str] | Mapping[str, Whole | None],
        *,
        me: str | None = None,
        hand: Iterable[str] = (),
        level: str | RuleSet = "perfect",
        edition: str | Deck = "classic",
        hands: Sizes | None = None,
        piles: Piles | None = None,
        answering: str | None = None,
        title: str = "",
        board: bool | None = None,
        face_up: Iterable[str] = (),
        questions: Whole | None = None,
        dummies: Dummies = (),
    ) -> "Notebook":
        """Start a notebook before the first event. The arguments mean what the header lines of a game file do.

        Args:
            players: The names in order of play, or a mapping from each name to its hand size.
            me: The owner of the notebook, or None for a spectator.
            hand: The owner's cards.
            level: The name of a level, a spec, or a `RuleSet`.
            edition: The name of an edition, or a `Deck`.
            hands: The hand sizes, or "in order" if the first players have the extra cards.
            piles: The names and sizes of any piles that no player holds.
            answering: "first" if only the first player who can shows a card, "everyone", or "yes-or-no".
            title: A title for the game.
            board: Whether the game is played on the board.
            face_up: The cards that everyone sees from the start.
            questions: How many different cards a question names. By default it names one of each category.
            dummies: The players who answer, and never take a turn.

        Raises:
            InputError: The set-up is not a possible one.

        >>> cluesat.Notebook.new(["Ann", "Bob", "Cat"])
        <Notebook of 'a spectator', level perfect, 0 events>
        """
        table = new_table(players, edition, hands, piles, answering, face_up, questions, dummies)
        return cls(new_game(table, me, hand, title, board=board), level)

    def record(self, event: Claim) -> Event:
        """Add an event, given as a line of text, an object or its JSON form, and return it as it was understood.

        A `Query` is recorded as a fact. A line may mean several events, and then the last is returned. If this raises,
        the notebook is as it was. The same holds for `insert`, `replace`, `remove`, `undo` and `redo`.

        Raises:
            InputError: The event cannot be read, or names something that the game lacks.
            Contradiction: The rules find that no deal fits the game with this event.
            TooHard: The marks would take more work than is allowed.

        >>> notebook = cluesat.Notebook.new(["Ann", "Bob", "Cat"])
        >>> event = notebook.record("Bob has Rope")
        >>> notebook["Rope", "envelope"].value
        'no'
        """
        with self._lock:
            events = events_from(event, self._scene)
            self._append(events)
        return events[-1]

    def add_events(self, events: tuple[Event, ...]) -> None:
        """Add the events of one line, which the notation has already read and checked. `record` takes any other."""
        with self._lock:
            self._append(events)

    def _append(self, events: tuple[Event, ...]) -> None:
        engine = self._engine
        before = len(self._events)
        if before + len(events) > MAX_EVENTS:
            raise InputError(TOO_MANY_EVENTS)
        self._marks = None
        scene = self._scene
        try:
            for event in events:
                self._events.append(event)
                facts = event_facts(event, len(self._events), engine.layout, scene.gone)
                if isinstance(event, Known):
                    self._check_clauses(facts)
                engine.add(facts)
                scene = scene.after((event,))
        except BaseException as error:
            del self._events[before:]
            self._engine = self._engine_until(before, self._events)
            if isinstance(error, Clash):
                raise blame_for(error, engine, replace(self._start, events=(*self._events, *events))) from None
            raise
        self._scene = scene
        self._changes.note_added(before + 1, events)

    def _check_clauses(self, new: Facts) -> None:
        """Refuse a claim that would take the game's recorded claims past their limit of clauses."""
        _, *earlier = self._engine.facts
        total = with_clauses_of(new, 0)
        for event, facts in zip(self._events, earlier, strict=False):
            if isinstance(event, Known):
                total = with_clauses_of(facts, total)

    def insert(self, turn: Whole, event: Claim) -> Event:
        """Insert an event as number `turn`, and return it as it was understood. It raises as `record` does."""
        with self._lock:
            return self._put(self._number(turn, 1, self.turn + 1), (), event)

    def replace(self, turn: Whole, event: Claim) -> Event:
        """Replace event number `turn`, and return the new event as it was understood. It raises as `record` does."""
        with self._lock:
            number = self._number(turn, 1, self.turn)
            return self._put(number, (self._events[number - 1],), event)

    def _put(self, number: int, gone: tuple[Event, ...], given: Claim) -> Event:
        events = events_from(given, scene_of(self.game, before=number))
        self._edit(Edit(number, gone, events))
        return events[-1]

    def remove(self, turn: Whole) -> Event:
        """Remove event number `turn` and return it. Raise InputError if there is no such event."""
        with self._lock:
            number = self._number(turn, 1, self.turn)
            event = self._events[number - 1]
            self._edit(Edit(number, (event,), ()))
        return event

    def undo(self) -> None:
        """Take back the last change. If there is none, as after loading, remove the events of the game's last line.

        Raises:
            InputError: The game has no events.

        >>> notebook = cluesat.load("examples/friday.clue")
        >>> notebook.undo()
        >>> notebook.turn
        8
        """
        with self._lock:
            self._changes.undo(self.game, self._make)

    def redo(self) -> None:
        """Make again the change that was last taken back. Raise InputError if there is none."""
        with self._lock:
            self._changes.redo(self._make)

    def _edit(self, edit: Edit) -> None:
        self._make(edit)
        self._changes.note(edit)

    def _make(self, edit: Edit) -> None:
        """Apply an edit, and work out again all the events from it on."""
        events = edit.made_to(self._events)
        if len(events) > MAX_EVENTS:
            raise InputError(TOO_MANY_EVENTS)
        kept = edit.number - 1
        start = replace(self._start, origins=self._start.origins[:kept])
        edited = replace(start, events=tuple(events))
        check_departures(edited)
        if any(isinstance(event, Known) for event in edit.come):
            game_facts(edited, self._engine.layout)  # This refuses too many clauses, those before the edit included.
        engine = self._engine_until(kept, events)
        catch_up(engine, edited)
        self._start = start
        self._scene = scene_of(edited)
        self._events = events
        self._engine = engine
        self._marks = None
        self._searcher = None

    def _engine_until(self, event: int, events: list[Event]) -> Engine:
        """Return an engine that is wound back to `event`, and that will go on with `events`."""
        return self._engine.until(event, self._reader_of(events))

    def _number(self, turn: Whole, least: int, most: int) -> int:
        number = whole(turn, "the number of an event")
        if not least <= number <= most:
            raise InputError(f"no event {quoted(number)}: the game has {counted(self.turn, 'event')}")
        return number

    def line(self, turn: Whole) -> str:
        """Return event number `turn` as a line of text, which `record` reads as just that event."""
        with self._lock:
            return write_event(self._events[self._number(turn, 1, self.turn) - 1], self._start.table)

    def possible(self, claim: Claim) -> bool:
        """Return whether some deal that fits the events makes the claim true, whatever the notebook's level.

        Args:
            claim: A line of text, an event, or events combined with `&`, `|` and `~`.

        Raises:
            InputError: The claim cannot be read.
            TooHard: The answer would take more work than is allowed.

        >>> cluesat.load("examples/friday.clue").possible("Bob has Rope")
        False
        """
        return self.deal_meeting(self.condition_for(claim)) != 0

    def proves(self, claim: Claim) -> bool:
        """Return whether every deal that fits the events makes the claim true. It takes a claim as `possible` does.

        >>> cluesat.load("examples/friday.clue").proves("Cat has Scarlett or Cat has Conservatory")
        True
        """
        return self.deal_meeting(self.condition_for(claim).denied()) == 0

    def witness(self, claim: Claim) -> dict[str, str] | None:
        """Return a fitting deal that makes the claim true, as the place of each card, or None if there is none.

        >>> cluesat.load("examples/friday.clue").witness("Cat has Scarlett")["Scarlett"]
        'Cat'
        """
        deal = self.deal_meeting(self.condition_for(claim))
        places = dict(layout_of(self._start.table).names(deal))
        return {card: places[card] for card in self.deck.cards} if deal else None

    def condition_for(self, claim: Claim) -> Condition:
        """Return a claim as a condition on cells, for `deal_meeting`. Users call `possible` or `proves`."""
        query = claim if isinstance(claim, Combinable) else claim_from(claim, self._scene)
        return condition_of(query, layout_of(self._start.table), self._scene)

    def deal_meeting(self, condition: Condition) -> int:
        """Return a fitting deal that meets a condition, as a bitmask of cells, or 0 if there is none."""
        with self._lock:
            if self._rules == PERFECT:
                return self._engine.deal_meeting(condition)
            searcher = self._searcher or Engine(layout_of(self._start.table), PERFECT)
            self._searcher = None  # An exception could leave it half-way through an event.
            if len(searcher.facts) <= len(self._events):
                catch_up(searcher, self.game)
            self._searcher = searcher
            return searcher.deal_meeting(condition)

    def __getitem__(self, cell: tuple[str, str]) -> Mark:
        """Return the mark at `[card, place]`."""
        card, place = self._scene.names.cell(cell)
        return self._marked().get((card, place), Mark(card, place))

    __iter__ = None  # Without this, Python would try to iterate by calling __getitem__(0).

    @property
    def marks(self) -> list[Mark]:
        """Every tick and cross, in the order in which they were made."""
        return list(self._marked().values())

    def _marked(self) -> dict[tuple[str, str], Mark]:
        with self._lock:
            if self._marks is None:
                self._marks = MarkBook().up_to_date(self._engine)
            return self._marks

    @property
    def clues(self) -> list[Clue]:
        """The open clues, oldest first. Below CLAUSES there are none.

        An unnamed player's show, or a clause of a recorded claim, is among them once only one place could meet it.
        """
        with self._lock:
            return clues_of(self._engine)

    @property
    def solution(self) -> Cards | None:
        """The envelope's card of each category, once all of them are proved."""
        with self._lock:
            engine = self._up_to_date(only_solution=True)
            cards = engine.grid.yes >> engine.layout.envelope_shift
        return self.deck.names(cards) if cards.bit_count() == len(engine.layout.slots) else None

    @property
    def candidates(self) -> tuple[tuple[str, ...], ...]:
        """For each category, the cards that may still be in the envelope."""
        with self._lock:
            engine = self._up_to_date()
            return engine.layout.by_category(~engine.grid.no >> engine.layout.envelope_shift)

    @property
    def view(self) -> View:
        """The marks and the open clues as bitmasks."""
        with self._lock:
            return self._engine.view(OpenCellHistory(self._engine.unknown_after))

    @property
    def rules(self) -> RuleSet:
        """The rules that make its marks."""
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
        """The events so far, oldest first."""
        with self._lock:
            return tuple(self._events)

    @property
    def table(self) -> Table:
        """The deck, the players and the rules."""
        return self._start.table

    @property
    def deck(self) -> Deck:
        """The cards, by category."""
        return self._start.table.deck

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, clockwise."""
        return self._start.table.players

    @property
    def places(self) -> tuple[str, ...]:
        """The columns: the players, any piles, any cards "face up", and "envelope"."""
        return self._start.table.places

    @property
    def me(self) -> str | None:
        """The owner's name, or None for a spectator."""
        return self._start.me

    @property
    def hand(self) -> tuple[str, ...]:
        """The owner's cards."""
        return self._start.hand

    @property
    def game(self) -> Game:
        """The set-up and the events so far, as a frozen value."""
        return replace(self._start, events=self.events)

    def at(self, turn: Whole) -> "Notebook":
        """Return a new notebook as this one stood after event number `turn`. The set-up is 0.

        Raises:
            InputError: There is no such event.

        >>> cluesat.load("examples/friday.clue").at(0)["Wrench", "Cat"].value
        'unknown'
        """
        twin = object.__new__(self._type_of_copies())
        with self._lock:
            turn = self._number(turn, 0, self.turn)
            events = tuple(self._events[:turn])
            twin._open(replace(self._start, events=events, origins=self._start.origins[:turn]), self._rules)
            twin._engine = self._engine_until(turn, twin._events)
        return twin

    def copy(self) -> "Notebook":
        """Return an independent notebook with the same notes, and the same changes to undo."""
        with self._lock:
            twin = self.at(self.turn)
            twin._changes = self._changes.copy()
        return twin

    def compare(self, other: "Notebook | str | RuleSet") -> "Comparison":
        """Return the marks and the chances that differ between this notebook and another.

        Args:
            other: Another position of the same table, or a level at which to read this one.

        Raises:
            InputError: The two have other cards or other players.
            Contradiction: No deal fits one of them. Below `perfect`, that may be found only when the odds are read.

        >>> notebook = cluesat.load("examples/friday.clue")
        >>> tried = notebook.copy()
        >>> _ = tried.record("Bob has Lounge")
        >>> ("Lounge", "envelope", "unknown", "no") in notebook.compare(tried).marks
        True
        """
        from cluesat.counting.comparison import Comparison

        own = self.copy()
        return Comparison(own, Notebook(own.game, other) if isinstance(other, str | RuleSet) else snapshot(other))

    def to_dict(self) -> dict[str, Any]:
        """Return the game as a JSON file has it. `cluesat.loads` takes it back."""
        return game_data(self.game)

    def save(self, path: AnyPath) -> None:
        """Write the game to a file, whole or not at all.

        A name that ends in `.json` gets JSON, one that ends in `.html` gets a page to click on, and any other gets
        text. If another game is there and some of it would be lost, it is kept as `NAME.bak`.
        """
        file = file_path(path, "path")
        with self._lock:  # Or an older state of the game could be written over a newer one.
            if file.lower().endswith(ENDINGS["html"]):
                save_file(file, dumps(self, "html"))
            else:
                save_game(self.game, file)

    __copy__ = copy

    def __deepcopy__(self, memo: dict[int, Any]) -> "Notebook":
        return self.copy()

    def __reduce__(self) -> tuple[Callable[..., "Notebook"], tuple[Game, RuleSet]]:
        return self._type_of_copies(), (self.game, self.rules)

    def __repr__(self) -> str:
        return f"<Notebook of {self.me or 'a spectator'!r}, level {self.rules}, {counted(self.turn, 'event')}>"

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


def supposition_for(notebook: Notebook, given: Claim | None) -> Condition:
    """Return the condition that a query takes as given. Raise InputError if no fitting deal meets it."""
    if given is None:
        return ALWAYS
    with located("in what is given", then=", "):
        condition = notebook.condition_for(given)
    if not notebook.deal_meeting(condition):
        raise InputError("what is given is impossible: it is true in no deal that fits the events", "given")
    return condition


def check_notebook(notebook: object) -> None:
    if not isinstance(notebook, Notebook):
        raise InputError(f"{quoted(notebook)} is not a Notebook. Open a file with cluesat.load")


def snapshot(notebook: Notebook) -> Notebook:
    """Return a copy to work on, in which no other thread can write meanwhile."""
    check_notebook(notebook)
    return notebook.copy()


def perfected(notebook: Notebook) -> Notebook:
    """Return an independent notebook of the same game, at level perfect."""
    check_notebook(notebook)
    return notebook.copy() if notebook.rules == PERFECT else Notebook(notebook.game)


# Loading and writing


UNCHECKED = "it would take too long to check that a deal fits these events. The marks hold if the events are true"


def checked_notebook(game: Game, level: str | RuleSet, warn: Callable[[str], None] = warnings.warn) -> Notebook:
    """Return the notebook of a game, or raise Contradiction if no deal fits it, whatever the level."""
    rules = rule_set(level)
    with one_budget():
        is_checked = check_fits(game)
        notebook = Notebook(game, rules)
    if not is_checked and rules.level is not Level.PERFECT:
        warn(UNCHECKED)
    return notebook


def load(path: AnyPath, level: str | RuleSet = "perfect") -> Notebook:
    """Open a game file, text or JSON, and return its notebook.

    Args:
        path: The file, or `-` for standard input.
        level: The name of a level, a spec, or a `RuleSet`.

    Raises:
        InputError: The file cannot be read as a game.
        Contradiction: No deal fits the game. This is checked at every level.
        TooHard: The marks would take more work than is allowed.

    >>> cluesat.load("examples/friday.clue")["Wrench", "Cat"].value
    'yes'
    """
    return checked_notebook(read_game(file_path(path, "path")), level)


def loads(text: GameData, level: str | RuleSet = "perfect") -> Notebook:
    """Read a game from a string or a dict, and return its notebook.

    Args:
        text: The content of a game file, text or JSON, or the dict of its JSON.
        level: The name of a level, a spec, or a `RuleSet`.

    Raises:
        InputError: The text cannot be read as a game.
        Contradiction: No deal fits the game. This is checked at every level.

    >>> cluesat.loads("players: Ann, Bob, Cat").players
    ('Ann', 'Bob', 'Cat')
    """
    return checked_notebook(parse_game(text, "text"), level)


def dumps(notebook: Notebook, form: str = "text") -> str:
    """Return a notebook's game as a file would hold it. The level is no part of it.

    Args:
        notebook: The notebook to write.
        form: "text", "json", or "html" for the explorer as one page that needs no Python and no network.

    Raises:
        InputError: There is no such form, or the game is too large for a file.

    >>> text = cluesat.dumps(cluesat.load("examples/friday.clue"))
    >>> cluesat.loads(text).turn
    9
    """
    check_notebook(notebook)
    chosen = Lexicon("form", ["text", "json", "html"], {"clue": "text"}).find(form)
    if chosen == "html":
        from cluesat.display.web import explorer_page

        return explorer_page(notebook.game)
    content = write_json(notebook.game) if chosen == "json" else write_text(notebook.game)
    check_size(content, "the game")
    return content


def cnf(notebook: Notebook, encoding: str = "seqcounter") -> Formula:
    """Return the formula of a notebook's game, as a PySAT `CNF` whose models are the deals that fit.

    Args:
        notebook: The notebook. Its level makes no difference.
        encoding: One of PySAT's cardinality encodings, or "direct", which has no helper variables and far more clauses.

    Raises:
        InputError: There is no such encoding, or the direct one would be too large.

    >>> from pysat.solvers import Solver
    >>> formula = cluesat.cnf(cluesat.load("examples/friday.clue"))
    >>> with Solver(bootstrap_with=formula.clauses) as solver:
    ...     solver.solve(assumptions=[formula.variable("Rope", "Bob")])
    False
    """
    check_notebook(notebook)
    choices = [DIRECT, *(name for name in ENCODINGS if name != NATIVE)]
    return Formula(notebook.game, Lexicon("encoding", choices).find(encoding))
