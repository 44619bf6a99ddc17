import json

import pytest

import cluesat
from cluesat import InputError
from tests.games import HEADER, notes


@pytest.mark.parametrize(
    "line",
    [
        "Bob has Rpoe",
        "Bbo has Rope",
        "Bob hsa Rope",
        "Bob has Laed Ppe",
        "Bob asks Gren, Wrnech, Lounge; Cat shows",
        "bob wh rev lou dna",
        "hands 5 5 4 4",
        "edition orchid",
    ],
)
def test_a_slip_above_the_header_is_a_title_with_a_warning(line, capfd):
    game = cluesat.loads(f"{line}\n{HEADER}").game
    (warning,) = game.warnings
    assert game.title == line
    assert f'line 1: "{line}" was taken for a title' in warning
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "line",
    [
        "Friday at the cottage",
        "Ann and Bob",
        "Ann, Bob, Cat, Dan",
        "Bob has a birthday",
        "Who has the knife?",
        "Mustard in the Library with the Rope",
        "Me and my friends",
        '"Bob has Rpoe"',
        "title: Bob has Rpoe",
    ],
)
def test_an_ordinary_title_has_no_warning(line):
    assert cluesat.loads(f"{line}\n{HEADER}").game.warnings == ()


def with_sizes(*sizes):
    players = [{"name": name} | size for name, size in zip("ABCD", sizes, strict=True)]
    return cluesat.loads(json.dumps({"version": 1, "players": players})).game.table.sizes


def test_a_json_player_without_cards_is_dealt_clockwise():
    assert with_sizes({}, {}, {}, {}) == with_sizes({"cards": 5}, {}, {}, {"cards": 4}) == (5, 5, 4, 4)


@pytest.mark.parametrize("size", [4, None])
def test_sizes_that_are_partly_given_must_fit_that_deal(size):
    with pytest.raises(InputError, match=r'\$\.players: .* gives "A" 5'):
        with_sizes({"cards": size}, {}, {}, {})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_bytes_are_read_as_a_file_is(encoding):
    assert cluesat.loads(HEADER.encode(encoding)).game == notes().game


@pytest.mark.parametrize("value", [None, 3, [HEADER]])
def test_other_types_are_refused(value):
    with pytest.raises(InputError, match="text, bytes or a dict"):
        cluesat.loads(value)
