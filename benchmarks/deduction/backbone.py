"""This script times PERFECT after each recorded line, against a fresh Minicard backbone for each event.

Run: python -m benchmarks.deduction.backbone
"""

from functools import partial

from pysat.solvers import Minicard

import cluesat
from benchmarks.common import best_time, played, start_of
from cluesat.deduction.cnf import at_most_constraints, clauses
from cluesat.deduction.engine import Engine
from cluesat.deduction.facts import game_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.rule_sets import PERFECT
from cluesat.notation.lines import write_event

GAMES = 40


def fresh_backbones(game):
    """Compute each event's backbone the textbook way, and return the last with the number of SAT calls.

    To be fair to that way, it has native cardinality, makes each clause once, and lets each model prune the queries.
    """
    layout, formula, calls = layout_of(game.table), [], 0
    for facts in game_facts(game, layout):
        formula += clauses(facts, layout)
        with Minicard() as solver:
            for literals, most in at_most_constraints(layout):
                solver.add_atmost(literals, most)
            for clause in formula:
                solver.add_clause(clause)
            solver.solve()
            calls += 1
            candidates, backbone = set(solver.get_model()), set()
            while candidates:
                literal = candidates.pop()
                calls += 1
                if solver.solve([-literal]):
                    candidates.intersection_update(solver.get_model())
                else:
                    backbone.add(literal)
                    solver.add_clause([literal])
    return backbone, calls


def incremental(game, events):
    notebook = start_of(game)
    for event in events:
        notebook.record(event)
    return notebook


def solver_calls(game):
    engine = Engine(layout_of(game.table), PERFECT)
    for facts in game_facts(game, engine.layout):
        engine.add(facts)
    return engine.backbone.sat_calls


def whole_games():
    print("players  events  fresh µs  line µs  ratio  event object µs  ratio  SAT calls fresh, ours")
    for players in (3, 4, 5, 6):
        events = fresh = typed = objects = fresh_calls = calls = 0
        for deal in range(1, GAMES + 1):
            game = played(players, deal)
            lines = [write_event(event, game.table) for event in game.events]
            backbone, count = fresh_backbones(game)
            view = incremental(game, lines).view
            assert sum(1 << abs(literal) - 1 for literal in backbone) == view.yes | view.no
            events += len(lines) + 1
            fresh_calls += count
            calls += solver_calls(game)
            fresh += best_time(partial(fresh_backbones, game))
            typed += best_time(partial(incremental, game, lines))
            objects += best_time(partial(incremental, game, game.events))
        micro = 1e6 / events
        print(
            f"{players:7}  {events:6}  {fresh * micro:8.0f}  {typed * micro:7.0f}  {fresh / typed:5.1f}  "
            f"{objects * micro:15.0f}  {fresh / objects:5.1f}  {fresh_calls / events:15.1f}, {calls / events:.1f}"
        )


def pigeonhole():
    """Confine two hands of 7 to the same 14 of 30 cards, and check that a third hand then lacks those 14."""
    notebook = cluesat.Notebook.new(["A", "B", "C", "D"], edition="master-detective", hands="in order")
    cards = notebook.deck.cards
    for card in [*cards[::2], cards[1]]:
        notebook.record(cluesat.Lacks("A", card))
        notebook.record(cluesat.Lacks("B", card))
    assert all(notebook[card, "C"].value == "no" for card in cards[3::2])


if __name__ == "__main__":
    whole_games()
    print(f"30-card pigeonhole, all 32 events: {best_time(pigeonhole) * 1000:.0f} ms")
