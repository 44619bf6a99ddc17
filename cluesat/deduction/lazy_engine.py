"""The notebook of a seat in a game that the computer referees. It does no work until it is read."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

from cluesat.deduction.backbone import Backbone
from cluesat.deduction.cnf import USUAL_SAT
from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.grid import Grid, RuleFunction
from cluesat.deduction.layout import Course, Hand, Layout, View, layout_of
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import BASIC, RuleSet, has_basic, ignores_order
from cluesat.deduction.rules import hand_sizes
from cluesat.kernels import switch
from cluesat.model.events import Event, Game
from cluesat.model.limits import MOST_STEPS, OverBudget

# The rules of BASIC and COUNTING in bulk: on all rows at once, and with no reasons.


@lru_cache(maxsize=256)
def shared_out(layout: Layout, rules: RuleSet) -> tuple[Sequence[Hand] | None, tuple[RuleFunction, ...]]:
    """The holders to count in bulk, or None if these rules cannot go in bulk; and the functions that are left."""
    if not has_basic(rules):
        return None, rules.functions
    harder = rules.functions[len(BASIC.functions) :]
    if harder[:1] == (hand_sizes,) and not layout.unsized:
        return layout.holders, harder[1:]
    return layout.slots, harder


def settle_in_bulk(grid: Grid, changed: int, holders: Sequence[Hand]) -> None:
    """Until nothing more follows from the cells that have changed. Some deal must fit.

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


# An engine for events that are known to be true. It takes in all that have come since it was last read, at once.


class Sketch(Engine):
    """Its marks are those of an engine that took each event in turn, but it cannot tell when or why they were made."""

    def __init__(self, layout: Layout, rules: RuleSet, waiting: list[Facts]) -> None:
        super().__init__(layout, rules)
        self.waiting = waiting
        self.unknown_when_read: dict[int, int] = {}
        """By the number of the last event at the time."""
        self.stirring_events: set[int] = set()
        """Some events that are known to have led to a mark."""
        self.is_settled = False
        self._holders, self._functions = shared_out(layout, rules)
        self._seen_in_bulk = 0
        """The marks that the rules which go in bulk have already seen."""

    def _new_backbone(self) -> Backbone:
        """Whoever chooses another solver or encoding means to time it, so that is not spared its calls."""
        if switch.are_on() and has_basic(self.rules) and self.rules.sat == USUAL_SAT and not self.layout.unsized:
            from cluesat.deduction.compiled_backbone import CompiledBackbone

            return CompiledBackbone(self.layout)
        return super()._new_backbone()

    def catch_up(self, event: int, only_solution: bool) -> None:
        """`event` is the number of the last. For `only_solution`, the search may stop once two envelopes fit."""
        grid = self.grid
        all_held = 0
        all_lacked = 0
        for facts in self.waiting:
            all_held |= facts.holds
            all_lacked |= facts.lacks
        has_new_marks = grid.write(all_held, all_lacked)
        if has_new_marks and len(self.waiting) == 1 and event - 1 in self.unknown_when_read:
            self.stirring_events.add(event)
        if self._reads_clues:
            grid.budget.left = MOST_STEPS
            for facts in self.waiting:
                if facts.clues or facts.wrong or facts.shows:
                    grid.note_clues(facts)
        self.waiting.clear()
        self.is_settled = False
        try:
            self._settle_all(may_stop=only_solution and event in self.stirring_events)
        except OverBudget:
            raise self._refusal(event) from None
        if self.is_settled:
            self.unknown_when_read[event] = grid.unknown

    def _settle_all(self, may_stop: bool) -> None:
        grid = self.grid
        backbone = self.backbone
        if grid.stirred or grid.fresh:
            self._run_easier_rules()
            if backbone:
                backbone.forget_vouching()
        if backbone:
            if may_stop and backbone.finds_two_envelopes(grid):
                return
            while cross := next(backbone.rule(grid), None):
                grid.write(0, cross.lacks)
                self._run_easier_rules()
        grid.stirred = 0
        grid.fresh.clear()
        self.is_settled = True

    def _run_easier_rules(self) -> None:
        grid = self.grid
        progress = True
        while progress:
            progress = False
            if self._holders is not None and (changed := grid.stirred & ~self._seen_in_bulk):
                settle_in_bulk(grid, changed, self._holders)
                self._seen_in_bulk = grid.yes | grid.no
            for rule in self._functions:
                for _, holds, lacks, _, _ in rule(grid):
                    progress |= grid.write(holds, lacks)
                if progress:
                    break


# The notebook of a seat in a game that the computer referees. It does no work until it is read.


class SeatNotebook(Notebook):
    """The solution, the candidates and the view come from a sketch.

    Whatever else is asked of it, such as a mark with its reason, makes it work out the game event by event. From
    then on it is a notebook like any other.
    """

    def __init__(self, game: Game, rules: RuleSet) -> None:
        self._open(game, rules)
        layout = layout_of(game.table)
        self._sketch = Sketch(layout, rules, game_facts(game, layout)) if ignores_order(rules) else None

    @cached_property
    def _engine(self) -> Engine:  # type: ignore[override]
        engine = self._worked_out(self.game)
        self._sketch = None
        return engine

    @classmethod
    def _type_of_copies(cls) -> type[Notebook]:
        return Notebook

    def _tell(self, event: Event, facts: Facts) -> bool:
        with self._lock:
            sketch = self._sketch
            if sketch is None:
                return False
            self._events.append(event)
            sketch.waiting.append(facts)
            if facts.leaves:
                self._scene = self._scene.after((event,))
            return True

    def _up_to_date(self, only_solution: bool = False) -> Engine:
        sketch = self._sketch
        if sketch is None:
            return self._engine
        if sketch.waiting or not sketch.is_settled:
            sketch.catch_up(len(self._events), only_solution)
        return sketch

    @property
    def view(self) -> View:
        with self._lock:
            engine = self._up_to_date()
            if isinstance(engine, Sketch):
                return engine.view(_LateCourse(self, engine, len(self._events)))
            return super().view


tell_later = SeatNotebook._tell
"""Take note of a true event with its facts. False if the notebook is worked out, and so must `record` it."""


class _LateCourse(Course):
    """What the sketch cannot tell is worked out when it is asked for."""

    __slots__ = ("_notebook", "_sketch")

    def __init__(self, notebook: Notebook, sketch: Sketch, last_event: int) -> None:
        self._notebook = notebook
        self._sketch = sketch
        self.last_event = last_event

    def unknown_after(self) -> tuple[int, ...]:
        return self._notebook.at(self.last_event).view.unknown_after

    def added_marks(self, event: int) -> bool:
        read = self._sketch.unknown_when_read
        if event in self._sketch.stirring_events:
            return True
        if event in read and event - 1 in read:
            return read[event] != read[event - 1]
        return self._notebook.at(event).view.added_marks(event)

    def __reduce__(self) -> tuple[type[Course], tuple[tuple[int, ...]]]:
        return Course, (self.unknown_after(),)
