"""Fuzz the reader. A line that is said must be read rightly or refused, and a spoiled file must not crash it.

It first shows how the time to read a line grows with its length.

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

from common import best_time

import cluesat
from cluesat.notation.checks import scene_of
from cluesat.notation.names import grammar_words
from cluesat.notation.speech import read_line

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.speech import FAMILY, Speaker, evening, sitting

MARKS = [
    *"?,;.:!-–/()&+#\"“”'’{}\\",
    "??",
    "->",
    "\t",
    "\u0301",
    "\u200b",
    "\u2028",
    "\ud800",
    "ß",
    "İ",
    "🔪",
    "0",
    "\n",
]
LONG_LINES = {
    "a list": lambda words: "dad has " + "rope and " * (words // 2),
    "hesitations": lambda words: "um " * words + "dad has rope",
    "vague names": lambda words: "dad had one of " + "p " * words,
    "small words": lambda words: "mum asked " + "with the " * (words // 2),
    "players": lambda words: "mum asked plum rope hall " + "dad, " * words + "passed",
    "many facts": lambda words: "dad had rope and " * (words // 4) + "mum has hall",
}


def spoiled(text, game, random):
    pool = [*sorted(grammar_words()), *MARKS * 4, *(*game.table.players, *game.table.deck.cards) * 4]
    words = text.split(" ")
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


def outcome_of_noise(text, claim, start):
    with suppress(cluesat.ClueError):
        start.possible(claim)
    try:
        notebook = cluesat.loads(text, "basic")
    except cluesat.ClueError:
        return "spoiled, and refused"
    assert cluesat.loads(cluesat.dumps(notebook), "basic").game == notebook.game, ascii(text)
    return "spoiled, and a game"


def fuzz(minutes, first_seed):
    tally = Counter()
    slowest = 0, ""
    end = time.monotonic() + 60 * minutes
    for seed in count(first_seed):
        if time.monotonic() > end:
            break
        for kind, line, is_sure in evening(seed):
            tally[f"{'said' if is_sure else 'loose talk'}, and {kind}"] += 1
            if kind not in ("read", "refused"):
                print(f"{kind} at seed {seed}: {line!a}")
        where, notebook = sitting(seed)
        header, game, random = cluesat.dumps(notebook), notebook.game, Random(seed)
        for number in range(12):
            line, _ = Speaker(game, where, f"noise {seed}/{number}").line()
            noise = spoiled(line, game, random)
            start = time.perf_counter()
            text = (
                spoiled(header, game, random) + line
                if number < 3
                else f"{noise}\n{header}"
                if number < 4
                else header + noise
            )
            tally[outcome_of_noise(text, noise, notebook)] += 1
            slowest = max(slowest, (time.perf_counter() - start, noise))
    print(*(f"{outcome}: {times:,}" for outcome, times in sorted(tally.items())), sep="\n")
    print(f"slowest: {1e3 * slowest[0]:.0f} ms, {len(slowest[1].split())} words")


def attempt(line, scene):
    with suppress(cluesat.InputError):
        read_line(line, scene)


def growth():
    scene = scene_of(cluesat.loads(FAMILY).game)
    lengths = (16, 32, 64, 128, 256, 100_000)
    print("ms for lines of", *lengths, "words")
    for name, line in LONG_LINES.items():
        print(name, *(f"{1e3 * best_time(partial(attempt, line(words), scene), 1):.1f}" for words in lengths))


if __name__ == "__main__":
    growth()
    fuzz(float(sys.argv[1]) if sys.argv[1:] else 10, int(sys.argv[2]) if sys.argv[2:] else 1)
