"""This script measures the size of an exported page, the time to make it, and Python's part of a click.

Run: python -m benchmarks.apps.explorer
"""

from functools import partial
from statistics import median

import cluesat
from benchmarks.common import best_time
from cluesat.apps.explorer import ExploredGame
from cluesat.display.web import drawn_reason, explorer_page


def page_of(game):
    return explorer_page(game)


if __name__ == "__main__":
    game = cluesat.simulate(1, "basic", players=6).notebook(2).at(40).game
    seconds = best_time(partial(page_of, game), repeats=1)
    print(f"40 events, six players: {len(page_of(game).encode()) / 1e3:.0f} KB in {seconds:.1f} s")
    position = ExploredGame(game)
    clicks = [
        best_time(
            lambda event=event, cell=cell: drawn_reason(position.reason(cluesat.Level.PERFECT, event, cell)), repeats=1
        )
        for event in (10, 20, 40)
        for cell in range(len(position.cells))
    ]
    print(f"a click: median {median(clicks) * 1e3:.0f} ms, worst {max(clicks) * 1e3:.0f} ms")
