import copy
from collections import Counter

import pytest

import cluesat
from cluesat.errors import InputError, PlayerError
from cluesat.experiments.simulation import history_behind
from cluesat.game.chance import Luck, numbered_table
from cluesat.model.board import Start
from cluesat.notation.board import read_start, the_board
from cluesat.players.board_referee import Action, BoardReferee
from cluesat.players.roster import built_in_names
from cluesat.players.standard import Perfect
from tests.games import FRIDAY
from tests.twins import naive_reach

TABLE = numbered_table(3)


def game(makers=(Perfect,) * 3, deal=1, first="scarlett", suspects=("Scarlett", "Mustard", "White"), **tokens):
    referee = BoardReferee(TABLE, makers, Luck(1, deal), Start(suspects, first))
    referee.tokens.update(tokens)
    return referee


def do(referee, *lines):
    for line in lines:
        kind, *what = line.split()
        referee.act(Action(kind, what))
        if referee.showing:
            referee.act(referee.choose())
    return referee


def refused(referee, line, rule):
    def state():
        return copy.deepcopy((referee.history, referee.tokens, referee.weapons, referee.room, referee.turn))

    before = state()
    with pytest.raises(InputError, match=rule):
        do(referee, line)
    assert state() == before


def test_all_six_suspects_stand_on_their_starts_and_scarlett_or_the_next_begins():
    assert list(game().tokens.values()) == ["H25", "A18", "J1", "O1", "X7", "X20"]
    assert game(suspects=("Plum", "Scarlett", "Green")).turn == 1
    assert game(suspects=("Plum", "Peacock", "White")).turn == 2


def test_the_highest_roll_starts_fairly_and_two_dice_are_thrown():
    games = [do(game(deal=deal, first="roll"), "roll") for deal in range(300)]
    assert all(75 < count < 125 for count in Counter(referee.turn for referee in games).values())
    assert {referee.history.walks[0].dice for referee in games} == {(a, b) for a in range(1, 7) for b in range(1, 7)}


def test_a_turn_is_one_move_then_at_most_one_suggestion():
    referee = game(Scarlett="G19")
    refused(referee, "end", "may not pass")
    refused(referee, "move Lounge", "only after a roll")
    refused(referee, "passage", "passages start only in")
    refused(referee, "ask Plum Rope Lounge", "only in a room")
    refused(referee, "show Rope", "only in answer")
    do(referee, "roll")
    refused(referee, "roll", "one roll")
    refused(referee, "end", "move your token")
    refused(referee, "move Kitchen", "steps away")
    do(referee, "move Lounge")
    refused(referee, "passage", "one roll or one passage")
    refused(referee, "ask Plum Rope Hall", "the room that you are in")
    do(referee, "ask Plum Rope Lounge")
    assert (referee.tokens["Plum"], referee.weapons) == ("Lounge", {"Rope": "Lounge"})
    refused(referee, "ask Green Rope Lounge", "one suggestion")


@pytest.mark.parametrize("ends", [("Kitchen", "Study"), ("Conservatory", "Lounge")])
def test_a_passage_replaces_the_roll(ends):
    for start, end in (ends, ends[::-1]):
        referee = do(game(Scarlett=start), "passage")
        assert referee.at == referee.room == end
        refused(referee, "roll", "one roll or one passage")


def test_only_a_summons_lets_a_player_ask_without_moving():
    referee = do(game(Scarlett="Kitchen"), "passage", "ask Mustard Rope Study", "end", "ask White Knife Study")
    refused(referee, "roll", "before the suggestion")
    refused(do(referee, "end", "roll"), "ask Plum Rope Study", "just entered")
    there_already = do(game(Scarlett="Kitchen", Mustard="Study"), "passage", "ask Mustard Rope Study", "end")
    refused(there_already, "ask Plum Rope Study", "just entered")


def test_a_player_who_is_shut_in_stays_and_may_not_ask():
    referee = do(game(Scarlett="Lounge", Plum="G19"), "roll")
    refused(referee, "ask Plum Rope Lounge", "just entered")
    assert do(referee, "end").tokens["Scarlett"] == "Lounge"


def test_an_accusation_is_made_anywhere_and_a_wrong_accuser_only_answers_and_clears_the_door():
    referee = game(Scarlett="G19")
    suspect, weapon, room = referee.history.deal.envelope
    referee.act(Action("accuse", ["Plum" if suspect != "Plum" else "Green", weapon, room]))
    assert (referee.tokens["Scarlett"], referee.turn) == ("Lounge", 1)
    history = referee.play()
    assert "P1" not in [walk.player for walk in history.walks[1:]]
    assert any(a.player == "P1" and a.shows for event in history.events[1:-1] for a in event.answers)
    refused(referee, "roll", "the game is over")


class Rash(Perfect):
    def accuse(self, seat):
        return [next((c for c in cards if c in seat.hand), cards[0]) for cards in seat.notebook.deck.categories]


def test_a_game_ends_when_all_or_all_but_one_are_wrong():
    assert game([Rash] * 3).play().accusers(False) == [0, 1, 2]
    assert {game([Rash, Perfect, Rash], deal).play().winner for deal in range(20)} == {1}


