"""This script times exact odds against the same count in plain Python, and against the model counter Ganak.

Run: pip install pyganak && python -m benchmarks.counting.counter
"""

import tracemalloc
from collections import defaultdict
from functools import partial
from statistics import median

from pysat.formula import CNF

import cluesat
from benchmarks.common import best_time, played
from cluesat.deduction.dimacs import write_dimacs


def plain_odds(notebook):
    """Count the fitting deals, in all and for each cell, by the same method in plain dictionaries.

    The open cards are placed in deck order. A state is the space left in each holder, and the clues not yet met.
    """
    view = notebook.view
    layout, needs = view.layout, view.needs
    start = tuple(hand.most - (hand.cells & view.yes).bit_count() for hand in layout.holders), frozenset(needs)
    later, layers, reach = view.unknown, [], {start: 1}
    for card in range(layout.width):
        row = later & layout.spread << card
        if not row:
            continue
        later ^= row
        expiring = frozenset(need for need in needs if not need & later)
        options = [
            (holder, cell, frozenset(need for need in needs if need & cell))
            for holder, hand in enumerate(layout.holders)
            if (cell := hand.cells & row)
        ]
        edges, after = [], defaultdict(int)
        for state, ways in reach.items():
            rooms, unmet = state
            for holder, cell, met in options:
                if rooms[holder] and expiring.isdisjoint(left := unmet - met):
                    child = (*rooms[:holder], rooms[holder] - 1, *rooms[holder + 1 :]), left
                    after[child] += ways
                    edges.append((state, ways, cell, child))
        layers.append(edges)
        reach = after
    finish, cells = dict.fromkeys(reach, 1), defaultdict(int)
    for edges in reversed(layers):
        before = defaultdict(int)
        for state, ways, cell, child in edges:
            if ahead := finish.get(child):
                before[state] += ahead
                cells[cell] += ways * ahead
        finish = before
    return finish[start], cells


def ganak_count(notebook, clauses):
    from pyganak import Counter  # No extra installs it, and the other comparisons run without it.

    counter = Counter()
    counter.add_clauses(clauses)
    counter.set_sampling_set(list(range(1, notebook.view.layout.size + 1)))
    return counter.count()


def positions(players, games, turns, edition="classic"):
    for deal in range(1, games + 1):
        notebook = cluesat.Notebook(played(players, deal, edition=edition))
        yield from (notebook.at(turn) for turn in turns if turn <= notebook.turn)


def compare(title, notebooks, rival):
    """Print our times beside those of `rival`, which takes a notebook and returns its count and its seconds."""
    ours, theirs = [], []
    for notebook in notebooks:
        count, seconds = rival(notebook)
        assert count == cluesat.odds(notebook).deals
        ours.append(best_time(partial(cluesat.odds, notebook)))
        theirs.append(seconds)
    ratios = [their / our for their, our in zip(theirs, ours, strict=True)]
    print(
        f"{title}, {len(ours)} positions: ours median {median(ours) * 1e3:.2f} ms, worst {max(ours) * 1e3:.1f} ms; "
        f"theirs median {median(theirs) * 1e3:.1f} ms, worst {max(theirs) * 1e3:.0f} ms; "
        f"ratio of totals {sum(theirs) / sum(ours):.1f}, median {median(ratios):.1f}, least {min(ratios):.1f}",
        flush=True,
    )


def timed(work):
    found = []
    seconds = best_time(lambda: found.append(work()), repeats=1)
    return found[0], seconds


def plain(notebook):
    return timed(lambda: plain_odds(notebook)[0])


def ganak(notebook):
    return timed(partial(ganak_count, notebook, CNF(from_string=write_dimacs(notebook.game)).clauses))


def thirty_cards():
    times, peaks = [], []
    for notebook in positions(6, 5, (0, 2, 4, 6, 9, 12), "master-detective"):
        times.append(best_time(partial(cluesat.odds, notebook), repeats=1))
        tracemalloc.start()
        assert cluesat.odds(notebook).exact
        peaks.append(tracemalloc.get_traced_memory()[1] / 2**20)
        tracemalloc.stop()
    print(f"30 cards: median {median(times) * 1e3:.0f} ms, worst {max(times) * 1e3:.0f} ms, {max(peaks):.0f} MB")


if __name__ == "__main__":
    mix = {players: list(positions(players, 10, (0, 2, 4, 6, 9, 12, 16))) for players in (3, 4, 5, 6)}
    for players, notebooks in mix.items():
        compare(f"plain Python, {players} players", notebooks, plain)
    compare("plain Python, all", [notebook for notebooks in mix.values() for notebook in notebooks], plain)
    thirty_cards()
    # Ganak gets only mid-game positions, since it takes minutes on earlier ones.
    compare("Ganak", [nb for players in mix for nb in positions(players, 2, (3 * players - 2, 3 * players + 1))], ganak)
