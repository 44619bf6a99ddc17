import re
import shlex
from functools import partial

import pytest

import cluesat
from cluesat.players.standard import Basic
from tests.games import ROOT


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_custom_player_plays_like_its_parent_and_its_prints_stay_out_of_the_json(cli, home, jobs):
    basic, mine = cli("bench", "--levels", "basic,mine:Mine", "--games", 6, "--jobs", jobs, "--json").json["rows"]
    assert mine == basic | {"player": "mine:Mine"}


def test_the_library_takes_classes_that_no_worker_could_import():
    class Local(Basic):
        def __init__(self, unused=0):
            pass

    rows = cluesat.bench({"a": Local, "b": partial(Local, 1), "c": "basic"}, games=4, jobs=2).rows
    assert [row.player for row in rows] == ["a", "b", "c"]
    assert len({row.mean_turns for row in rows}) == 1
    with pytest.raises(cluesat.InputError, match="two different players"):
        cluesat.bench({"basic": Local}, against="basic")


@pytest.mark.slow
def test_the_example_player_beats_perfect():
    name = f"{ROOT / 'examples/my_player.py'}:Gambler"
    assert cluesat.bench([name], against="perfect", games=24, jobs=1).rows[0].win_rate > 0.4


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("genius", "Choose basic, counting"),
        ("nowhere:Mine", "nowhere:Mine cannot be imported: ModuleNotFoundError"),
        ("mine:Lost", "has no attribute 'Lost'"),
        ("mine:Mute", "needs a method ask"),
        ("mine:Stranger", "subclass of cluesat.Player"),
        ("mine:os", "is not a class"),
        (":", "cannot be imported"),
    ],
)
def test_a_player_that_cannot_be_had_is_named(cli, home, name, words):
    ran = cli("bench", "--levels", name, "--out", "run")
    assert (ran.status, words in ran.err, (home / "run").exists()) == (2, True, False)


def test_a_player_that_raises_gets_the_command_that_reproduces_it_and_games_are_kept(cli, home):
    ran = cli("bench", "--levels", "basic,mine:Raises", "--jobs", 1, "--out", "run")
    fault, again, kept = ran.err.splitlines()
    assert "player mine:Raises (seed 1, deal" in fault
    assert "raised KeyError at mine.py, line 14" in fault
    assert cli(*shlex.split(again.partition("cluesat ")[2])).err == f"{fault}\n"
    assert int(kept.split()[0]) == len((home / "run/games.jsonl").read_text().splitlines()) > 0


def test_a_player_that_never_accuses_is_unfinished(cli, home):
    (row,) = cli("bench", "--levels", "mine:Shy", "--games", 2, "--jobs", 1, "--json").json["rows"]
    assert (row["unfinished"], row["mean_turns"]) == (2, 4 * 21 * 4)


@pytest.mark.slow
def test_a_worker_that_dies_is_a_clear_error(cli, home):
    ran = cli("bench", "--levels", "mine:Dies", "--jobs", 2)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert "a worker was killed or crashed" in ran.err


def test_a_player_that_no_command_can_name_gets_the_seed_the_deal_and_the_seating():
    class Own(Basic):
        def ask(self, seat):
            if "Rope" in seat.hand and seat.name == "P2":
                raise KeyError("found")
            return super().ask(seat)

    with pytest.raises(cluesat.PlayerError) as first:
        cluesat.bench({"own": Own}, against="basic", seed=5, jobs=1)
    fault, advice = str(first.value).splitlines()
    seed, deal, seating = re.search(r"seed=(\d+), deal=(\d+) and the players (.*)", advice).groups()
    players = [Own if label == "own" else label for label in seating.split(", ")]
    with pytest.raises(cluesat.PlayerError) as again:
        cluesat.simulate(int(seed), players, deal=int(deal))
    assert str(again.value).partition(" (")[2] == fault.partition(" (")[2]


def test_on_windows_the_command_has_double_quotes(home, monkeypatch):
    monkeypatch.setattr("cluesat.experiments.worker.ON_WINDOWS", True)
    with pytest.raises(cluesat.PlayerError) as raised:
        cluesat.bench("mine:Raises", against="basic(with=full-hand)", players=2, jobs=1)
    command = str(raised.value).splitlines()[1].partition(": ")[2]
    assert re.fullmatch(r'''cluesat simulate --seed 1 --deal \d+ --levels "[^"']*\(with=full-hand\)[^"']*"''', command)


def test_the_command_names_the_player_and_not_its_label(cli, home):
    with pytest.raises(cluesat.PlayerError) as raised:
        cluesat.bench({"x": "mine:Raises"}, jobs=1)
    fault, again = str(raised.value).splitlines()
    assert fault.removeprefix("player x") in cli(*shlex.split(again.partition("cluesat ")[2])).err


def test_whatever_an_import_raises_is_blamed_on_the_player(home):
    (home / "odd.py").write_text("raise GeneratorExit('gone')")
    with pytest.raises(cluesat.PlayerError, match=r"cannot be imported: GeneratorExit at odd\.py, line 1: gone"):
        cluesat.simulate(1, "odd.py:P")
