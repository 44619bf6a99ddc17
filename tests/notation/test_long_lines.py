"""Lines and files at the limits. None is timed: at this size, reading in quadratic time would take days."""

import difflib
import re
from random import Random

import pytest

import cluesat
from cluesat import Has, InputError, OneOf
from cluesat.notation import effort
from cluesat.notation.tokens import comment_of, words_of

HEADER = "players: Ann, Bob, Cat\n"
LONG = 300_000


def own_deck(names):
    suspects, weapons, rooms = (", ".join(names[start::3]) for start in range(3))
    return f"{HEADER}suspects: {suspects}\nweapons: {weapons}\nrooms: {rooms}\n"


@pytest.mark.parametrize(
    ("start", "piece", "message"),
    [
        ("Ann has ", '\\"', "never closed"),
        ("Ann has ", "“", "never closed"),
        ("Ann has a", "\u0301\u0316", "no card"),
        ("Ann has one of ", "ha ro,", "more than 256 words"),
    ],
    ids=["escaped quotes", "curly quotes", "accents", "commas"],
)
def test_a_long_line_is_refused_in_one_pass(start, piece, message):
    with pytest.raises(InputError, match=message):
        cluesat.loads(HEADER + start + piece * LONG)


@pytest.mark.parametrize("start", ["players: Ann, B", HEADER + "edition: c", HEADER + "suspects: A, B"])
def test_a_run_of_accents_in_the_header_is_refused_in_one_pass(start):
    with pytest.raises(InputError):
        cluesat.loads(start + "\u0301\u0316" * LONG)


def test_many_answers_are_not_each_held_against_all_the_others():
    with pytest.raises(InputError, match="Bob answers twice"):
        cluesat.loads(HEADER + "Ann asks Plum, Rope, Hall" + ";Bob passes;Cat skips" * 50_000)


@pytest.mark.parametrize("piece", ['\\"', "“"])
def test_a_comment_is_found_after_many_open_quotes(piece):
    assert comment_of(piece * LONG + " # a remark") == "# a remark"


def test_comments_and_open_quotes_are_those_of_a_plain_pattern():
    plain = re.compile(r"""[^\s,;#"“]+|[,;]|#.*|"(?:[^"\\]|\\.)*"|“[^”]*”|["“]""")
    random = Random(0)
    for _ in range(5000):
        line = "".join(random.choices('a ,#""\\“”', k=random.randint(1, 12)))
        tokens = plain.findall(line)
        assert comment_of(line) == next((token for token in tokens if token[0] == "#"), "")
        if {'"', "“"} & set(tokens):
            with pytest.raises(InputError):
                words_of(line)
        else:
            assert len(words_of(line)) == sum(token[0] != "#" for token in tokens)


def test_a_name_may_be_padded_with_any_number_of_spaces():
    assert cluesat.loads(f'{HEADER}Ann has "rope{" " * LONG}"').events == (Has("Ann", "Rope"),)


def test_a_line_that_can_be_read_looks_for_no_hint(monkeypatch):
    monkeypatch.setattr(difflib, "SequenceMatcher", None)
    assert len(cluesat.loads(HEADER + "ann plum rope hall bob\nbob mrs white lead pipe hall -").events) == 2


def test_a_long_name_gets_its_hint_from_its_ends():
    names = [letter * 30 + "xy" * 70 + letter * 30 for letter in "defghi"]
    with pytest.raises(InputError, match=f"Did you mean {names[2]}[?]"):
        cluesat.loads(f"{own_deck(names)}Ann has z{names[2][1:]}")


def test_the_lines_of_a_file_share_a_budget(monkeypatch):
    monkeypatch.setattr(effort, "MOST_STEPS", 1000)
    line = "Ann has one of plum rope hall\n"
    with pytest.raises(InputError, match="Write them in full, with commas"):
        cluesat.loads(HEADER + line * 1000)
    notebook = cluesat.loads(HEADER + "Ann has one of Plum, Rope, Hall\n" * 1000)
    for _ in range(1000):
        assert notebook.record(line) == OneOf("Ann", ("Plum", "Rope", "Hall"))


def test_the_lines_of_a_title_share_a_budget_for_hints(monkeypatch):
    matchers = []
    matcher = difflib.SequenceMatcher
    monkeypatch.setattr(difflib, "SequenceMatcher", lambda b: matchers.append(b) or matcher(b=b))
    monkeypatch.setattr(effort, "MOST_STEPS_ON_HINTS", 2000)
    assert cluesat.loads("Friday night\n" * 200 + HEADER).game.title.startswith("Friday night")
    assert 0 < len(matchers) < 50
