"""This script measures the time and SAT calls of PERFECT under each solver and encoding, on the same events.

Run: python -m benchmarks.deduction.solvers    (about three minutes)
"""

import cluesat
from cluesat.deduction.cnf import NATIVE
from cluesat.deduction.solver import WITH_NATIVE

SOLVERS = ("minicard", "gluecard4", "minisat22", "glucose4", "cadical195")
ENCODINGS = (NATIVE, "seqcounter", "totalizer", "sortnetwrk")
GAMES = 100


def spec(solver, encoding):
    return f"perfect(solver={solver},encoding={encoding})"


def cell(figures, usual):
    if figures is None:
        return ""
    assert figures.marks_by_turn == usual.marks_by_turn
    ratio = figures.microseconds_an_event / usual.microseconds_an_event
    return f"{figures.microseconds_an_event:.0f} µs ({ratio:.1f}×), {figures.sat_calls_an_event:.2f}"


if __name__ == "__main__":
    pairs = [(solver, encoding) for solver in SOLVERS for encoding in ENCODINGS]
    levels = [spec(solver, encoding) for solver, encoding in pairs if encoding != NATIVE or solver in WITH_NATIVE]
    for players in (4, 6):
        study = cluesat.bench("perfect", players=players, games=GAMES, inference_levels=levels, jobs=1).inference
        read = {figures.level: figures for figures in study.levels}
        print(f"\n| {players} players | {' | '.join(ENCODINGS)} |")
        for solver in SOLVERS:
            cells = [cell(read.get(spec(solver, encoding)), study.levels[0]) for encoding in ENCODINGS]
            print(f"| {solver} | {' | '.join(cells)} |")