@pytest.mark.parametrize("name", built_in_names())
@pytest.mark.parametrize("players", [2, 6])
def test_every_player_walks_legally_to_the_end(name, players):
    board, history = the_board(), history_behind(cluesat.simulate(2, name, players=players, board=True))
    tokens, summoned = dict(zip(history.table.deck.suspects, board.starts, strict=True)), set()
    for (player, start, dice, end), events in zip(history.walks, history.turns, strict=True):
        me = history.suspects[history.table.index[player]]
        assert start == tokens[me]
        if dice:
            assert end in (naive_reach(board, start, sum(dice), set(tokens.values())) or [start])
        else:
            assert end in (start, board.passages.get(start))
        tokens[me] = end
        for event in events:
            if isinstance(event, cluesat.Suggestion):
                assert event.cards[2] == end
                assert start != end or (me in summoned and not dice)
                summoned |= {event.cards[0]} if tokens[event.cards[0]] != end else set()
                tokens[event.cards[0]] = end
            else:
                tokens[me] = next((door.room for door in board.doors if door.outside == end), end)
        summoned.discard(me)
    assert history.winner is not None or len(history.accusers(False)) == players


def test_a_player_written_without_a_board_walks_and_an_illegal_move_is_blamed():
    class Hopeful(cluesat.Player):
        def ask(self, seat):
            return [seat.random.choice(cards) for cards in seat.notebook.candidates]

    class Flier(Hopeful):
        def move(self, seat, choices):
            return "Kitchen"

    assert cluesat.bench(Hopeful, games=20, board=True, jobs=1).rows[0].unfinished == 0
    with pytest.raises(PlayerError, match=r"(?s)Kitchen is 23 steps away.*--board"):
        cluesat.bench(Flier, board=True, jobs=1)


@pytest.mark.parametrize(
    ("table", "choices", "cause"),
    [
        (numbered_table(7), (True,), "at most 6"),
        (numbered_table(4, "master-detective"), (True,), "classic or orchid"),
        (TABLE, (True, "Plum, Plum, Green"), "none twice"),
        (TABLE, (True, "Plum, Rope, Green"), "no suspect"),
        (TABLE, (True, (), "me"), "first is"),
        (TABLE, (False, "Plum"), "need board"),
    ],
)
def test_what_cannot_be_played_on_the_board_is_refused(table, choices, cause):
    with pytest.raises(InputError, match=cause):
        read_start(table, *choices)


def test_a_run_on_the_board_resumes_and_replays(cli, tmp_path):
    board = "--board", "--suspects", "pl,sc,orchid", "--first", "roll", "--edition", "orchid", "--players", 3
    run = "bench", "--levels", "perfect", "--against", "basic", "--jobs", 1, "--json"
    cli(*run, *board, "--games", 3, "--out", tmp_path)
    assert (
        cli(*run, *board, "--games", 9, "--out", tmp_path).json["rows"] == cli(*run, *board, "--games", 9).json["rows"]
    )
    assert "board on, not off" in cli(*run, "--games", 9, "--out", tmp_path).err
    told = cli("simulate", "--replay", tmp_path, "--game", 4).out
    assert "rolls" in told
    assert told == cli("simulate", *board, "--deal", 2, "--levels", "perfect,basic,basic").out


def test_advice_says_where_to_go(cli):
    notebook = cluesat.load(FRIDAY)
    for card in ("Green", "Lead Pipe"):
        notebook.record(cluesat.Has("envelope", card))
    for room in ("Conservatory", "Dining Room", "Billiard Room", "Lounge"):
        notebook.record(cluesat.Lacks("envelope", room))
    assert notebook.candidates[2] == ("Kitchen", "Library")

    def move(**standing):
        advice = cluesat.suggest(notebook, **standing)
        assert {question.cards[2] for question in advice.suggestions} == {advice.move.room}
        return advice.move.how, advice.move.to, advice.move.room, advice.move.instead

    assert move(at="study") == ("passage", "Kitchen", "Kitchen", None)
    assert move(at="study", roll=2)[3] == "passage"
    assert move(at="hall", roll=7) == ("walk", "Library", "Library", None)
    assert move(at="hall", roll=7, blocked="Q17")[1] != "Library"
    assert move(at="library", summoned=True)[0] == "stay"
    assert move(at="x20") == ("roll", None, "Library", None)
    assert "Walk into" in cli("suggest", FRIDAY, "--at", "hall", "--roll", 7).out
    for bad in (["--roll", 7], ["--at", "A1"], ["--at", "hall", "--roll", 1], ["--at", "H18", "--summoned"]):
        assert cli("suggest", FRIDAY, *bad).status == 2
    doors = [word for square in ("G18", "H19", "H17", "I18") for word in ("--blocked", square)]
    assert "shut in" in cli("suggest", FRIDAY, "--at", "H18", "--roll", 7, *doors).out
    assert move(at="kitchen", roll=4, blocked="E8") == ("walk", None, "Study", "passage")
    notebook.record("Ann accuses Plum, Rope, Hall; wrong")
    assert cluesat.suggest(notebook).belief is None
    with pytest.raises(InputError, match="accused wrongly"):
        move(at="hall")


def test_a_player_may_walk_at_random_but_must_give_each_room_a_worth():
    class Drunk(Perfect):
        def move(self, seat, choices):
            return seat.random.choice(choices)

    class Gloomy(Perfect):
        def room_worth(self, seat):
            return {"Hall": -1}

    assert cluesat.simulate(1, [Drunk, "perfect"], board=True).winner
    with pytest.raises(PlayerError, match="room_worth"):
        cluesat.simulate(1, Gloomy, board=True)


@pytest.mark.parametrize("arguments", [{"seed": "a"}, {"players": "4"}, {"board": True, "suspects": None}])
def test_arguments_of_the_wrong_type_are_refused(arguments):
    with pytest.raises(InputError):
        cluesat.simulate(**arguments)
