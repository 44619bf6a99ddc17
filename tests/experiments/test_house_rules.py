"""Experiments under house rules are checked against `simulate`, which plays one game and knows nothing of plans."""

import json
import shlex
from collections import Counter

import pytest

import cluesat
from examples.my_rules import only_card_left
from tests.games import ROOT, deck_of

RULES = ROOT / "examples/rules"
TWO = cluesat.Deck.of({"ghosts": ["Nun", "Piper", "Monk", "Drummer"], "<b>lairs": ["Attic", "Crypt", "Tower", "Well"]})
MIXES = [
    {"questions": 2},
    {"answering": "yes-or-no", "edition": TWO},
    {"edition": deck_of((3, 3, 4, 3)), "dummies": [1]},
    {"edition": TWO, "questions": 3, "answering": "everyone", "dummies": ["P2", "P4"]},
]


def active_seats(rules):
    dummies = [int(str(dummy).lstrip("P")) for dummy in rules.get("dummies", ())]
    return [seat for seat in range(1, 5) if seat not in dummies]


@pytest.mark.parametrize("rules", MIXES)
def test_a_player_meets_its_rivals_from_each_seat_that_takes_turns(rules):
    seats = active_seats(rules)
    results = cluesat.bench("clauses", against="basic", games=3 * len(seats), jobs=1, **rules)
    assert [game["seat"] for game in results.games] == seats * 3
    won = Counter()
    for game in results.games:
        seating = ["clauses" if seat == game["seat"] else "basic" for seat in seats]
        alone = cluesat.simulate(1, seating, deal=game["deal"], **rules)
        assert (game["turns"], game["winner"], game["players"]) == (alone.turns, alone.winner, 4)
        won[game["seat"]] += alone.winner == game["seat"]
    (row,) = results.rows
    assert row.win_rate == won.total() / row.games
    assert row.seat_wins == tuple(won[seat] / 3 for seat in range(1, 5))
    assert f"against {len(seats) - 1} basic" in results.table()
    assert f"A fair share of wins is {1 / len(seats):.1%}" in results.table()


def test_a_league_seats_and_rates_its_players_round_the_dummies():
    results = cluesat.league("basic,clauses,most-crosses", players=4, dummies=[1, 3], games=11, jobs=1)
    won = Counter()
    for game in results.games:
        seating = tuple(game[f"seat_{seat}"] for seat in range(1, 5))
        alone = cluesat.simulate(1, seating[1::2], deal=game["deal"], dummies=[1, 3])
        assert (seating, game["player"]) == (alone.levels, alone.levels[alone.winner - 1])
        won[game["player"]] += 1
    assert {one.player: (one.games, one.win_rate) for one in results.ratings} == {
        player: (8, won[player] / 8) for player in ("basic", "clauses", "most-crosses")
    }
    assert "4 players, dummies in seats 1 and 3, seed 1" in results.table()
    assert cluesat.league("basic,clauses", dummies=[2], games=1, jobs=1).plan.players == (3,)


@pytest.mark.parametrize("rules", MIXES)
def test_a_folder_resumes_reports_and_replays(rules, cli, tmp_path):
    from cluesat.experiments.run import recorded_game

    cluesat.bench("clauses", games=1, jobs=1, out=tmp_path / "run", **rules)
    resumed = cluesat.bench("clauses", games=3, jobs=1, out=tmp_path / "run", **rules)
    assert cluesat.load_results(tmp_path / "run").rows == cluesat.bench("clauses", games=3, jobs=1, **rules).rows
    assert json.loads(cli("report", tmp_path / "run", "--json").out)["plan"] == json.loads(
        json.dumps(resumed.plan.to_dict())
    )
    replayed = recorded_game(tmp_path / "run", 3)
    alone = cluesat.simulate(1, "clauses", deal=3, **rules)
    assert (replayed.history, replayed.levels) == (alone.history, alone.levels)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"questions": None}, "with questions of any 2 cards, not of one of each."),
        ({"answering": "yes-or-no"}, 'with answering "first", not "yes-or-no".'),
        ({"dummies": [3, 4]}, "with dummies in seat 2, not in seats 3 and 4."),
        ({"edition": cluesat.Deck.of(dict(zip("ab", TWO.categories, strict=True)))}, "a deck of other categories."),
    ],
)
def test_a_folder_resumes_only_under_its_own_rules(change, words, tmp_path):
    run = {"levels": "basic", "edition": TWO, "questions": 2, "dummies": [2], "jobs": 1, "out": tmp_path / "run"}
    cluesat.bench(**run, games=1)
    with pytest.raises(cluesat.InputError) as refusal:
        cluesat.bench(**run | change, games=2)
    assert words in str(refusal.value)
    assert cluesat.bench(**run | {"answering": "first", "dummies": "P2"}, games=2).rows[0].games == 2


