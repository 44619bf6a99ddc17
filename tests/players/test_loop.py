from itertools import repeat

import pytest

import cluesat
from cluesat import Accusation, State, Suggestion
from cluesat.errors import PlayerError
from cluesat.game.history import GameSeed
from cluesat.players.loop import Loop
from cluesat.players.standard import Perfect
from tests.games import simulated, true_places
from tests.twins import true_of


def loop_of(*players):
    return Loop(State.new(len(players)), players, [player.__name__ for player in players], GameSeed(1))


class Rash(Perfect):
    def accuse(self, seat):
        return [
            next((card for card in cards if card in seat.hand), cards[0]) for cards in seat.notebook.deck.categories
        ]


class Shy(Perfect):
    def accuse(self, seat):
        return None


@pytest.mark.parametrize("edition", ["classic", "master-detective"])
def test_answers_are_true_and_come_in_order(edition):
    for seed in range(10):
        history = simulated(seed, 5, edition=edition)
        assert tuple(map(len, history.deal.hands)) == history.table.sizes
        assert [turn[0].by for turn in history.turns] == [f"P{n % 5 + 1}" for n in range(len(history.turns))]
        for event in history.events:
            assert true_of(event, true_places(history))
            if isinstance(event, Suggestion):
                shows = [answer.shows for answer in event.answers]
                assert [a.player for a in event.answers] == list(history.table.after(event.by))[: len(shows)]
                assert len(shows) == (shows.index(True) + 1 if edition == "classic" and any(shows) else 4)


def test_onlookers_do_not_see_the_card():
    loop = loop_of(*[Perfect] * 4)
    state = loop.play()
    for number, runner in enumerate(loop.runners, 1):
        seat = runner.seat
        assert seat.notebook.events == state.notebook(number).events[:-1]
        for event in seat.notebook.events:
            assert all((a.card is not None) == (a.shows and seat.name in (event.by, a.player)) for a in event.answers)


def test_a_wrong_accuser_is_out_but_still_answers():
    state = loop_of(Rash, Perfect, Perfect, Perfect).play()
    first, *later = state.history.events
    assert isinstance(first, Accusation)
    assert state.out == (1,)
    assert all(event.by != "P1" for event in later)
    assert any(a.player == "P1" and a.shows for event in later[:-1] for a in event.answers)


def test_a_game_ends_when_all_are_wrong_or_at_the_turn_limit():
    rash, shy = (loop_of(*[player] * 4).play() for player in (Rash, Shy))
    assert (rash.turns, rash.over, rash.unfinished, rash.winner) == (4, True, False, None)
    assert (shy.turns, shy.over, shy.unfinished, shy.winner) == (4 * 21 * 4, True, True, None)


def test_a_seat_keeps_one_live_notebook_that_its_player_may_write_in():
    notebooks = set()

    class Scribbler(Perfect):
        def ask(self, seat):
            notebooks.add(seat.notebook)
            seat.notebook.record(cluesat.Has(seat.name, seat.hand[0]))
            return cluesat.odds(seat.notebook).envelopes[0].cards

    assert loop_of(Scribbler, Shy, Shy).play().winner == 1
    assert len(notebooks) == 1


def test_a_player_may_have_any_set_of_rules():
    class Forgetful(Perfect):
        level = cluesat.RuleSet("counting", without=["full-hand", "last-cards"])

    assert cluesat.simulate(3, Forgetful).history == simulated(3, player="basic") != simulated(3, player="counting")


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"ask": lambda self, seat: ["Green", "White", "Hall"]}, r"illegal move in ask\(\): Green and White"),
        ({"ask": lambda self, seat: None}, "not a list"),
        ({"ask": lambda self, seat: 1 / 0}, "raised ZeroDivisionError at test_loop.py, line"),
        ({"show": lambda self, seat, asker, cards: "Joker"}, r'show\(\) gave "Joker"'),
        ({"accuse": lambda self, seat: True}, r"illegal move in accuse\(\)"),
        ({"level": "psychic"}, 'no level "psychic"'),
    ],
)
def test_a_faulty_player_is_named(methods, message):
    with pytest.raises(PlayerError, match=f"Faulty.*{message}"):
        loop_of(*[type("Faulty", (Perfect,), methods)] * 4).play()


def test_neighbouring_seeds_share_no_deals():
    deals = {State.new(4, seed, deal).hands for seed in (1, 2) for deal in range(1, 301)}
    assert len(deals) == 600


class Speechless(Exception):
    def __str__(self):
        raise ValueError


def raising(error):
    def hook(*arguments):
        raise error

    return hook


def failing_generator(self, seat):
    yield "Green"
    raise KeyError("late")


def play(**members):
    return cluesat.simulate(1, type("Faulty", (Perfect,), members))


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"ask": failing_generator}, "raised KeyError at test_loop.py, line"),
        ({"accuse": failing_generator}, "raised KeyError at test_loop.py, line"),
        ({"ask": lambda self, seat: repeat("Green", 10**6)}, r"ask\(\): it gave cards without end"),
        ({"level": property(raising(KeyError("level")))}, "raised KeyError"),
        ({"show": property(raising(KeyError("show")))}, "raised KeyError"),
        ({"ask": raising(GeneratorExit())}, "raised GeneratorExit"),
        ({"__init__": raising(BaseException("odd"))}, "raised BaseException.*odd"),
        ({"ask": raising(Speechless())}, "raised Speechless.*its message cannot be shown"),
        ({"ask": lambda self, seat: seat.shown_to("P9")}, 'no player "P9"'),
        ({"ask": lambda self, seat: seat.shown_to(2)}, "player is text"),
    ],
)
def test_whatever_a_player_raises_is_blamed_on_it(members, words):
    with pytest.raises(cluesat.PlayerError, match=f"Faulty .*{words}"):
        play(**members)


def test_ctrl_c_is_not_the_players_fault():
    with pytest.raises(KeyboardInterrupt):
        play(ask=raising(KeyboardInterrupt()))


def test_a_generator_of_three_cards_is_a_question():
    assert play(ask=lambda self, seat: iter(Perfect.ask(self, seat))).history == cluesat.simulate(1).history


def test_a_players_contradiction_keeps_its_lines():
    with pytest.raises(cluesat.PlayerError) as raised:
        play(ask=lambda self, seat: seat.notebook.record(cluesat.Lacks(seat.name, seat.hand[0])))
    assert "\n" in str(raised.value)
    assert str(raised.value).endswith(str(raised.value.__cause__))
