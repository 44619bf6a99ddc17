import json

import numpy as np
import pytest

import cluesat
from cluesat.experiments import worker
from cluesat.experiments.intervals import MIXTURE_DEALS, Sums
from cluesat.experiments.outcomes import FINISHED, OUTCOME, Played, RowKey
from cluesat.experiments.plan import Plan
from cluesat.experiments.stats import Tally
from cluesat.players.standard import Basic
from tests.scale import seeds

RUN = "bench", "--levels", "counting,clauses", "--games", 5000, "--until-clear"


def test_the_ends_of_a_sequence_are_where_the_evidence_reaches_one_in_twenty():
    """The evidence is integrated numerically, over a normal effect size and a scale with the prior 1/sigma."""
    values = np.random.default_rng(1).integers(-5, 12, 30)
    sigma = np.exp(np.linspace(0, 4, 400))[:, None]
    effect = np.linspace(-3, 3, 1201)
    prior = np.exp(-MIXTURE_DEALS * effect**2 / 2)
    for end in Sums.of(values.tolist()).sequence(-99, 99, risk=0.05, surprise=0):
        moved = values - end
        null = sigma**-30.0 * np.exp(-(moved @ moved) / (2 * sigma**2))
        ratio = np.exp(effect * moved.sum() / sigma - 30 * effect**2 / 2)
        assert (null * ratio * prior).sum() / prior.sum() / null.sum() == pytest.approx(20, rel=1e-3)


def spread_turns(random, shape):
    return random.integers(15, 40, shape), 0


def rarely_different_turns(random, shape):
    return 25 + (random.random(shape) < 0.02) * random.integers(1, 6, shape), 0


def lopsided_turns(random, shape):
    """The first row is often a turn quicker, and makes up for it with a rare game that is far longer."""
    turns = np.full(shape, 25)
    turns[:, 0] += random.choice([0, -1, 20], shape[::2], p=[0.79, 0.2, 0.01])
    return turns, 0


def wins_that_go_by_the_deal(random, shape):
    chance = random.choice([0.05, 0.45], (*shape[:2], 1))
    return np.full(shape, 25), np.where(random.random(shape) < chance, [1, 2, 3, 4], 0)


def tally_of(plan, outcomes):
    played = Played()
    played.add_array(RowKey("a", 4), outcomes.ravel(), 0.0)
    tally = Tally(plan)
    tally.add(played)
    return tally


def claims_a_difference(outcomes_of, rows, deals, seed):
    """Make up the games of equal players, and tell whether the run ends with any difference clear of 0."""
    against = ("rival",) if outcomes_of is wins_that_go_by_the_deal else ()
    plan = Plan(tuple("abcd"[:rows]), against, (4,), (deals,), 1, "classic", until_clear=True)
    outcomes = np.zeros((deals, rows, 4 if against else 1), OUTCOME)
    outcomes["turns"], outcomes["winner"] = outcomes_of(np.random.default_rng(seed), outcomes.shape)
    outcomes["state"] = FINISHED
    outcomes["game"].flat = range(1, outcomes.size + 1)
    stopped = tally_of(plan, outcomes[: tally_of(plan, outcomes).deals_due()[4]])
    intervals = [pair.win_ci or pair.turns_ci for pair in stopped.results().differences]
    return any(low > 0 or high < 0 for low, high in intervals)


@pytest.mark.parametrize("rows", [2, 4])
@pytest.mark.parametrize(
    "outcomes_of", [spread_turns, rarely_different_turns, lopsided_turns, wins_that_go_by_the_deal]
)
def test_equal_players_are_called_different_in_at_most_one_run_in_twenty(outcomes_of, rows):
    claims = [claims_a_difference(outcomes_of, rows, 1000, seed) for seed in seeds(400)]
    assert sum(claims) <= 0.05 * len(claims)


class Twin(Basic):
    """Plays as well as `basic`, with other luck."""

    def ask(self, seat):
        seat.random.random()
        return super().ask(seat)


def test_equal_players_whose_games_differ_play_to_the_limit():
    results = cluesat.bench({"basic": "basic", "Twin": Twin}, games=45, until_clear=True, jobs=1)
    assert results.lengths["basic"] != results.lengths["Twin"]
    assert (results.stopped_early, results.clear_after, len(results.games)) == (False, {}, 90)
    assert "reached its limit of 45 games a row before every difference was clear" in results.table()


def test_a_large_difference_is_clear_within_200_games():
    results = cluesat.bench("basic,clauses", games=5000, until_clear=True, jobs=1)
    (pair,) = results.differences
    (plain,) = cluesat.bench("basic,clauses", games=results.clear_after[4], jobs=1).differences
    assert results.stopped_early
    assert len(results.games) == 2 * results.clear_after[4] <= 200
    assert pair.turns_ci[0] < plain.turns_ci[0] < pair.turns == plain.turns < plain.turns_ci[1] < pair.turns_ci[1] < 0


