"""Lines and files at the limits. None is timed: at this size, reading in quadratic time would take days."""

import difflib
import re
from random import Random

import pytest

import cluesat
from cluesat import Has, InputError
from cluesat.notation.names import comment_of

HEADER = "players: Ann, Bob, Cat\n"
LONG = 300_000


def own_deck(names):
    suspects, weapons, rooms = (", ".join(names[start::3]) for start in range(3))
    return f"{HEADER}suspects: {suspects}\nweapons: {weapons}\nrooms: {rooms}\n"


@pytest.mark.parametrize("piece", ['\\"', "“", "\u0301\u0316", "ha ro,"], ids=["quotes", "curly", "accents", "commas"])
def test_a_long_line_is_refused_at_once(piece):
    with pytest.raises(InputError, match="more than 2,000 characters"):
        cluesat.loads(f"{HEADER}Ann has one of a{piece * LONG}")


def test_a_line_with_countless_readings_is_refused():
    with pytest.raises(InputError, match="too many readings"):
        cluesat.loads(f"{HEADER}Ann has one of {'p ' * 60}")


@pytest.mark.parametrize("start", ["players: Ann, B", HEADER + "edition: c", HEADER + "suspects: A, B"])
def test_a_run_of_accents_in_the_header_is_refused_in_one_pass(start):
    with pytest.raises(InputError):
        cluesat.loads(start + "\u0301\u0316" * LONG)


def test_many_answers_are_not_each_held_against_all_the_others():
    with pytest.raises(InputError, match="more than 2,000 characters"):
        cluesat.loads(HEADER + "Ann asks Plum, Rope, Hall" + ";Bob passes;Cat skips" * 50_000)


@pytest.mark.parametrize("piece", ['\\"', "“"])
def test_a_comment_is_found_after_many_open_quotes(piece):
    assert comment_of(piece * LONG + " # a remark") == "# a remark"


def test_comments_are_those_of_a_plain_pattern():
    plain = re.compile(r"""[^\s,;#"“]+|[,;]|#.*|"(?:[^"\\]|\\.)*"|“[^”]*”|["“]""")
    random = Random(0)
    for _ in range(5000):
        line = "".join(random.choices('a ,#""\\“”', k=random.randint(1, 12)))
        assert comment_of(line) == next((token for token in plain.findall(line) if token[0] == "#"), "")


def test_a_name_may_be_padded_with_spaces():
    assert cluesat.loads(f'{HEADER}Ann has "rope{" " * 10_000}"').events == (Has("Ann", "Rope"),)


def test_a_line_that_can_be_read_looks_for_no_hint(monkeypatch):
    monkeypatch.setattr(difflib, "SequenceMatcher", None)
    assert len(cluesat.loads(HEADER + "ann plum rope hall bob\nbob mrs white lead pipe hall -").events) == 2


def test_a_long_name_gets_its_hint_from_its_ends():
    names = [letter * 30 + "xy" * 70 + letter * 30 for letter in "defghi"]
    with pytest.raises(InputError, match=f"Did you mean {names[2]}[?]"):
        cluesat.loads(f"{own_deck(names)}Ann has z{names[2][1:]}")


def test_a_title_has_a_limit():
    assert cluesat.loads("Friday night\n" * 100 + HEADER).game.title.startswith("Friday night")
    with pytest.raises(InputError, match="more than 100 lines stand above the header"):
        cluesat.loads("Friday night\n" * 101 + HEADER)
