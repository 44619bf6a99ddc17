from itertools import repeat

import pytest

import cluesat
from cluesat.players.standard import Perfect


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
        ({"ask": failing_generator}, "raised KeyError at test_runner.py, line"),
        ({"accuse": failing_generator}, "raised KeyError at test_runner.py, line"),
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
