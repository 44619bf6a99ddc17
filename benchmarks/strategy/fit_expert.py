"""This script fits every number in cluesat/strategy/fitted.json, and overwrites that file.

It fits the habits and styles first, then the opponents' threats and the calibration, and last the worth of waiting.
Its games use seeds that nothing else uses.

Run: CLUESAT_KERNELS=always python -m benchmarks.strategy.fit_expert    (about fifteen minutes on two cores)
"""

import json
from itertools import chain

import msgspec

from benchmarks.common import in_parallel
from benchmarks.strategy.fit_calibration import fit_calibration, gains_in
from benchmarks.strategy.fit_habits import fit_accusing, fit_asking, watch
from benchmarks.strategy.fit_race import fit_prospects, fit_threat, race_in_field, sample_opponents
from cluesat.strategy.styles import FILE, Calibration, FittedNumbers

WATCHED_GAMES = 8000
CALIBRATION_GAMES = 2400
RACES = (range(1, 401), range(401, 3401))
FIRST_PROSPECTS = {"bits": -0.5, "and_another": 2.5}


def written(value, indent=""):
    """Return JSON with three significant figures, and a line for each record of numbers."""
    if not isinstance(value, dict):
        return f"{value:.3g}"
    items = [f"{json.dumps(name)}: {written(inner, indent + ' ')}" for name, inner in value.items()]
    if not any(isinstance(inner, dict) for inner in value.values()):
        return "{" + ", ".join(items) + "}"
    return "{\n" + ",\n".join(f"{indent} {item}" for item in items) + f"\n{indent}}}"


def save(record):
    """Write the numbers so far. Each step starts new workers, which read what the earlier steps saved."""
    FILE.write_text(written(msgspec.to_builtins(record, enc_hook=float)) + "\n")


def fit_reading(histories, players):
    """Fit all that EXPERT needs to read its opponents, and return the numbers."""
    habits, without_board, on_board = fit_asking(players)
    record = FittedNumbers(
        habits, fit_accusing(players), without_board, on_board, Calibration(1, 0), {}, {}, FIRST_PROSPECTS
    )
    save(record)
    samples = list(chain(*in_parallel(sample_opponents, histories)))
    record.next_turn = fit_threat(samples, 1)
    record.turn_after = fit_threat(samples, 2)
    record.calibration = fit_calibration(in_parallel(gains_in, range(CALIBRATION_GAMES)))
    save(record)
    return record


if __name__ == "__main__":
    histories, players = zip(*in_parallel(watch, range(1, WATCHED_GAMES + 1)), strict=True)
    record = fit_reading(histories, list(chain(*players)))
    for deals in RACES:
        record.prospects = fit_prospects(in_parallel(race_in_field, deals), record.prospects)
        save(record)
