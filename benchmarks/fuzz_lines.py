"""Odd lines for the grammar: each must give events or a ClueError. Then how the time grows with a line's length.

Run: python benchmarks/fuzz_lines.py [MINUTES] [FIRST SEED]    (ten by default, on one core)
"""

import sys
import time
from collections import Counter
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from cluesat.notation.spoken.synonyms import known_words
from common import best_time

import cluesat
from cluesat.notation.checks import scene_of
from cluesat.notation.lines import read_event
from cluesat.notation.speech import read_line

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.speech import TABLES, Speaker, notebook_at

MARKS = [*"?,;.:!-–/()&+#\"“”'’{}\\", "??", "->", "\t", "\u0301", "\u200b", "\ud800", "ß", "İ", "🔪", "0", "\n"]
LONG_LINES = {
    "a list": lambda words: "dad has " + "rope and " * (words // 2),
    "fillers": lambda words: "um " * words + "dad has rope",
    "vague names": lambda words: "dad had " + "p " * words,
    "small words": lambda words: "mum asked " + "with the " * (words // 2),
    "players": lambda words: "mum asked plum rope hall " + "dad, " * words + "passed",
    "many facts": lambda words: "dad had rope and " * (words // 4) + "mum has hall",
}


def spoiled(line, game, random):
    pool = [*sorted(known_words()), *MARKS * 4, *(*game.table.players, *game.table.deck.cards) * 4]
    words = line.split()
    for _ in range(random.choice([1, 1, 2, 3, 8, 40])):
        at = random.randrange(len(words) + 1)
        word = random.choice(pool)
        choices = [
            [],
            [word],
            [word[: random.randint(1, 3)]],
            words[at : at + 3] * 2,
            ["".join(words[at : at + 1]) + word],
        ]
        words[at : at + random.randint(0, 1)] = random.choice(choices)
    return " ".join(words)


def outcome_of_speech(line, meant, scene):
    with suppress(cluesat.InputError):
        meant = (read_event(line, scene),)
    try:
        events = read_line(line, scene).events
    except cluesat.InputError:
        return "said, and refused"
    if events != meant:
        print(f"MISREAD {line!a}")
    return "said, and read rightly" if events == meant else "MISREAD"


def outcome_of_noise(line, header):
    try:
        notebook = cluesat.loads(header + line, "basic")
    except cluesat.ClueError:
        return "spoiled, and refused"
    assert cluesat.loads(cluesat.dumps(notebook), "basic").game == notebook.game, ascii(line)
    return "spoiled, and a game"


def fuzz(minutes, first_seed):
    games = [notebook_at(header).game for header in TABLES]
    tally = Counter()
    slowest = 0, ""
    end = time.monotonic() + 60 * minutes
    for seed in count(first_seed):
        if time.monotonic() > end:
            break
        header, game = TABLES[seed % len(TABLES)], games[seed % len(TABLES)]
        line, meant = Speaker(game, seed).line()
        tally[outcome_of_speech(line, meant, scene_of(game))] += 1
        noise = spoiled(line, game, Random(seed))
        start = time.perf_counter()
        tally[outcome_of_noise(noise, header)] += 1
        slowest = max(slowest, (time.perf_counter() - start, noise))
    print(*(f"{outcome}: {times:,}" for outcome, times in sorted(tally.items())), sep="\n")
    print(f"slowest: {1e3 * slowest[0]:.0f} ms, {len(slowest[1].split())} words")


def attempt(line, scene):
    with suppress(cluesat.InputError):
        read_line(line, scene)


def growth():
    scene = scene_of(notebook_at(TABLES[0]).game)
    lengths = (16, 32, 64, 128, 1024, 100_000)
    print("ms for lines of", *lengths, "words")
    for name, line in LONG_LINES.items():
        print(name, *(f"{1e3 * best_time(partial(attempt, line(words), scene)):.1f}" for words in lengths))


if __name__ == "__main__":
    growth()
    fuzz(float(sys.argv[1]) if sys.argv[1:] else 10, int(sys.argv[2]) if sys.argv[2:] else 1)
