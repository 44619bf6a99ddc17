"""A seed gives the games that it gave in the first release. These files are never written again."""

import json

import pytest

from tests.games import ROOT
from tests.transcripts import EXACT_PLAYERS, TABLES, bench_records, practice_played_on

STORED = ROOT / "tests/data/transcripts"


@pytest.mark.parametrize("kernels", ["never", pytest.param("always", marks=pytest.mark.slow)])
@pytest.mark.parametrize("table", TABLES)
def test_a_seed_gives_the_released_games(table, kernels, use_kernels, monkeypatch):
    use_kernels(kernels)
    monkeypatch.setattr("cluesat.display.documents._plots", lambda results: [])
    stored = [json.loads(line) for line in (STORED / f"{table}.jsonl").read_text().splitlines()]
    assert bench_records(table, EXACT_PLAYERS, games=2) == stored


def test_a_saved_practice_game_goes_on_as_it_did():
    assert practice_played_on() == (STORED / "practice.txt").read_text().splitlines()
