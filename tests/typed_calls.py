"""This file calls the library as people do. `.ci/run` has mypy check it, and a test runs it."""

from pathlib import Path

import numpy as np

import cluesat
from cluesat import Accusation, Answer, Claim, Deck, Event, Has, Level, Notebook, OneOf, Row, RuleSet, Suggestion


def calls(folder: Path) -> list[Row]:
    deck = Deck(["Plum", "Green"], ("Rope", "Knife"), (f"Room {number}" for number in range(3)))
    notebook = Notebook.new({"Ann": 2, "Bob": None}, level=Level.CLAUSES, edition=deck, piles={}, title="A test")
    cards = ["Plum", "Rope", "Room 1"]
    events: list[Event] = [Suggestion("Ann", cards, [Answer("Bob", True)]), OneOf("Bob", {"Plum", "Rope"})]
    for event in events:
        notebook.record(event)
    notebook.insert(np.int64(1), Accusation("Bob", cards, correct=False).to_dict())
    notebook.replace(3, notebook.line(3))
    notebook.at(np.int64(2)).save(bytes(folder / "game.clue"))
    cluesat.loads(cluesat.load(folder / "game.clue", RuleSet("basic", add="full-hand")).to_dict())
    claims: list[Claim] = ["Bob has Rope", events[0] & ~Has("Ann", "Green") | events[1]]
    cluesat.odds(notebook).chance(claims[0], given=claims[1])
    cluesat.odds(notebook).draw(np.int64(2), seed="a word")
    cluesat.suggest(cluesat.simulate(np.int64(3), ["basic", "clauses"]).notebook(np.int64(1)).at(2), top=np.int64(2))
    cluesat.State.new(np.int64(3), board=True, suspects=iter(["Plum", "Green", "White"])).resample(1, np.int64(2))
    results = cluesat.bench(
        {"a": "basic", "b": RuleSet("counting")}, players=np.arange(3, 5), games=np.int64(1), jobs=1
    )
    return list(results.rows)
