"""Each of a person's manners shows in its games."""

from functools import cache
from itertools import pairwise
from statistics import mean

import pytest

import cluesat
from cluesat.players.builtin import MANNERS
from tests.scale import scaled

PLAIN = {manner.name: 0 for manner in MANNERS} | {"notes": 1, "sure": 1}
GAMES = scaled(30, at_least=10)


@cache
def games_of(board=False, count=GAMES, **manners):
    spec = f"person({','.join(f'{name}={value}' for name, value in (PLAIN | manners).items())})"
    return [cluesat.simulate(1, spec, deal=deal, board=board) for deal in range(1, count + 1)]


def questions(game):
    return [event for event in game.history.events if isinstance(event, cluesat.Suggestion)]


def first_two_of_each(game):
    for seat, hand in enumerate(game.history.deal.hands, 1):
        own = [event.cards for event in questions(game) if event.by == f"P{seat}"]
        if len(own) > 1:
            yield set(hand), set(own[0]), set(own[1])


def own_cards_named(game):
    return sum(len(hand & first) for hand, first, _ in first_two_of_each(game))


def own_cards_named_twice(game):
    return sum(len(hand & first & second) for hand, first, second in first_two_of_each(game))


def cards_named_twice(game):
    return sum(len(first & second) for _, first, second in first_two_of_each(game))


def cards_taken_up(game):
    return mean(len(set(first.cards) & set(second.cards)) for first, second in pairwise(questions(game)[:4]))


def rooms_shown(game):
    return mean(event.answers[-1].card == event.cards[2] for event in questions(game))


def cards_shown_again(game):
    shown = [(event.by, event.answers[-1].card) for event in questions(game) if event.answers[-1].card]
    return 1 - len(set(shown)) / len(shown)


@pytest.mark.parametrize(
    ("manner", "others", "figure"),
    [
        ({"notes": 0}, {}, lambda game: game.turns),
        ({"own": 1}, {}, own_cards_named),
        ({"pairs": 1}, {"own": 1}, own_cards_named),
        ({"loyal": 1}, {"own": 1}, own_cards_named_twice),
        ({"repeat": 1}, {}, cards_named_twice),
        ({"stay": 1}, {}, cards_named_twice),
        ({"stay": 1}, {"board": True, "notes": 0}, cards_named_twice),
        ({"echo": 1}, {}, cards_taken_up),
        ({"careless": 1}, {}, own_cards_named),
        ({"focus": 1}, {}, lambda game: 1 / game.turns),
        ({"hide": 0}, {"hide": 1}, rooms_shown),
        # This effect is too small to show in the few games of the quick run.
        pytest.param({"reshow": 1}, {"careless": 1}, cards_shown_again, marks=pytest.mark.slow),
        ({"sure": 0.2}, {}, lambda game: len(game.history.accusers(correct=False))),
    ],
)
def test_a_manner_raises_what_it_is_about(manner, others, figure):
    with_it = mean(map(figure, games_of(**others | manner)))
    without = mean(map(figure, games_of(**others)))
    assert with_it > 1.1 * without


@pytest.mark.parametrize("board", [False, True])
@pytest.mark.parametrize("value", [0, 1])
def test_games_end_even_with_every_manner_at_an_extreme(board, value):
    manners = {manner.name: value for manner in MANNERS} | {"sure": 1}
    assert all(game.winner for game in games_of(board, scaled(30), **manners))


def test_it_is_an_opponent_in_practice(cli, tmp_path):
    ran = cli("practice", tmp_path / "g.json", "--against", "person(own=1),person", "--suspect", "Plum")
    assert ran.status == 0
    assert "person(own=1" in (tmp_path / "g.json").read_text()
