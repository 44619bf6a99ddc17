"""Inference apart from questioning: one game's events, read at each level from every seat."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate, pairwise
from time import thread_time

from cluesat.deduction.catching_up import blame_for
from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import Facts, game_facts
from cluesat.deduction.grid import Clash
from cluesat.deduction.layout import Layout, layout_of
from cluesat.deduction.levels import Level
from cluesat.deduction.rule_notebook import reader_of
from cluesat.deduction.rule_sets import RuleSet
from cluesat.experiments.records import Reading, Study
from cluesat.game.history import History
from cluesat.model.game import Game


def study(history: History, levels: Mapping[str, RuleSet]) -> Study:
    """The levels are by their specs."""
    layout = layout_of(history.table)
    turn_ends = list(accumulate(map(len, history.turns), initial=0))
    readings = {
        level: Reading(solved=0, marks=[0] * len(turn_ends), rules={}, events=0, sat_calls=0, seconds=0.0)
        for level in levels
    }
    found = Study(readings, positions=0, ahead=0, sooner=0)
    for player in history.table.players:
        game = history.seen_by(player)
        facts = game_facts(game, layout)
        unknown = {}
        for level, rules in levels.items():
            engine = _worked_out(game, facts, rules, history, readings[level])
            unknown[level] = _read(engine, turn_ends, readings[level])
        if Level.CLAUSES in unknown and Level.PERFECT in unknown:
            _compare(layout, unknown[Level.CLAUSES], unknown[Level.PERFECT], found)
    return found


def _worked_out(game: Game, facts: list[Facts], rules: RuleSet, history: History, reading: Reading) -> Engine:
    """The time is added to the reading's. A user's rule is held against the true deal."""
    layout = layout_of(game.table)
    started = thread_time()
    engine = Engine(layout, rules, reader_of(game, list(game.events)) if rules.own else None)
    try:
        for one in facts:
            engine.add(one)
        reading.seconds = round(reading.seconds + thread_time() - started, 6)
        if rules.own:
            deal = sum(layout.at(place, cards) for place, cards in history.deal.by_place(game.table).items())
            engine.grid.copy().observe(Facts(0, deal, layout.cells ^ deal))
    except Clash as clash:
        raise blame_for(clash, engine, game) from None
    return engine


def _read(engine: Engine, turn_ends: list[int], reading: Reading) -> list[int]:
    """Add one seat's figures at one level to those of the other seats, and give its open cells after each turn."""
    layout = engine.layout
    unknown = [engine.unknown_after[event] for event in turn_ends]
    for turn, (before, after) in enumerate(pairwise([layout.cells, *unknown])):
        reading.marks[turn] += (before ^ after).bit_count()
    fired = Counter(reading.rules) + Counter(step.rule.label for step in engine.grid.steps)
    own = {rule.label: 0 for rule in engine.rules.own}  # A spec does not say what a user's are called.
    reading.rules = own | fired
    solved = _solved_at(engine.grid.yes & layout.envelope, unknown)
    reading.solved += len(unknown) - 1 if solved is None else solved
    reading.unfinished += solved is None
    reading.events += len(engine.facts) - 1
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
