"""Programs as players: the protocol, their faults, and the end of their processes."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import cluesat
from cluesat import InputError, PlayerError, State
from cluesat.apps.practice_game import PracticeGame
from cluesat.game.state import replayed
from tests.games import ROOT, hinted_actions

BOTS = Path(__file__).with_name("bots")

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it looks processes up by their ids")


def program(*words, **more):
    return f"program(command={shlex.join(map(str, words))!r}{''.join(f',{k}={v}' for k, v in more.items())})"


def odd(way, *log, **more):
    return program(sys.executable, "-S", BOTS / "odd.py", way, *log, **more)


def requests_in(log):
    return [json.loads(line.split(" ", 2)[2]) for line in log.read_text().splitlines()]


def processes_in(log):
    return {int(number) for line in log.read_text().splitlines() for number in line.split(" ", 2)[:2]}


def is_running(number):
    stat = subprocess.run(["ps", "-o", "stat=", "-p", str(number)], capture_output=True, text=True).stdout
    return bool(stat.strip()) and not stat.strip().startswith("Z")


def until(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def assert_all_ended(log):
    assert processes_in(log)
    assert until(lambda: not any(map(is_running, processes_in(log))))


@pytest.fixture
def log(tmp_path):
    return tmp_path / "requests.log"


def test_each_request_has_what_the_contract_says(log):
    game = cluesat.simulate(3, [odd("plain", log, level="clauses"), "basic", "basic"], board=True)
    requests = requests_in(log)
    common = {"type", "game", "candidates", "solution", "room", "seed"}
    assert {request["type"]: set(request) - common for request in requests} == {
        "ask": set(),
        "accuse": {"ending"},
        "show": {"asker", "choices", "asked"},
        "move": {"choices", "tokens", "suspects"},
        "end": {"winner", "envelope"},
    }
    for request in requests:
        notebook = cluesat.loads(request["game"], "clauses")
        assert request["candidates"] == [list(cards) for cards in notebook.candidates]
        assert (request["room"] is not None) == (request["type"] == "ask")
    assert (requests[-1]["winner"], requests[-1]["envelope"]) == (f"P{game.winner}", list(game.envelope))
    assert notebook.events == game.history.seen_by("P1").events
    assert_all_ended(log)


def test_no_request_depends_on_a_hidden_card_or_on_the_seed_of_the_deal(tmp_path):
    def requests(state, name):
        state.play([odd("plain", tmp_path / name), "basic", "basic"])
        *during, _ = requests_in(tmp_path / name)
        return {(one["type"], one.get("ending"), one.get("asker"), json.dumps(one["game"])): one for one in during}

    state = State.new(3, seed=5).clone()
    alike = 0
    first = requests(state.clone(), "first")
    for seed in range(3):
        other = requests(state.resample(1, seed), f"other {seed}")
        assert all(first[view] == other[view] for view in first.keys() & other.keys())
        alike += len(first.keys() & other.keys())
    assert alike >= 6


def test_a_run_keeps_one_process_for_a_seat_and_leaves_none(log):
    results = cluesat.bench(odd("plain", log), against="basic", games=8, jobs=1)
    assert len(processes_in(log)) == 2
    assert sum(game["requests"] for game in results.games) == len(requests_in(log))
    assert_all_ended(log)


FAULTS = {
    "dies": "ended with status 1",
    "hangs": "gave no reply in 0.3 s",
    "floods": "wrote a line of more than 1,048,576 bytes",
    "chatters": "wrote a line that was not asked for|gave a bad reply",
    "invents": 'no card "Banana"',
    "logs": "x must be a number",
    "lists": "a reply is a JSON object",
    "evaluates": "broken JSON",
}


@pytest.mark.parametrize("way", FAULTS)
def test_a_fault_is_told_with_the_request_and_the_error_output(way, log):
    with pytest.raises(PlayerError, match=FAULTS[way]) as raised:
        cluesat.simulate(1, [odd(way, log), "basic"], move_seconds=0.3 if way == "hangs" else None)
    assert 'The request was: {"type": "a' in str(raised.value)
    assert "Its error output ended with:\n  warming up" in str(raised.value)
    assert_all_ended(log)


def test_a_missing_program_is_a_fault():
    with pytest.raises(PlayerError, match=r'cannot start "\./no such bot": No such file'):
        cluesat.simulate(1, [program("./no such bot"), "basic"])
    assert cluesat.simulate(1, [program("./no such bot"), "basic"], on_fault="forfeit").winner == 2


@pytest.mark.parametrize("on_fault", ["forfeit", "random"])
def test_a_game_goes_on_after_a_fault(on_fault, log):
    game = cluesat.simulate(1, [odd("invents", log), "clauses", "clauses"], on_fault=on_fault)
    asked = [event for event in game.history.events if event.by == "P1" and event.caught]
    assert bool(asked) == (on_fault == "random")
    assert replayed(game.history).winner == game.winner
    assert_all_ended(log)


def test_the_command_is_split_as_a_shell_would_but_no_shell_runs_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = f"{shlex.quote(sys.executable)} -S {shlex.quote(str(BOTS / 'odd.py'))} plain 'a, b' $(x) >y"
    cluesat.simulate(1, [f"program(command={command!r})", "basic"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["$(x)", ">y", "a, b"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("program", "needs its command"),
        ('program(command="")', "is empty"),
        ('program(command="a \'b")', "cannot be split"),
    ],
)
def test_a_bad_spec_is_refused(spec, message):
    with pytest.raises(InputError, match=message):
        cluesat.player(spec)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("jobs", "how"), [(1, signal.SIGINT), (2, signal.SIGINT), (1, signal.SIGKILL), (2, signal.SIGKILL)]
)
def test_no_process_outlives_a_run_that_is_interrupted_or_killed(jobs, how, log):
    words = [sys.executable, "-m", "cluesat", "bench", "--levels", odd("hangs", log), "--against", "basic"]
    run = subprocess.Popen([*words, "--jobs", str(jobs)], stderr=subprocess.PIPE, text=True)
    assert until(lambda: log.exists() and '"ask"' in log.read_text())
    run.send_signal(how)
    assert "Traceback" not in run.communicate(timeout=30)[1]
    assert_all_ended(log)


def test_a_folder_knows_a_program_by_its_files_and_never_starts_it(tmp_path, log, cli, no_plots):
    bot = Path(shutil.copy(BOTS / "odd.py", tmp_path))
    spec = program(sys.executable, "-S", bot, "plain", log)
    for games in (1, 2):
        assert cluesat.bench(spec, games=games, players=2, jobs=1, out=tmp_path / "run").rows[0].games == games
    log.unlink()
    assert cli("report", tmp_path / "run").status == cli("simulate", "--replay", tmp_path / "run").status == 0
    bot.write_text(bot.read_text() + "\n")
    with pytest.raises(InputError, match=r"odd\.py"):
        cluesat.bench(spec, games=3, players=2, jobs=1, out=tmp_path / "run")
    assert not log.exists()


def test_a_practice_file_starts_its_program_only_if_that_is_chosen_again(tmp_path, log):
    path, spec = tmp_path / "practice.json", odd("plain", log)
    game = PracticeGame.open(path, suspect="Plum", against=[spec], seed=1)
    game.advance()
    assert requests_in(log)[0]["game"]["me"] == "Scarlett"
    asked = log.read_text()
    with pytest.raises(InputError, match="one of its opponents is a program"):
        PracticeGame.open(path)
    assert not PracticeGame.can_resume(path, {}) and log.read_text() == asked
    game = PracticeGame.open(path, against=[spec])
    assert list(hinted_actions(game)) and requests_in(log)[-1]["type"] == "end"


# The examples


@pytest.mark.parametrize("rules", [{}, {"board": True}, {"questions": 2, "answering": "yes-or-no"}])
def test_the_bot_in_javascript_wins_on_proof(rules):
    node = shutil.which("node") or pytest.skip("needs Node.js")
    game = cluesat.simulate(1, program(node, ROOT / "examples/bot.js"), players=3, **rules)
    assert game.winner and not game.history.accusers(correct=False)


@pytest.mark.slow
def test_a_built_in_player_behind_the_protocol_is_as_strong():
    relayed = program(sys.executable, ROOT / "examples/relay.py", "most-crosses")
    results = cluesat.bench(["most-crosses", relayed], against="perfect", games=120, jobs=1)
    low, high = results.differences[0].win_ci
    assert low < 0 < high and results.rows[1].win_rate > 0.5
    assert cluesat.simulate(1, [relayed, "basic"], board=True).winner


@pytest.mark.parametrize("players", [3, 5])
def test_a_bot_of_the_contest_is_told_what_its_protocol_says(players):
    command = shlex.join([sys.executable, "-S", str(BOTS / "contest.py")])
    spec = f"{ROOT / 'examples/speed_clue.py'}(command={command!r})"
    (row,) = cluesat.bench(spec, players=players, games=6, jobs=1).rows
    assert (sum(row.seat_wins), row.wrong_accusations, row.unfinished) == (pytest.approx(1), 0, 0)


def test_a_bot_of_the_contest_that_dies_is_a_fault_with_its_output():
    command = shlex.join([sys.executable, "-S", "-c", "raise SystemExit('no cheese')"])
    with pytest.raises(PlayerError, match=r"did not connect.*no cheese"):
        cluesat.simulate(1, f"{ROOT / 'examples/speed_clue.py'}(command={command!r})")
