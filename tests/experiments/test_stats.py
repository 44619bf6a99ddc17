from math import sqrt
from random import Random

import pytest

import cluesat
from cluesat.experiments.inference import extended_game
from cluesat.experiments.intervals import Sums
from cluesat.experiments.outcomes import played_of
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import GameRecord
from cluesat.experiments.stats import Tally
from cluesat.game.history import GameSeed
from cluesat.game.state import replayed
from tests.games import LEVELS, simulated
from tests.scale import scaled, seeds


def test_a_player_against_itself_wins_its_fair_share():
    (row,) = cluesat.bench("clauses", against="clauses", games=scaled(80), jobs=1).rows
    assert row.win_rate == sum(row.seat_wins) / 4 == 0.25


def test_intervals_cover_95_percent_when_the_games_of_a_deal_go_together():
    """Half the deals are easy from every seat, so an interval over games would be far too narrow."""
    plan, random, covered = Plan(("a", "b"), ("c",), (4,), (40,), 1, "classic"), Random(1), []
    for _ in seeds(500):
        tally = Tally(plan)
        records = []
        for game in range(1, tally.schedule.total + 1):
            deal, player, seat, _, _ = tally.schedule.fixture(game)
            row = plan.levels.index(player)
            if (row, seat) == (0, 1):
                easy, length = random.random() < 0.5, random.randint(10, 30)
            winner = seat if random.random() < 0.05 + 0.7 * easy + 0.1 * row else None
            turns = length + random.randint(-3, 3) + 2 * row
            records.append(GameRecord(game, deal, plan.levels[row], seat, turns, winner, [], True, 0.0))
        tally.add(played_of(records, tally.schedule))
        results = tally.results()
        row, gap = results.rows[0], results.differences[0]
        truths = (row.turns_ci, 20), (row.win_ci, 0.4), (gap.turns_ci, 2), (gap.win_ci, 0.1)
        covered.append([low <= truth <= high for (low, high), truth in truths])
    tolerance = 0.025 * sqrt(500 / len(covered))
    assert [sum(hits) / len(hits) for hits in zip(*covered, strict=True)] == pytest.approx([0.95] * 4, abs=tolerance)


def test_the_interval_of_a_ratio_covers_95_percent():
    random, hits = Random(2), 0
    for _ in seeds(600):
        part, whole, products = Sums(), Sums(), 0
        for _ in range(60):
            size = random.randint(5, 40)
            some = random.randint(0, size)
            part.add(some)
            whole.add(size)
            products += some * size
        low, high = part.share_of(whole, products)[1]
        hits += low <= 0.5 <= high
    assert hits / scaled(600) == pytest.approx(0.95, abs=0.025 * sqrt(600 / scaled(600)))


def test_the_inference_study_agrees_with_notebooks_read_one_by_one():
    found = cluesat.bench("perfect", games=1, seed=3, inference=True, jobs=1).inference
    game, history = simulated(3), extended_game(replayed(simulated(3)), GameSeed(3), with_accusations=False)
    assert history.events[: len(game.events) - 1] == game.events[:-1]
    solved = {}
    for level, figures in zip(LEVELS, found.levels, strict=True):
        books = [cluesat.Notebook(history.seen_by(f"P{seat + 1}"), level) for seat in range(4)]
        solved[level] = [next(t for t in range(book.turn + 1) if book.at(t).solution) for book in books]
        assert figures.envelope_turn == sum(solved[level]) / 4
        assert figures.marks_by_turn[12] == sum(len(book.at(12).marks) for book in books) / 4
        assert {rule for rule, times in figures.rules.items() if times} == {m.rule for b in books for m in b.marks}
    assert max(solved["basic"]) == len(history.events) > len(game.turns)
    ahead = [
        len(cluesat.Notebook(view).at(turn).marks) > len(cluesat.Notebook(view, "clauses").at(turn).marks)
        for view, last in zip(map(history.seen_by, history.table.players), solved["clauses"], strict=True)
        for turn in range(1, last + 1)
    ]
    assert found.leads[0].ahead == sum(ahead) / len(ahead) > 0


def test_a_few_deals_that_happen_to_agree_prove_nothing():
    sums = Sums(4)
    sums.add(3)
    sums.add(3)
    assert sums.interval(-1, 1)[0] < 0
