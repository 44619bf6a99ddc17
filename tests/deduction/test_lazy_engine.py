"""A seat's notebook puts off its work. Whenever it is read, it says what any notebook would."""

import pickle
from dataclasses import replace
from random import Random

from cluesat import Notebook, RuleSet
from cluesat.deduction.facts import game_facts
from cluesat.deduction.layout import layout_of
from cluesat.deduction.lazy_engine import SeatNotebook
from tests.games import simulated, small_game
from tests.scale import seeds

RULES = RuleSet().labels[1:]


def cells(notebook):
    view = notebook.view
    return view.yes, view.no, view.unknown


READINGS = {
    "solution": lambda notebook: notebook.solution,
    "candidates": lambda notebook: notebook.candidates,
    "cells": cells,
    "needs": lambda notebook: set(notebook.view.needs),
    "news": lambda notebook: notebook.view.added_marks(notebook.turn),
}
RARE_READINGS = {
    "marks": lambda notebook: notebook.marks,
    "course": lambda notebook: notebook.view.unknown_after,
    "copy": lambda notebook: pickle.loads(pickle.dumps(notebook)).marks,
}


def test_it_reads_as_one_that_took_each_event_in_turn():
    whole_games = [simulated(seed, players=3 + seed % 4).seen_by("P1") for seed in seeds(30)]
    for seed, game in enumerate([*whole_games, *map(small_game, seeds(400))]):
        random = Random(seed)
        rules = RuleSet(
            random.choice(["clauses", "perfect"]), without=random.sample(RULES, random.choice([0, 0, 1, 3]))
        )
        start = replace(game, events=())
        plain = Notebook(start, rules)
        lazy = SeatNotebook(start, rules)
        facts = game_facts(game, layout_of(game.table))
        for number, event in enumerate(game.events, 1):
            plain.record(event)
            if not lazy.record_lazily(event, facts[number]):
                lazy.record(event)
            readings = RARE_READINGS if random.random() < 0.03 else READINGS
            for name in random.sample(list(readings), random.choice([0, 1, 1, 2])):
                assert readings[name](lazy) == readings[name](plain), (seed, number, name)
        assert cells(lazy) == cells(plain)
