"""This script times the companion from a typed line to the redrawn screen, and measures the error of its advice.

The time includes saving the file and working out the odds and the advice.

Run: python -m benchmarks.apps.companion
"""

import io
import tempfile
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median

import cluesat
from benchmarks.common import best_time, played, start_of
from cluesat.apps.companion import Companion
from cluesat.cli.io import show
from cluesat.display.screens import part_screen
from cluesat.notation.lines import write_event
from cluesat.notation.storage import Journal
from cluesat.strategy import adviser


def take_and_draw(companion, line):
    for part in companion.take(line).parts:
        show(partial(part_screen, part))


def line_times(players, folder):
    for deal in range(1, 11):
        game, path = played(players, deal), Path(folder, f"{players}-{deal}.clue")
        start_of(game).save(path)
        companion = Companion(Journal(path))
        for event in game.events:
            with redirect_stdout(io.StringIO()):
                seconds = best_time(partial(take_and_draw, companion, write_event(event, game.table)), repeats=1)
            yield seconds


def advice_errors():
    """Yield the error in the best question's `bits_left`, and how far that question trails the true best.

    The truth is the same scoring on 100,000 deals, or on all of them if there are fewer.
    """
    for players in (3, 4, 5, 6):
        for turn in (0, 4, 8, 12):
            notebook = cluesat.Notebook(played(players, 1)).at(turn)
            best = cluesat.suggest(notebook).suggestions[0]
            usual = adviser.MANY_DEALS
            adviser.MANY_DEALS = 100_000
            truth = {question.cards: question.bits_left for question in cluesat.suggest(notebook, top=324).suggestions}
            adviser.MANY_DEALS = usual
            yield abs(best.bits_left - truth[best.cards]), truth[best.cards] - min(truth.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for players in (4, 6):
            times = list(line_times(players, folder))
            print(f"{players} players: median {median(times) * 1e3:.0f} ms, worst {max(times) * 1e3:.0f} ms")
    errors, losses = zip(*advice_errors(), strict=True)
    print(f"bits_left is off by at most {max(errors):.3f}, and it trails the true best by {max(losses):.3f}")
