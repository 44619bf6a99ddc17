from collections import Counter
from math import log10, sqrt
from random import Random

import pandas as pd
import pytest

import cluesat
from cluesat import InputError
from cluesat.experiments.outcomes import played_of
from cluesat.experiments.plan import Plan
from cluesat.experiments.records import GameRecord
from cluesat.experiments.schedule import Schedule
from cluesat.experiments.stats import Tally
from tests.scale import seeds

STRENGTHS = {"c": 2, "a": 8, "e": 0.5, "b": 4, "d": 1}


def league_plan(entrants, seats, rounds, seed=1):
    return Plan(tuple(entrants), (), (seats,), (rounds * len(entrants),), seed, "classic", league=True)


def ratings_of(strengths, rounds, seed, alike):
    """Each game is won in proportion to strength. With `alike`, one player wins all the games of a deal."""
    tally, random = Tally(league_plan(strengths, 4, rounds, seed)), Random(seed)
    records = []
    for game in range(1, tally.schedule.total + 1):
        deal, player, _, seating, _ = tally.schedule.fixture(game)
        if game % 4 == 1 or not alike:
            (winner,) = random.choices(seating, [strengths[name] for name in seating])
        records.append(GameRecord(game, deal, player, None, 10, seating.index(winner) + 1, [], True, 0.0))
    tally.add(played_of(records, tally.schedule))
    return tally.results().ratings


@pytest.mark.parametrize("alike", [False, True])
def test_intervals_cover_known_strengths_95_times_in_100_however_a_deals_games_go_together(alike):
    mean = sum(STRENGTHS.values()) / 5
    covered, leads = [], []
    for seed in seeds(150):
        ratings = ratings_of(STRENGTHS, 24, seed, alike)
        truth = [400 * log10(STRENGTHS[rating.player] / mean) for rating in ratings]
        covered += [rating.ci[0] <= true <= rating.ci[1] for rating, true in zip(ratings, truth, strict=True)]
        leads.append(ratings[0].lead_ci[0] <= truth[0] - truth[1] <= ratings[0].lead_ci[1])
    widening = sqrt(150 / len(leads))
    assert sum(covered) / len(covered) == pytest.approx(0.95, abs=0.025 * widening)
    assert sum(leads) / len(leads) == pytest.approx(0.95, abs=0.04 * widening)


def test_the_order_of_known_strengths_is_found():
    for seed in seeds(5):
        assert "".join(rating.player for rating in ratings_of(STRENGTHS, 100, seed, alike=False)) == "abcde"


def test_a_player_who_never_wins_is_last_and_widens_no_other_interval():
    *others, last = ratings_of(STRENGTHS | {"z": 0}, 40, 1, alike=False)
    assert (last.player, last.win_rate, last.ci[1] < others[-1].ci[0]) == ("z", 0, True)
    assert others[0].ci[1] - others[0].ci[0] < 60


@pytest.mark.parametrize(("entrants", "seats"), [(2, 2), (4, 4), (7, 4), (30, 6), (3, 5)])
def test_each_round_gives_everyone_every_seat_equally_often(entrants, seats):
    schedule = Schedule(league_plan([f"p{n}" for n in range(entrants)], seats, rounds=1))
    fixtures = [schedule.fixture(game) for game in range(1, schedule.total + 1)]
    taken = Counter(place for fixture in fixtures for place in enumerate(fixture.seating))
    assert (len(taken), set(taken.values())) == (entrants * seats, {seats})


def test_real_players_come_in_their_order_and_a_folder_takes_more_rounds(cli, home):
    command = "league", "basic,most-crosses", "mine:Shy", "clauses", "--players", 3, "--jobs", 1, "--json"
    cli(*command, "--games", 20, "--out", "run")
    ratings = cli(*command, "--games", 115, "--out", "run").json["ratings"]
    assert [rating["player"] for rating in ratings] == ["most-crosses", "clauses", "basic", "mine:Shy"]
    assert ratings == cli(*command, "--games", 120).json["ratings"] == cli("report", "run", "--json").json["ratings"]
    games = pd.DataFrame(cluesat.load_results("run").games)
    for rating in ratings:
        assert rating["games"] == (games[["seat_1", "seat_2", "seat_3"]] == rating["player"]).sum().sum() == 90
        assert rating["win_rate"] == (games.player == rating["player"]).sum() / 90
    assert list(pd.read_csv("run/rows.csv").rating) == pytest.approx([rating["rating"] for rating in ratings])
    assert "rest on who is in it" in cli(*command, "perfect", "--games", 200, "--out", "run").err


@pytest.mark.parametrize(("entrants", "cause"), [("basic", "from 2 to"), ("basic,Basic", 'entrants has "basic" twice')])
def test_a_league_needs_different_players(entrants, cause):
    with pytest.raises(InputError, match=cause):
        cluesat.league(entrants)
