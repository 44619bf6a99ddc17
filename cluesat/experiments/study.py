"""Inference apart from questioning: one game's events, read at each level from every seat."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from time import thread_time

from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.levels import Level
from cluesat.deduction.rule_sets import rule_set
from cluesat.experiments.records import Reading, Study
from cluesat.game.history import History


def study(history: History, levels: Sequence[str]) -> Study:
    layout = layout_of(history.table)
    turn_ends = list(accumulate(map(len, history.turns), initial=0))
    readings = {
        level: Reading(solved=0, marks=[0] * len(turn_ends), rules={}, events=0, sat_calls=0, seconds=0.0)
        for level in levels
    }
    found = Study(readings, positions=0, ahead=0, sooner=0)
    for player in history.table.players:
        facts = game_facts(history.seen_by(player), layout)
        unknown = {level: _read(layout, facts, turn_ends, level, readings[level]) for level in levels}
        if Level.CLAUSES in unknown and Level.PERFECT in unknown:
            _compare(layout, unknown[Level.CLAUSES], unknown[Level.PERFECT], found)
    return found


def _read(layout: Layout, facts: list[Facts], turn_ends: list[int], level: str, reading: Reading) -> list[int]:
    """Add one seat's figures at one level to those of the other seats, and give its open cells after each turn."""
    rules = rule_set(level)
    started = thread_time()
    engine = Engine(layout, rules)
    for one in facts:
        engine.add(one)
    reading.seconds = round(reading.seconds + thread_time() - started, 6)
    unknown = [engine.unknown_after[event] for event in turn_ends]
    for turn, (before, after) in enumerate(pairwise([layout.cells, *unknown])):
        reading.marks[turn] += (before ^ after).bit_count()
    reading.rules = dict(Counter(reading.rules) + Counter(step.rule.label for step in engine.grid.steps))
    solved = _solved_at(engine.grid.yes & layout.envelope, unknown)
    reading.solved += len(unknown) - 1 if solved is None else solved
    reading.unfinished += solved is None
    reading.events += len(facts) - 1
    reading.sat_calls += engine.backbone.sat_calls if engine.backbone else 0
    return unknown


def _solved_at(answers: int, unknown: list[int]) -> int | None:
    """The first turn after which the envelope has three ticks. `answers` are those that it has at the end."""
    if answers.bit_count() < 3:
        return None
    return next(turn for turn, cells in enumerate(unknown) if not cells & answers)


def _compare(layout: Layout, clauses: list[int], perfect: list[int], found: Study) -> None:
    def open_turns(unknown: list[int]) -> int:
        return sum(1 for cells in unknown[:-1] if cells & layout.envelope)

    racing = range(1, open_turns(clauses) + 1)
    found.positions += len(racing)
    found.ahead += sum(perfect[turn] != clauses[turn] for turn in racing)
    found.sooner += open_turns(perfect) < open_turns(clauses)
