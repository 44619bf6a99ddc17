"""A game file's header gives the deck and the rules for simulated games."""

import json

import pytest

import cluesat
from cluesat.notation.set_up import TableRules
from cluesat.notation.storage import read_rules

GHOSTS = {"ghosts": ["Nun", "Piper", "Monk"], "rooms": ["Attic", "Crypt", "Tower"]}
DECK_LINES = "categories: ghosts, rooms\nghosts: Nun, Piper, Monk\nrooms: Attic, Crypt, Tower\n"


def rules_in(tmp_path, content):
    file = tmp_path / ("rules.clue" if isinstance(content, str) else "rules.json")
    file.write_text(content if isinstance(content, str) else json.dumps({"version": 3, **content}))
    return read_rules(file)


@pytest.mark.parametrize(
    "content",
    [
        DECK_LINES + "players: Ann, Tin, Bob\nquestions: 2\nanswering: yes-or-no\ndummies: Tin\n\nno event at all",
        {
            "deck": GHOSTS,
            "players": [{"name": name} for name in ("Ann", "Tin", "Bob")],
            "questions": 2,
            "answering": "yes-or-no",
            "dummies": ["Tin"],
            "events": [{"type": "no event at all"}],
        },
    ],
)
def test_the_rules_are_read_and_the_events_are_not(tmp_path, content):
    assert rules_in(tmp_path, content) == TableRules(cluesat.Deck.of(GHOSTS), 2, "yes-or-no", (2,), players=3)


@pytest.mark.parametrize(
    "content",
    [
        "edition: master-detective\nquestions: 4\ndummies: P1, P3",
        {"edition": "master-detective", "questions": 4, "dummies": ["P1", "P3"]},
    ],
)
def test_a_header_need_not_name_the_players(tmp_path, content):
    assert rules_in(tmp_path, content) == TableRules("master-detective", questions=4, dummies=(1, 3))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("players: Ann, Bob\npiles: middle 4", "line 2: .* does not cover piles"),
        ("questions: 2\nface up: Rope", "line 2: .* does not cover cards that lie face up"),
        ({"face_up": ["Rope"]}, r"\$.face_up: .* does not cover cards that lie face up"),
        ("everyone answers\nquestions: 2", "line 1: .* could be a part of the set-up"),
        ("a shopping list", 'there is no "players:" line'),
    ],
)
def test_what_a_simulated_game_cannot_have_is_refused_with_its_place(tmp_path, content, message):
    with pytest.raises(cluesat.InputError, match=message):
        rules_in(tmp_path, content)
