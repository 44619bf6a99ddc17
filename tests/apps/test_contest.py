import pytest

import cluesat
from cluesat.apps.contest import Contest
from tests.games import bridge_to


@pytest.mark.parametrize("rival", [None, "counting"])
def test_the_lab_gives_the_figures_of_bench(rival):
    comparison = Contest(["basic", "perfect"], 3, rival, seed=4)
    for _ in range(20):
        comparison.play_a_deal()
    rows = cluesat.bench("basic,perfect", players=3, against=rival, games=60 if rival else 20, seed=4, jobs=1).rows
    expected = [(row.win_rate, row.win_ci) if rival else (row.mean_turns, row.turns_ci) for row in rows]
    assert [row.figure for row in comparison.standings().rows] == expected


@pytest.mark.parametrize(
    "name",
    ["", "basic", "basic 99 - 1", "basic 4 bot.py 1", "bot.py 4 - 1", "basic 1 basic 1", "basic 9999999 basic 1"],
)
def test_a_comparison_that_cannot_be_is_refused(tmp_path, name):
    answer = bridge_to(tmp_path)("compare", "more", name)
    assert "fault of its own" not in answer["error"]
