"""The notebook of a seat in a game that the computer referees. It does no work until it is read."""

from functools import cached_property

from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.notebook import Notebook
from cluesat.deduction.rule_sets import RuleSet, ignores_order
from cluesat.deduction.sketch import Sketch
from cluesat.deduction.view import Course, View
from cluesat.model.events import Event
from cluesat.model.game import Game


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