def test_where_the_rules_allow_no_proof_every_game_is_unfinished(cli, tmp_path):
    rules = {"edition": TWO, "questions": 8, "answering": "yes-or-no", "players": 3}
    results = cluesat.bench("perfect", games=2, inference=True, jobs=1, out=tmp_path / "run", **rules)
    assert (results.rows[0].unfinished, results.rows[0].mean_turns) == (2, 4 * 8 * 3)
    assert {(level.seats, level.unfinished) for level in results.inference.levels} == {(6, 6)}
    assert "perfect: 2 unfinished games. An unfinished game counts as 96 turns." in results.table()
    assert "Nobody has won after 96 turns" in cli("simulate", "--replay", tmp_path / "run").out
    assert [one.unfinished for one in cluesat.league("basic,clauses", games=1, jobs=1, **rules).ratings] == [9, 9]


@pytest.mark.parametrize("rules", MIXES)
def test_inference_reads_the_seats_that_take_turns(rules):
    from cluesat.experiments.inference import extended_game
    from cluesat.game.history import GameSeed
    from cluesat.game.state import replayed

    seats = active_seats(rules)
    history = extended_game(replayed(cluesat.simulate(1, "basic", **rules).history), GameSeed(1), False)
    for figures in cluesat.bench("basic", games=1, inference=True, jobs=1, **rules).inference.levels:
        solved = []
        for seat in seats:
            notebook = cluesat.Notebook(history.notes_of(f"P{seat}"), figures.level)
            for event in history.seen_by(f"P{seat}").events:
                if not notebook.solution:
                    notebook.record(event)
            solved.append(notebook.turn if notebook.solution else len(history.turns))
        assert (figures.seats, figures.envelope_turn) == (len(seats), pytest.approx(sum(solved) / len(seats)))


def test_the_rows_of_an_ablation_and_a_sweep_play_under_the_rules():
    rules = MIXES[2]
    ablation = cluesat.bench("counting", ablate=True, games=1, jobs=1, **rules)
    sweep = cluesat.bench("smart-exact", sweep="samples=5,10", games=1, jobs=1, **rules)
    for row in (*ablation.rows, *sweep.rows):
        assert row.mean_turns == cluesat.simulate(1, row.player, **rules).turns


@pytest.mark.parametrize("deck", [TWO, deck_of((3, 3, 4, 3))])
def test_a_rule_is_checked_on_any_deck(deck):
    @cluesat.rule("hasty")
    def hasty(notebook):
        yield cluesat.Lacks("envelope", deck.cards[0])

    assert cluesat.check_rule(only_card_left, games=4, edition=deck).sound
    assert cluesat.check_rule(hasty, games=2, edition=deck).counterexample.deal[deck.cards[0]] == "envelope"


def test_a_file_gives_the_rules_and_the_usual_table_size(cli, tmp_path):
    file = tmp_path / "ours.clue"
    file.write_text("players: Ann, Tin, Bob\nquestions: 2\nanswering: yes-or-no\ndummies: Tin\n")
    rules = {"questions": 2, "answering": "yes-or-no", "dummies": [2]}
    for size, options in ((3, ()), (5, ("--players", 5))):
        turns = cluesat.simulate(1, "clauses", players=size, **rules).turns
        shared = "--rules", file, *options
        bench = cli("bench", "--levels", "clauses", "--games", 1, "--jobs", 1, "--format", "md", *shared).out
        assert (
            f"{size} players, all seats alike, questions of any 2 cards, yes-or-no answers, a dummy in seat 2" in bench
        )
        assert f"| clauses | {turns}.00 |" in bench
        assert f"after {turns} turns" in cli("simulate", "--levels", "clauses", *shared).out
        plan = json.loads(cli("league", "basic,clauses", "--games", 1, "--jobs", 1, "--json", *shared).out)["plan"]
        assert plan | rules | {"players": size} == plan


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("bench --levels basic,expert", "the player expert does not cover dummy hands"),
        ("bench --levels basic --against expert-safe", "the player expert-safe does not cover dummy hands"),
        ("league basic,expert", "the player expert does not cover dummy hands"),
        ("bench --board", "the board does not cover dummy hands"),
        ("bench --edition classic", "does not go with edition"),
        ("simulate --edition orchid", "does not go with edition"),
        ("bench --against basic,basic,basic", "has 2 other seats besides its dummies. Set players to 5"),
        ("bench --against basic --players 2,4", "rivals need two seats that take turns"),
        ("league basic,clauses --players 2", "a league needs two seats that take turns"),
    ],
)
def test_what_the_rules_do_not_allow_is_refused_before_any_game(command, words, cli, tmp_path):
    ran = cli(*command.split(), "--rules", RULES / "dummy.clue", "--out", tmp_path / "run")
    assert (ran.status, (tmp_path / "run").exists()) == (2, False)
    assert words in " ".join(ran.err.split())


def test_a_failed_game_can_be_played_again_under_its_rules(cli, home):
    ran = cli(
        "bench",
        "--levels",
        "basic",
        "--against",
        "mine:Raises",
        "--rules",
        RULES / "dummy.clue",
        "--players",
        5,
        "--jobs",
        1,
    )
    fault, again = ran.err.splitlines()
    assert cli(*shlex.split(again.partition("cluesat ")[2])).err == f"{fault}\n"
    with pytest.raises(cluesat.PlayerError, match=r"deck, players=4, questions=2, dummies=\[3\], seed=1, deal="):
        cluesat.bench("mine:Raises", questions=2, dummies=["P3"], jobs=1)
