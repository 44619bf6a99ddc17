"""The notebook of a seat in a game that the computer referees. It does no work until it is read.

The referee's events are known to be true, and most players ask only for the marks and never for their reasons. So
`SeatNotebook` queues the events, and `LazyEngine` takes in all that are waiting at once. It applies the rules of BASIC
and COUNTING to every row together, and keeps no reasons.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.grid import Grid, RuleFunction
from cluesat.deduction.layout import Hand, Layout, OpenCellHistory, View, layout_of
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import BASIC, RuleSet, has_basic, ignores_order
from cluesat.deduction.rules import hand_sizes
from cluesat.model.events import Event, Game
from cluesat.model.limits import MOST_STEPS, OverBudget

# The easy rules in bulk


@lru_cache(maxsize=256)
def _split_rules(layout: Layout, rules: RuleSet) -> tuple[Sequence[Hand] | None, tuple[RuleFunction, ...]]:
    """Return the holders to count in bulk, or None if these rules cannot run in bulk, and the other functions."""
    if not has_basic(rules):
        return None, rules.functions
    harder = rules.functions[len(BASIC.functions) :]
    if harder[:1] == (hand_sizes,) and not layout.unsized:
        return layout.holders, harder[1:]
    return layout.slots, harder


def settle_in_bulk(grid: Grid, changed: int, holders: Sequence[Hand]) -> None:
    """Apply the easy rules until nothing more follows from the `changed` cells. Some deal must fit.

    The envelope's two rules are those of a hand, for a slot of one card.
    """
    layout = grid.layout
    yes = grid.yes
    possible = yes | grid.unknown
    while changed:
        unknown = possible ^ yes
        ticked = 0
        once = 0
        twice = 0
        for shift in layout.shifts:
            column = possible >> shift
            twice |= once & column
            once |= column
            ticked |= yes >> shift
        taken_rows = (ticked & layout.cards) * layout.spread
        open_rows = (twice & ~ticked & layout.cards) * layout.spread
        possible &= yes | ~taken_rows
        yes = possible & ~open_rows
        unknown_after_rows = possible ^ yes
        changed |= unknown ^ unknown_after_rows
        for cells, size, _, _ in holders:
            if cells & changed and cells & unknown_after_rows:
                if (cells & yes).bit_count() == size:
                    possible &= yes | ~cells
                elif (cells & possible).bit_count() == size:
                    yes |= cells & possible
        changed = unknown_after_rows ^ possible ^ yes
    grid.write(yes, layout.cells ^ possible)


# The engine and the notebook


class LazyEngine(Engine):
    """An engine for true events. It has the same marks as any other, but cannot tell when or why they were made."""

    def __init__(self, layout: Layout, rules: RuleSet, waiting: list[Facts]) -> None:
        self.waiting = waiting
        super().__init__(layout, rules)
        self.unknown_when_read: dict[int, int] = {}
        """The open cells at each reading, by the number of the last event at the time."""
        self.marking_events: set[int] = set()
        """Some events that are known to have led to a mark."""
        self.is_settled = False
        self._holders, self._functions = _split_rules(layout, rules)
        self._seen_in_bulk = 0
        """The marks that `settle_in_bulk` has already seen."""

    def catch_up(self, event: int, only_solution: bool) -> None:
        """Take in the waiting events, the last of which is number `event`.

        If `only_solution` is set, the search may stop once two envelopes are known to fit.
        """
        grid = self.grid
        all_held = 0
        all_lacked = 0
        for facts in self.waiting:
            all_held |= facts.holds
            all_lacked |= facts.lacks
        has_new_marks = grid.write(all_held, all_lacked)
        if has_new_marks and len(self.waiting) == 1 and event - 1 in self.unknown_when_read:
            self.marking_events.add(event)
        if self._reads_clues:
            grid.budget.left = MOST_STEPS
            for facts in self.waiting:
                if facts.clues or facts.wrong or facts.wide:
                    grid.note_clues(facts)
        self.waiting.clear()
        self.is_settled = False
        try:
            self._settle_all(may_stop=only_solution and event in self.marking_events)
        except OverBudget:
            raise self._refusal(event) from None
        if self.is_settled:
            self.unknown_when_read[event] = grid.unknown

    def _settle_all(self, may_stop: bool) -> None:
        grid = self.grid
        backbone = self.backbone
        if grid.newly_marked or grid.fresh:
            self._run_easier_rules()
            if backbone:
                backbone.forget_coverage()
        if backbone:
            if may_stop and backbone.finds_two_envelopes(grid):
                return
            while cross := next(backbone.rule(grid), None):
                grid.write(0, cross.lacks)
                self._run_easier_rules()
        grid.newly_marked = 0
        grid.fresh.clear()
        self.is_settled = True

    def _run_easier_rules(self) -> None:
        grid = self.grid
        progress = True
        while progress:
            progress = False
            if self._holders is not None and (changed := grid.newly_marked & ~self._seen_in_bulk):
                settle_in_bulk(grid, changed, self._holders)
                self._seen_in_bulk = grid.yes | grid.no
            for rule in self._functions:
                for _, holds, lacks, _, _ in rule(grid):
                    progress |= grid.write(holds, lacks)
                if progress:
                    break


class SeatNotebook(Notebook):
    """A notebook whose solution, candidates and view come from a lazy engine.

    Whatever else is asked of it, such as a mark with its reason, makes it work out the game event by event. From
    then on it is a notebook like any other.
    """

    def __init__(self, game: Game, rules: RuleSet) -> None:
        self._open(game, rules)
        layout = layout_of(game.table)
        self._lazy_engine = LazyEngine(layout, rules, game_facts(game, layout)) if ignores_order(rules) else None

    @cached_property
    def _engine(self) -> Engine:  # type: ignore[override]
        engine = self._worked_out(self.game)
        self._lazy_engine = None
        return engine

    @classmethod
    def _type_of_copies(cls) -> type[Notebook]:
        return Notebook

    def record_lazily(self, event: Event, facts: Facts) -> bool:
        """Queue a true event with its facts. Return False if the notebook is worked out, and so must `record` it."""
        with self._lock:
            lazy_engine = self._lazy_engine
            if lazy_engine is None:
                return False
            self._events.append(event)
            lazy_engine.waiting.append(facts)
            if facts.leaves:
                self._scene = self._scene.after((event,))
            return True

    def _up_to_date(self, only_solution: bool = False) -> Engine:
        lazy_engine = self._lazy_engine
        if lazy_engine is None:
            return self._engine
        if lazy_engine.waiting or not lazy_engine.is_settled:
            lazy_engine.catch_up(len(self._events), only_solution)
        return lazy_engine

    @property
    def view(self) -> View:
        with self._lock:
            engine = self._up_to_date()
            if isinstance(engine, LazyEngine):
                return engine.view(_LazyHistory(self, engine, len(self._events)))
            return super().view


class _LazyHistory(OpenCellHistory):
    """A history that works out what the lazy engine cannot tell, but only when it is asked."""

    __slots__ = ("_lazy_engine", "_notebook")

    def __init__(self, notebook: Notebook, lazy_engine: LazyEngine, last_event: int) -> None:
        self._notebook = notebook
        self._lazy_engine = lazy_engine
        self.last_event = last_event

    def unknown_after(self) -> tuple[int, ...]:
        return self._notebook.at(self.last_event).view.unknown_after

    def added_marks(self, event: int) -> bool:
        read = self._lazy_engine.unknown_when_read
        if event in self._lazy_engine.marking_events:
            return True
        if event in read and event - 1 in read:
            return read[event] != read[event - 1]
        return self._notebook.at(event).view.added_marks(event)

    def __reduce__(self) -> tuple[type[OpenCellHistory], tuple[tuple[int, ...]]]:
        return OpenCellHistory, (self.unknown_after(),)