def figures(printed):
    return {name: printed[name] for name in ("rows", "differences", "clear_after", "stopped_early")}


def test_a_resumed_run_stops_at_the_same_game_and_then_plays_nothing(cli, home, monkeypatch):
    whole = figures(cli(*RUN, "--jobs", 1, "--json").json)
    assert whole["clear_after"]["4"] > 20

    def interrupt(done, total):
        if done == 43:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cluesat.bench("counting,clauses", games=5000, until_clear=True, jobs=1, out="run", progress=interrupt)
    assert "cut short: it plays until" in cluesat.load_results("run").table()
    assert figures(cli(*RUN, "--jobs", 1, "--out", "run", "--json").json) == whole
    assert (home / "run/games.jsonl").read_text().count("\n") == 2 * whole["clear_after"]["4"]

    monkeypatch.delattr(worker.GameRunner, "play")
    assert figures(cli(*RUN, "--jobs", 1, "--out", "run", "--json").json) == whole
    assert figures(cli("report", "run", "--json").json) == whole
    assert "stopped early, short of its limit of 5,000 games a row, because" in (home / "run/report.html").read_text()
    assert "until clear on, not off" in cli(*RUN[:-1], "--out", "run", "--jobs", 1).err
    assert "baseline none, not clauses" in cli(*RUN, "--baseline", "clauses", "--out", "run", "--jobs", 1).err


@pytest.mark.slow
def test_workers_and_kernels_do_not_move_the_stop(cli, use_kernels):
    command = *RUN, "--players", "3,4", "--json"
    alone = figures(cli(*command, "--jobs", 1).json)
    assert figures(cli(*command, "--jobs", 2).json) == alone
    use_kernels("always")
    assert figures(cli(*command, "--jobs", 1).json) == alone


def test_a_folder_that_gains_a_row_stops_where_a_new_run_would(home):
    options = {"games": 300, "until_clear": True, "baseline": "basic", "jobs": 1}
    cluesat.bench("basic,clauses", out="run", **options)
    rows = {"basic": "basic", "clauses": "clauses", "again": "clauses"}
    grown = cluesat.bench(rows, out="run", **options)
    assert grown.stopped_early  # The last two rows never differ, and need not.
    assert [(pair.player, pair.baseline) for pair in grown.differences] == [("clauses", "basic"), ("again", "basic")]
    assert grown.differences == cluesat.bench(rows, **options).differences


def test_with_rivals_the_win_rate_decides():
    results = cluesat.bench("basic,clauses", against="basic", players=3, games=3000, until_clear=True, jobs=1)
    assert results.stopped_early
    assert results.differences[0].win_ci[0] > 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--levels", "basic", "--until-clear"], "needs two rows or more"),
        (["--levels", "basic", "--baseline", "basic"], "needs two rows or more"),
        (["--levels", "basic,clauses", "--until-clear", "--inference"], "needs a fixed number of games"),
        (["--levels", "basic,clauses", "--baseline", "clases"], 'no row "clases". Did you mean clauses?'),
    ],
)
def test_what_cannot_be_compared_is_refused(cli, options, words):
    ran = cli("bench", *options)
    assert (ran.status, words in ran.err) == (2, True)


def test_a_league_has_no_baseline_and_cannot_stop_early(cli, home):
    cluesat.league("basic,clauses", games=2, jobs=1, out="run")
    assert "run: a baseline needs the rows of a bench" in cli("report", "run", "--baseline", "basic").err
    assert cli("league", "basic,clauses", "--until-clear").status == 2


def test_a_baseline_gives_each_rows_difference_from_it(cli, home):
    command = "bench", "--levels", "basic,counting,clauses", "--games", 6, "--jobs", 1, "--out", "run", "--json"
    means = {row["player"]: row["mean_turns"] for row in cli(*command).json["rows"]}
    reported = cli("report", "run", "--baseline", "clauses", "--json").json["differences"]
    assert {pair["player"]: pair["turns"] for pair in reported} == pytest.approx(
        {name: means[name] - means["clauses"] for name in ("basic", "counting")}
    )
    assert cli(*command, "--baseline", "clauses").json["differences"] == reported
    assert json.loads((home / "run/manifest.json").read_text())["arguments"]["baseline"] == "clauses"
    assert "counting - basic" in cluesat.load_results("run").table(baseline="basic")


def test_a_baseline_may_be_named_as_its_row_was_given():
    assert cluesat.bench({"a": "basic", "b": Twin}, baseline=Twin, games=1, jobs=1).baseline == "b"


def test_an_ablation_keeps_its_own_table_beside_a_baseline():
    results = cluesat.bench("basic,counting", ablate=True, games=2, players=2, jobs=1)
    _, rules = results.table(only="differences").split("**What each rule", 1)
    from_basic = results.table(only="differences", baseline="basic")
    assert from_basic.endswith(rules)
    assert from_basic.count(" - basic |") == len(results.rows) - 1
