"""Inference apart from questioning: one game's events, read at every level from every seat."""

from collections import Counter
from time import process_time

from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import game_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.levels import Level
from cluesat.experiments.records import Reading, Study
from cluesat.game.chance import Luck
from cluesat.game.history import History
from cluesat.model.events import Suggestion
from cluesat.players.referee import Referee
from cluesat.players.standard import Basic


def played_on(history: History, luck: Luck) -> History:
    """The game's questions, then BASIC's until it has the envelope in every seat.

    A game ends when its quickest seat is done, so to stop there would flatter the weaker levels.
    """
    players = history.table.players
    referee, seat = Referee(history.table, [Basic] * len(players), luck), 0
    for event in history.events:
        if isinstance(event, Suggestion):
            referee.history.turns.append([])
            referee.announce(event)
            seat = referee.next_seat(players.index(event.by))
    while not all(view.notebook.solution for view in referee.seats):
        referee.history.turns.append([])
        referee.suggest(seat, referee.question(seat))
        seat = referee.next_seat(seat)
    return referee.history


def study(history: History, luck: Luck) -> Study:
    history, layout = played_on(history, luck), layout_of(history.table)
    turns = len(history.turns)
    rules = {level: Counter[str]() for level in Level}
    found = Study({str(level): Reading(0, [0] * (turns + 1), {}, 0, 0, 0.0) for level in Level}, 0, 0, 0)
    for seat in range(len(history.table.players)):
        facts = game_facts(history.seen_from(seat), layout)
        open_cells, solved = {}, {}
        for level in Level:
            reading, start = found.levels[level], process_time()
            engine, unknown = Engine(layout, level), [layout.cells]
            for one in facts:
                engine.add(one)
                unknown.append(engine.grid.unknown)
            reading.seconds = round(reading.seconds + process_time() - start, 6)
            open_cells[level] = unknown[1:]
            solved[level] = next(turn for turn, cells in enumerate(unknown[1:]) if not cells & layout.envelope)
            for turn in range(turns + 1):
                reading.marks[turn] += (unknown[turn] ^ unknown[turn + 1]).bit_count()
            rules[level].update(step.rule.label for step in engine.grid.steps)
            reading.rules = dict(rules[level])
            reading.solved += solved[level]
            reading.events += turns
            reading.sat_calls += engine.backbone.sat_calls if engine.backbone else 0
        racing = range(1, solved[Level.CLAUSES] + 1)
        found.positions += len(racing)
        found.ahead += sum(open_cells[Level.PERFECT][turn] != open_cells[Level.CLAUSES][turn] for turn in racing)
        found.sooner += solved[Level.PERFECT] < solved[Level.CLAUSES]
    return found
