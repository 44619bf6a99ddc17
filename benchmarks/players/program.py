"""This script measures what a move costs over the pipe, and checks that a built-in player is as strong behind it.

Run: python -m benchmarks.players.program [GAMES]    (about a minute; it needs Node.js)
"""

import shlex
import sys
from statistics import median
from time import perf_counter

import cluesat
from benchmarks.versions import ROOT

ROUNDS = 5


def program(*words):
    return f"program(command={shlex.join(map(str, words))!r})"


def microseconds_a_question(spec, seats):
    bot = cluesat.player(spec).inner  # The seats are at its level already.
    bot.ask(seats[0])
    start = perf_counter()
    for seat in seats:
        bot.ask(seat)
    return (perf_counter() - start) / len(seats) * 1e6


if __name__ == "__main__":
    notebooks = [cluesat.simulate(seed).notebook(1) for seed in range(20)]
    seats = [cluesat.Seat.of(notebook.at(turn)) for notebook in notebooks for turn in range(notebook.turn)]
    relayed = program(sys.executable, ROOT / "examples/relay.py", "most-crosses")
    players = {
        "in this process": "most-crosses",
        "bot.js": program("node", ROOT / "examples/bot.js"),
        "relay.py": relayed,
    }
    rounds = [[microseconds_a_question(spec, seats) for spec in players.values()] for _ in range(ROUNDS)]
    times = [median(each) for each in zip(*rounds, strict=True)]
    for name, time in zip(players, times, strict=True):
        print(f"{name:16} {time:6.0f} µs a question, {time / times[0]:5.1f} times the first")
    games = int(sys.argv[1]) if sys.argv[1:] else 1000
    print(cluesat.bench({"direct": "most-crosses", "relayed": relayed}, against="perfect", games=games).table())
