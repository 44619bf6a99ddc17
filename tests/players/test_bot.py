"""Players as objects, games with your own names and deal, and hooks, logs and faults."""

import json
import socket
import subprocess
import sys
import time

import pytest

import cluesat
from cluesat import Action, Contradiction, InputError, Notebook, PlayerError, Seat, State
from cluesat.game.state import replayed
from cluesat.players.builtin import BUILT_IN
from cluesat.players.standard import Clauses
from tests import twins
from tests.games import FRIDAY, ROOT, notes, small_game, true_places
from tests.scale import seeds

NAMES = ["Ann", "Bob", "Cat"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_player_moves_legally_in_any_notebook(name):
    bot, asked = cluesat.player(name), 0
    for seed in seeds(200, at_least=24):
        notebook = Notebook(small_game(seed), "basic")
        table = notebook.table
        if notebook.me and not (table.house_rules and name.startswith("expert")):
            room = table.deck.rooms[0] if table.has_usual_questions and seed % 2 else None
            seat = Seat.of(notebook, seed, room)
            cards = bot.ask(seat)
            assert notebook.copy().record(cluesat.Suggestion(notebook.me, cards)).cards == cards
            assert room in (*cards, None)
            if (accused := bot.accuse(seat)) and name not in ("expert", "person"):
                assert all(
                    where[card] == "envelope" for where in twins.fitting_deals(notebook.game) for card in accused
                )
            asked += 1
    assert asked > 3


def test_a_player_reads_the_game_at_its_own_level_and_follows_edits():
    game = cluesat.simulate(2, "perfect")
    notebook = game.notebook(game.winner, "basic")
    solved = next(one for one in map(notebook.at, range(notebook.turn + 1)) if Notebook(one.game).solution)
    seat, bot = Seat.of(solved), cluesat.player("expert-safe")
    assert solved.solution is None and cluesat.player("basic").accuse(Seat.of(Notebook(solved.game))) is None
    assert bot.accuse(seat) == Notebook(solved.game).solution
    solved.undo()
    assert bot.accuse(seat) is None


def test_a_player_shows_a_card_that_it_holds_and_that_the_asker_has_seen():
    seat, bot = Seat.of(notes("Ann shows Hall to Bob")), cluesat.player("smart-exact(samples=30)")
    assert {bot.show(seat, "bob", ["Green", "Rope", "Hall"]) for _ in range(10)} == {"Hall"}
    assert (bot.show(seat, "Cat", ["Green", "rope", "Lounge"]), bot.samples) == ("Rope", 30)
    with pytest.raises(InputError, match="Ann holds none of Green"):
        bot.show(seat, "Cat", ["Green"])
    with pytest.raises(InputError, match="a spectator has no seat"):
        Seat.of(Notebook.new(NAMES))
    with pytest.raises(InputError, match=r"Make one with cluesat\.Seat\.of"):
        bot.ask(notes())


def test_a_state_takes_names_and_a_deal():
    numbered = State.new(3, seed=4)
    assert State.new(NAMES, seed=4).hands == numbered.hands
    first, second, third = numbered.hands
    state = State.new(NAMES, hands={"cat": third[1:], "Ann": [*first, third[0].upper()], "Bob": second})
    assert (state.envelope, state.notebook("Ann").table.sizes) == (numbered.envelope, (7, 6, 5))
    for hands, message in [
        ([first, second], "2 hands for 3 players"),
        ({"Ann": first, "Bob": second}, "hands has no cards for Cat"),
        ([first, second, third[1:]], "the hands must leave one .* for the envelope, but they leave .* and "),
        ([first, second, (*third, first[0])], "is named twice"),
    ]:
        with pytest.raises(InputError, match=message):
            State.new(NAMES, hands=hands)


def test_a_state_plays_the_game_that_simulate_does_and_goes_on_from_any_point():
    assert State.new(seed=3).play("clauses", seed=3).history == cluesat.simulate(3, "clauses").history
    state = State.new(NAMES)
    state.apply(Action("ask", (state.envelope[0], state.envelope[1], state.hands[1][-1])))
    assert state.turn.asked
    for players in ("smart-exact", [cluesat.player("expert-safe"), "basic", Clauses()], dict.fromkeys(NAMES, Clauses)):
        played = state.clone().play(players, seed=2)
        assert played.winner and all(twins.true_of(one, true_places(played.history)) for one in played.history.events)
    with pytest.raises(InputError, match="players names 2 players for 3 seats"):
        state.play("basic,basic")


def test_values_become_json():
    notebook = cluesat.load(FRIDAY)
    mark = json.loads(json.dumps(notebook["Wrench", "envelope"].to_dict()))
    assert (mark["value"], mark["level"], mark["premises"]) == ("no", "basic", [["Wrench", "Cat"]])
    assert notebook["Green", "envelope"].to_dict()["level"] is None
    for action in (*State.new().legal_actions()[::100], Action("end"), Action("move", to="H18")):
        assert Action(**json.loads(json.dumps(action.to_dict()))) == action
    with pytest.raises(Contradiction) as raised:
        notebook.record("Bob has Wrench")
    assert json.loads(json.dumps(raised.value.to_dict()))["events"] == [1, 10]


def test_advice_chooses_among_several_rooms_and_can_leave_out_the_beliefs(cli):
    notebook = cluesat.load(FRIDAY)
    advice = cluesat.suggest(notebook, room=["Hall", "library"], top=100)
    apart = [one for room in ("Hall", "Library") for one in cluesat.suggest(notebook, room, top=100).suggestions]
    assert {one.cards: one.bits_left for one in advice.suggestions} == pytest.approx(
        {one.cards: one.bits_left for one in apart}
    )
    assert advice.belief.ask[2] in ("Hall", "Library")
    plain = cluesat.suggest(notebook, room=["Hall", "Library"], top=100, beliefs=False)
    assert (plain.belief, plain.suggestions) == (None, advice.suggestions)
    shown = cli("suggest", FRIDAY, "--room", "hall,lib", "--no-beliefs").out
    assert ", ".join(plain.suggestions[0].cards) in shown.splitlines()[0] and "belief" not in shown


# Hooks and faults


def test_a_player_is_told_once_of_the_start_and_of_the_end():
    told = []

    class Told(Clauses):
        def start(self, seat):
            told.append((seat.name, seat.notebook.turn))

        def end(self, seat, state):
            told.append((seat.notebook.events[-1].correct, state.winner))

    game = cluesat.simulate(1, [Told, "clauses"])
    assert told == [("P1", 0), (True, game.winner)]
    assert game.history == cluesat.simulate(1, "clauses", players=2).history


@pytest.mark.parametrize(
    "numbers", [{"x": "1"}, {"x": float("nan")}, {"x" * 41: 1}, dict.fromkeys(map(str, range(33)), 1)]
)
def test_what_cannot_be_a_column_is_not_logged(numbers):
    seat = Seat.of(notes())
    with pytest.raises(InputError):
        seat.log(**numbers)
    assert seat.logged == {}


def faulty(decision, how):
    def decide(self, seat, *more):
        if how == "raises":
            raise KeyError("oops")
        if how == "hangs":
            time.sleep(60)
        return "Banana"

    return type("Faulty", (Clauses,), {decision: decide})


@pytest.mark.parametrize("how", ["raises", "is illegal"])
@pytest.mark.parametrize("decision", ["ask", "show", "accuse", "move"])
def test_each_policy_decides_what_a_fault_does(decision, how):
    def played(on_fault):
        return cluesat.simulate(2, [faulty(decision, how), "basic", "basic"], board=True, on_fault=on_fault)

    with pytest.raises(PlayerError, match=r"player .*Faulty .*seed 2, deal 1, seat 1"):
        played("stop")
    for on_fault in ("forfeit", "random"):
        history = played(on_fault).history
        state = replayed(history)
        assert state.winner and not history.accusers(correct=False)
        assert state.out == ((1,) if on_fault == "forfeit" else ())
        assert all(twins.true_of(event, true_places(history), history.table) for event in history.events)


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a signal")
def test_a_player_that_hangs_is_interrupted_and_a_built_in_one_is_never_late():
    with pytest.raises(PlayerError, match=r"took longer than 0\.01 s"):
        cluesat.simulate(1, [faulty("ask", "hangs"), "basic"], move_seconds=0.01)
    assert cluesat.simulate(1, [faulty("ask", "hangs"), "basic"], move_seconds=0.01, on_fault="random").winner
    assert cluesat.simulate(1, "perfect", move_seconds=1e-9).winner


@pytest.mark.parametrize("arguments", [{"on_fault": "ignore"}, {"move_seconds": 0}, {"move_seconds": "1"}])
def test_a_bad_policy_is_refused(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        cluesat.simulate(**arguments)


def test_the_example_server_plays_a_guest_and_shows_them_only_their_own_cards():
    with subprocess.Popen([sys.executable, ROOT / "examples/server.py", "0"], stdout=subprocess.PIPE) as server:
        try:
            port = int(server.stdout.readline().split()[-1])
            with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
                messages = play_as_guest(connection.makefile("rw"))
        finally:
            server.kill()
    (error,) = [message["error"] for message in messages if "error" in message]
    assert error.startswith("an action is one JSON object")
    questions = [message["event"] for message in messages if message.get("event", {}).get("answers")]
    for event in questions:
        for answer in event["answers"]:
            assert ("card" in answer) == (answer["shows"] and "You" in (event["by"], answer["player"]))
    assert {event["by"] for event in questions} == {"You", "Ann", "Bob", "Cat"}


def play_as_guest(stream):
    messages = []
    for message in map(json.loads, stream):
        messages.append(message)
        if kinds := message.get("may"):
            action = {"kind": "end"} if "end" in kinds else {"kind": "ask", "cards": ["Plum", "Rope", "Hall"]}
            action = {"kind": "show", "card": message["showable"][0]} if "show" in kinds else action
            print("nonsense" if len(messages) == 2 else json.dumps(action), file=stream, flush=True)
    assert len(messages[-1]["envelope"]) == 3
    return messages
