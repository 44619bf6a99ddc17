"""Many games in SQLite, behind a few functions, as a game server would keep them.

Run: python examples/game_store.py
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import cluesat


def open_store(path: str) -> sqlite3.Connection:
    store = sqlite3.connect(path, isolation_level=None)
    store.execute("CREATE TABLE IF NOT EXISTS games (id INTEGER PRIMARY KEY, notes TEXT NOT NULL)")
    return store


def new_game(store: sqlite3.Connection, players: list[str], me: str, hand: list[str]) -> int:
    notebook = cluesat.Notebook.new(players, me=me, hand=hand)
    (game,) = store.execute("INSERT INTO games (notes) VALUES (?) RETURNING id", [cluesat.dumps(notebook)]).fetchone()
    return int(game)


def notebook_of(store: sqlite3.Connection, game: int) -> cluesat.Notebook:
    row = store.execute("SELECT notes FROM games WHERE id = ?", [game]).fetchone()
    if row is None:
        raise KeyError(game)
    return cluesat.loads(row[0])


@contextmanager
def editing(store: sqlite3.Connection, game: int) -> Iterator[cluesat.Notebook]:
    """What is done to the notebook is stored whole or not at all, and no other writer comes between."""
    with store:
        store.execute("BEGIN IMMEDIATE")
        notebook = notebook_of(store, game)
        yield notebook
        store.execute("UPDATE games SET notes = ? WHERE id = ?", [cluesat.dumps(notebook), game])


def main() -> None:
    store = open_store(":memory:")
    game = new_game(store, ["Ann", "Bob", "Cat"], "Ann", ["Plum", "Rope", "Knife", "Hall", "Study", "Lounge"])
    with editing(store, game) as notebook:
        notebook.record("Bob asks Plum, Rope, Kitchen; Cat shows")
        notebook.record({"type": "has", "place": "Bob", "card": "Green"})
    try:
        with editing(store, game) as notebook:
            notebook.replace(2, "Bob has Kitchen")
    except cluesat.Contradiction as error:
        print("Refused, as events", error.events, "cannot both be true")

    notebook = notebook_of(store, game)
    print("Event 2 is still:", notebook.line(2))
    print("Can Cat have Green or Rope?", notebook.possible(cluesat.Has("Cat", "Green") | cluesat.Has("Cat", "Rope")))
    store.close()


if __name__ == "__main__":
    main()
