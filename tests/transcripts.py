"""This module writes out seeded games through the released interface alone, so that any release can play them.

`tests/data/transcripts` holds the games of the first release.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cluesat

EXACT_PLAYERS = ("basic", "counting", "clauses", "perfect", "most-crosses", "bluffer")
"""These players use only whole numbers, sums and products, so no machine or library changes their games."""

TABLES = {
    "3-players": {"players": 3},
    "6-players": {"players": 6, "seed": 2},
    "master-detective": {"players": 5, "edition": "master-detective"},
    "against-basic": {"players": 3, "against": "basic", "seed": 3},
    "3-on-the-board": {"players": 3, "board": True},
    "6-on-the-board": {"players": 6, "board": True, "seed": 2},
    "highest-roll": {
        "players": 3,
        "board": True,
        "first": "roll",
        "edition": "orchid",
        "suspects": "Plum,Orchid,Green",
    },
    "inference": {"players": 4, "inference": True, "seed": 4},
}

SAVED_PRACTICE = Path(__file__).parent / "data/formats/practice-1.json"
SAVED_ACTIONS = 30


class Erratic(cluesat.Player):
    """A player that draws on its generator in every decision, so one call more or less to a hook changes its games."""

    level = "basic"

    def ask(self, seat):
        return [seat.random.choice(cards) for cards in seat.notebook.candidates]

    def show(self, seat, asker, cards):
        return seat.random.choice(cards)

    def accuse(self, seat):
        odds_against = 15 if seat.ending else 40
        return self.ask(seat) if seat.random.randrange(odds_against) == 0 else seat.notebook.solution

    def move(self, seat, choices):
        rooms = [choice for choice in choices if choice in seat.notebook.deck.rooms]
        return seat.random.choice(rooms or choices)


def bench_records(table, players, games):
    """Return the records of one run, without the figures that depend on the machine or on the solver's search."""
    rows = {name: name for name in players} | {"erratic": Erratic}
    with tempfile.TemporaryDirectory() as folder:
        cluesat.bench(rows, games=games, jobs=1, out=folder, **TABLES[table])
        records = [json.loads(line) for line in Path(folder, "games.jsonl").read_text().splitlines()]
    for record in records:
        del record["seconds"]
        for reading in record["study"]["levels"].values() if record["study"] else ():
            del reading["seconds"], reading["sat_calls"]
    return records


def _typed_lines():
    """Yield every line that a turn may need, round after round. Those that the rules forbid are simply refused."""
    deck = cluesat.Notebook.new(["A", "B"]).deck
    for number in range(40):
        yield from (f"show {card}" for card in deck.cards)
        yield "passage" if number % 2 else "roll"
        yield "roll"
        yield f"toward {deck.rooms[number % 9]}"
        yield f"ask {deck.suspects[number % 6]}, {deck.weapons[number % 5]}"
        yield "end"


def practice_played_on(against=None):
    """Cut a saved practice game short, play on by typed lines against these opponents, and return its actions."""
    saved = json.loads(SAVED_PRACTICE.read_text())
    del saved["actions"][SAVED_ACTIONS:]
    if against:
        saved["practice"]["against"] = against
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "game.json")
        file.write_text(json.dumps(saved))
        command = [sys.executable, "-m", "cluesat", "practice", "game.json"]
        subprocess.run(command, input="\n".join(_typed_lines()).encode(), capture_output=True, cwd=folder)
        return json.loads(file.read_text())["actions"]
