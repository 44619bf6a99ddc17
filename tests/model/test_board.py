import csv
from random import Random

import pytest

from cluesat.model.board import Reach
from cluesat.notation.board import the_board
from cluesat.notation.set_up import find_edition
from tests.games import ROOT
from tests.scale import scaled, seeds
from tests.twins import naive_reach

BOARD = the_board()


def test_the_distances_are_the_classic_boards():
    starts = dict(zip(find_edition("classic").deck.suspects, BOARD.starts, strict=True))
    rows = list(csv.DictReader((ROOT / "tests/data/distances.csv").read_text().splitlines()))
    assert len(rows) == 15
    for row in rows:
        distances = BOARD.distances(starts.get(row["from"], row["from"]))
        assert {room: distances[room] for room in BOARD.rooms} == {room: int(row[room]) for room in BOARD.rooms}


def test_legal_moves_are_those_of_a_naive_search():
    random, short = Random(1), 0
    for _ in seeds(600, at_least=200):
        start, roll = random.choice(BOARD.spots + BOARD.rooms * 5), random.choice([2, 3, 4, 5, 6, 7, 8, 9] * 4 + [12])
        near = [spot for spot, steps in BOARD.distances(start).items() if 0 < steps <= 3 and spot in BOARD.bit]
        tokens = random.sample(near, min(len(near), random.randint(0, 5)))
        reach, expected = Reach(BOARD, start, roll, [start, *tokens]), naive_reach(BOARD, start, roll, tokens)
        assert set(reach) == {spot for spot in BOARD.spots if spot in reach} == expected
        assert (bool(reach), len(reach)) == (bool(expected), len(expected))
        short += 0 < reach.steps < roll
    assert short > scaled(5)


@pytest.mark.parametrize(
    ("start", "roll", "tokens", "spot", "rule"),
    [
        ("H25", 7, [], "Lounge", "8 steps away"),
        ("H25", 5, [], "H24", "exactly 5 steps"),
        ("H20", 3, [], "I21", "exactly 3 steps"),
        ("H25", 4, ["H21"], "H21", "may not share"),
        ("H25", 8, ["G19"], "Lounge", "block the way"),
        ("Ballroom", 12, [], "Ballroom", "the room that it left"),
        ("H20", 4, [], "H20", "stay where it is"),
        ("H20", 4, [], "L14", "neither a room nor"),
    ],
)
def test_a_move_out_of_reach_is_refused_with_its_rule(start, roll, tokens, spot, rule):
    reach = Reach(BOARD, start, roll, tokens)
    assert spot not in reach
    assert rule in reach.refusal(spot)


def test_a_room_takes_less_than_the_roll_and_a_short_path_is_walked_to_its_end():
    assert Reach(BOARD, "H25", 9).rooms == ("Lounge",)
    assert list(Reach(BOARD, "J1", 8, ["H2"])) == ["I2"]
    assert not Reach(BOARD, "Kitchen", 8, ["E8"])
