"""Inference apart from questioning: one game's events, read at every level from every seat."""

from collections import Counter
from itertools import pairwise
from time import thread_time

from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.levels import Level
from cluesat.deduction.rule_sets import rule_set
from cluesat.experiments.records import Reading, Study
from cluesat.game.chance import Luck
from cluesat.game.history import History
from cluesat.game.state import State
from cluesat.model.events import Suggestion
from cluesat.model.play import whose_turn
from cluesat.players.loop import Loop
from cluesat.players.seat import Seat
from cluesat.players.standard import Basic


class _NeverAccuses(Basic):
    def accuse(self, seat: Seat) -> None:
        return None


def played_on(history: History, luck: Luck) -> History:
    """The game's questions, then BASIC's until it has the envelope in every seat. Each event stands for a turn.

    A game ends when its quickest seat is done, so to stop there would flatter the weaker levels.
    """
    table = history.table
    questions = tuple(event for event in history.events if isinstance(event, Suggestion))
    state = State(History(table, history.deal, earlier=questions), luck, whose_turn(table, questions))
    seats = len(table.players)
    loop = Loop(state, [_NeverAccuses] * seats, ["basic"] * seats, luck)
    return loop.play(until=lambda: all(chair.seat.notebook.solution for chair in loop.chairs)).history


def study(history: History, luck: Luck) -> Study:
    history = played_on(history, luck)
    layout = layout_of(history.table)
    turns = len(history.events)
    readings = {
        str(level): Reading(solved=0, marks=[0] * (turns + 1), rules={}, events=0, sat_calls=0, seconds=0.0)
        for level in Level
    }
    found = Study(readings, positions=0, ahead=0, sooner=0)
    for player in history.table.players:
        facts = game_facts(history.seen_by(player), layout)
        engines = {level: _read(layout, facts, level, readings[level]) for level in Level}
        clauses, perfect = engines[Level.CLAUSES], engines[Level.PERFECT]
        racing = range(1, _solved_at(clauses) + 1)
        found.positions += len(racing)
        found.ahead += sum(perfect.unknown_after[turn] != clauses.unknown_after[turn] for turn in racing)
        found.sooner += _solved_at(perfect) < _solved_at(clauses)
    return found


def _read(layout: Layout, facts: list[Facts], level: Level, reading: Reading) -> Engine:
    """Read one seat's game at one level, and add its figures to those of the other seats."""
    started = thread_time()
    engine = Engine(layout, rule_set(level))
    for one in facts:
        engine.add(one)
    reading.seconds = round(reading.seconds + thread_time() - started, 6)
    for turn, (before, after) in enumerate(pairwise([layout.cells, *engine.unknown_after])):
        reading.marks[turn] += (before ^ after).bit_count()
    reading.rules = dict(Counter(reading.rules) + Counter(step.rule.label for step in engine.grid.steps))
    reading.solved += _solved_at(engine)
    reading.events += len(facts) - 1
    reading.sat_calls += engine.backbone.sat_calls if engine.backbone else 0
    return engine


def _solved_at(engine: Engine) -> int:
    return next(turn for turn, unknown in enumerate(engine.unknown_after) if not (unknown & engine.layout.envelope))
