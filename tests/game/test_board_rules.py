from collections import Counter

import pytest

import cluesat
from cluesat import Action, State
from cluesat.errors import InputError, PlayerError
from cluesat.game.history import GameSeed
from cluesat.notation.board import read_start, the_board
from cluesat.notation.set_up import numbered_table
from cluesat.players.builtin import BUILT_IN
from cluesat.players.loop import Loop
from cluesat.players.standard import Perfect
from tests.twins import naive_reach

TABLE = numbered_table(3)


def game(deal=1, first="scarlett", suspects=("Scarlett", "Mustard", "White"), **tokens):
    """A new game, but for the tokens that are put elsewhere."""
    state = State.new(3, 1, deal, board=True, suspects=suspects, first=first)
    state._pieces = state._pieces._replace(tokens=state.tokens | tokens)
    state._begin(state.turn.player)
    return state


def played(state, players=(Perfect,) * 3):
    return Loop(state, players, ["player"] * 3, GameSeed(1)).play()


def do(state, *lines):
    for line in lines:
        kind, *what = line.split()
        detail = {"move": "to", "show": "card"}.get(kind)
        state.apply(Action(kind, **{detail: what[0]}) if detail else Action(kind, what or None))
        if state.turn.asked:
            state.apply(state.legal_actions()[0])
    return state


def refused(state, line, rule):
    before = state.history, state.tokens, state.weapons, state.legal_actions(), state.to_move
    with pytest.raises(InputError, match=rule):
        do(state, line)
    assert (state.history, state.tokens, state.weapons, state.legal_actions(), state.to_move) == before


def test_all_six_suspects_stand_on_their_starts_and_scarlett_or_the_next_begins():
    assert list(game().tokens.values()) == ["H25", "A18", "J1", "O1", "X7", "X20"]
    assert game(suspects=("Plum", "Scarlett", "Green")).to_move == 2
    assert game(suspects=("Plum", "Peacock", "White")).to_move == 3


def test_the_highest_roll_starts_fairly_and_two_dice_are_thrown():
    games = [do(game(deal=deal, first="roll"), "roll") for deal in range(300)]
    assert all(75 < count < 125 for count in Counter(state.to_move for state in games).values())
    assert {state.turn.walk.dice for state in games} == {(a, b) for a in range(1, 7) for b in range(1, 7)}


def test_a_turn_is_one_move_then_at_most_one_suggestion():
    state = game(Scarlett="G19")
    refused(state, "end", "may not pass")
    refused(state, "move Lounge", "only after a roll")
    refused(state, "passage", "passages start only in")
    refused(state, "ask Plum Rope Lounge", "only in a room")
    refused(state, "show Rope", "only in answer")
    do(state, "roll")
    refused(state, "roll", "one roll")
    refused(state, "end", "move your token")
    refused(state, "move Kitchen", "steps away")
    do(state, "move lounge")
    refused(state, "passage", "one roll or one passage")
    refused(state, "ask Plum Rope Hall", "the room that you are in")
    do(state, "ask Plum Rope Lounge")
    assert (state.tokens["Plum"], state.weapons) == ("Lounge", {"Rope": "Lounge"})
    refused(state, "ask Green Rope Lounge", "one suggestion")


@pytest.mark.parametrize("ends", [("Kitchen", "Study"), ("Conservatory", "Lounge")])
def test_a_passage_replaces_the_roll(ends):
    for start, end in (ends, ends[::-1]):
        state = do(game(Scarlett=start), "passage")
        assert state.tokens["Scarlett"] == state.turn.room == end
        refused(state, "roll", "one roll or one passage")


def test_only_a_summons_lets_a_player_ask_without_moving():
    state = do(game(Scarlett="Kitchen"), "passage", "ask Mustard Rope Study", "end")
    refused(state, "ask White Knife Study", "first stay")
    refused(do(state, "stay"), "end", "may not pass")
    do(state, "ask White Knife Study")
    refused(state, "roll", "before the suggestion")
    refused(do(state, "end", "roll"), "ask Plum Rope Study", "just entered")
    there_already = do(game(Scarlett="Kitchen", Mustard="Study"), "passage", "ask Mustard Rope Study", "end")
    refused(there_already, "stay", "a suggestion has brought them")
    refused(there_already, "ask Plum Rope Study", "just entered")


def test_a_player_who_is_shut_in_stays_and_may_not_ask():
    state = do(game(Scarlett="Lounge", Plum="G19"), "roll")
    refused(state, "ask Plum Rope Lounge", "just entered")
    assert do(state, "end").tokens["Scarlett"] == "Lounge"


def test_an_accusation_is_made_anywhere_and_a_wrong_accuser_only_answers_and_clears_the_door():
    state = game(Scarlett="G19")
    suspect, weapon, room = state.envelope
    state.apply(Action("accuse", ["Plum" if suspect != "Plum" else "Green", weapon, room]))
    assert (state.tokens["Scarlett"], state.to_move) == ("Lounge", 2)
    history = played(state).history
    assert "P1" not in [walk.player for walk in history.walks[1:]]
    assert any(a.player == "P1" and a.shows for event in history.events[1:-1] for a in event.answers)
    refused(state, "roll", "the game is over")


class Rash(Perfect):
    def accuse(self, seat):
        return [next((c for c in cards if c in seat.hand), cards[0]) for cards in seat.notebook.deck.categories]


def test_a_game_ends_when_all_or_all_but_one_are_wrong():
    assert played(game(), [Rash] * 3).history.accusers(False) == [1, 2, 3]
    assert {played(game(deal), [Rash, Perfect, Rash]).winner for deal in range(20)} == {2}


@pytest.mark.parametrize("name", BUILT_IN)
@pytest.mark.parametrize("players", [2, 6])
def test_every_player_walks_legally_to_the_end(name, players):
    board, history = the_board(), cluesat.simulate(2, name, players=players, board=True).history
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
    with pytest.raises(PlayerError, match=r"(?s)Kitchen is 23 steps away.*board=True"):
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
