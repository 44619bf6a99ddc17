import errno
import json
import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import cluesat
from cluesat import Answer, Deck, Has, InputError, OneOf, Suggestion
from cluesat.model.cards import Pile, Table
from cluesat.model.events import Game
from cluesat.notation.json_file import write_json
from cluesat.notation.storage import Journal, parse_game, read_game, save_file
from cluesat.notation.text_file import write_text
from tests.games import FRIDAY, HEADER, POSITIONS, notes, small_game
from tests.scale import scaled, seeds

AWKWARD = [
    "Someone",
    "someone",
    "I",
    "A & B",
    "a and b",
    "a - b",
    "Jr.",
    "Nothing",
    "a，b",
    "(a)",
    "the a",
    "a",
    "has",
    "one of",
    "-",
    "?",
    "a, b",
    "a;b",
    'say "x"',
    "#1",
    "x:",
    " pad ",
    "\x1b[31m",
    "4",
    "Nobody",
    "{",
]
NAMES = st.one_of(st.sampled_from([*AWKWARD, "no one", "–", "a\\", "the envelope"]), st.text(min_size=1, max_size=6))


def both_ways(game):
    assert parse_game(write_text(game), "g.clue") == game
    assert parse_game(write_json(game), "g.json") == game


def test_both_forms_lose_nothing():
    for seed in seeds(300):
        both_ways(small_game(seed))
    for case in POSITIONS:
        game = parse_game(json.dumps(case["game"]), "g.json")
        assert json.loads(write_json(parse_game(write_text(game), "g.clue"))) == case["game"] | {"version": 3}


@given(st.lists(NAMES, min_size=9, max_size=9, unique=True), st.text())
def test_any_names_and_title_survive_both_forms(names, title):
    s, t, w, x, r, ann, bob, cat, pile = names
    try:
        table = Table(Deck([s, t], [w, x], [r]), (ann, bob, cat), (1, 0, 0), (Pile(pile, 1),))
    except InputError:
        assume(False)
    asked = Suggestion(ann, (s, w, r), (Answer(cat, True, s),))
    both_ways(Game(table, ann, (t,), (asked, Has(pile, x), OneOf(bob, (s, r)), replace(asked, answers=())), title))


PIECES = [
    *FRIDAY.read_text().split(),
    "\n",
    "\n",
    ";",
    ",",
    '"',
    "-",
    "?",
    "piles:",
    "title:",
    "rooms:",
    "one of",
]


@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map(" ".join)), st.sampled_from(["", HEADER, '{"']))
def test_any_text_gives_a_game_or_a_clue_error(text, start):
    try:
        assert isinstance(cluesat.loads(start + text), cluesat.Notebook)
    except cluesat.ClueError as error:
        assert str(error).startswith("text")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["Ann", "Rope", "", "has", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["name", "cards", "type"]), inner),
)


@given(st.data())
def test_any_value_anywhere_in_json_gives_a_game_or_a_clue_error(data):
    node = game = json.loads(write_json(read_game(FRIDAY)))
    while True:
        at = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not isinstance(node[at], dict | list) or data.draw(st.booleans()):
            break
        node = node[at]
    node[at] = data.draw(JSON)
    with suppress(cluesat.ClueError):
        both_ways(cluesat.loads(json.dumps(game)).game)


def answers(line, header=HEADER):
    return {a.player: a.card or a.shows for a in notes(line, header=header).events[0].answers}


def test_passes_go_without_saying_in_text_unless_skipped():
    assert answers("Ann asks Green, Wrench, Lounge; Dan shows") == {"Bob": False, "Cat": False, "Dan": True}
    assert answers("Ann asks Green, Wrench, Lounge; Bob skips; Cat shows Green") == {"Cat": "Green"}
    assert answers("Ann asks Green, Wrench, Lounge; Cat skips; nobody shows") == {"Bob": False, "Dan": False}
    assert answers("Ann asks Green, Wrench, Lounge; Cat passes") == {"Cat": False}
    everyone = HEADER + "answering: everyone\n"
    assert answers("Ann asks Green, Wrench, Lounge; Bob shows; Cat skips", everyone) == {
        "Bob": True,
        "Dan": False,
    }
    assert answers("bob wh rev lou cat dan", everyone) == {"Cat": True, "Dan": True, "Ann": False}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "Bob has Wrnech", 'line 4: no card "Wrnech". Did you mean Wrench?'),
        (HEADER + "Bbo has Rope", 'line 4: no player "Bbo". Did you mean Bob?'),
        (HEADER + "Bob asks Green, White, Hall", "line 4: Green and White are suspects"),
        (HEADER + "Bob asks Green, Rope", "line 4: 2 cards where three are needed"),
        (
            HEADER + "Ann asks Green, Rope, Hall; Bob shows Lounge",
            "line 4: Bob shows Lounge, but the suggestion",
        ),
        (HEADER + "Ann asks Green, Rope, Hall; Ann shows", "line 4: Ann asked, and so cannot answer"),
        (HEADER + "Ann asks Green, Rope, Hall; Bob shows; Cat shows", "line 4: Bob and Cat show cards"),
        (HEADER + "Ann asks Green, Rope, Hall; Bob shows; nobody shows", "line 4: Bob shows a card, but"),
        (HEADER + "Ann accuses Green, Rope, Hall", 'line 4: an accusation ends in "; right"'),
        (HEADER + 'Bob has "Rope', "line 4: a double quote is never closed"),
        (HEADER + "hands: 5, 5, 5, 5", "line 4: the hands add up to 20 cards, but 18 are dealt"),
        (HEADER + "hands: 4, 5, 5, 4", "line 3: the hand lists 5 cards, but Ann holds 4"),
        (HEADER + "me: Bob", 'line 4: "me:" was already given on line 2'),
        (HEADER + "version: 99\nnew: thing", "line 4: version 99 is newer"),
        ("Bob has Green\n" + HEADER, "line 1: this event stands above the header"),
        ("Dan is out\n" + HEADER, 'line 1: "Dan is out" could be an event'),
        ("edtion: orchid\n" + HEADER, 'line 1: no header line "edtion". Did you mean edition?'),
        ("players: A, B\nedition: nope", 'line 2: no edition "nope"'),
        ("players: A, a", 'line 1: the name "a" is already taken'),
        ("players: A, Envelope", "already taken"),
        ("players: A, None\nA asks Green, Rope, Hall; None shows", "more than one way"),
        ("", 'no "players:" line'),
        ("players: " + ",".join("ABCDEFGHIJK"), "limit is 2 to 10 players"),
        (
            f"players: A, B\nsuspects: s\nweapons: w\nrooms: {list(range(63))}",
            "line 4: the deck has more than 64",
        ),
        (HEADER + "Bob has Green\n" * 10_001, "line 10004: more than 10,000 events"),
        ("#" * (4 * 2**20 + 1), "larger than 4 MB"),
        ('{"version": 99, "novelty": 1}', "$.version: version 99 is newer"),
        ('{"version": 1,\n "players": [}', "line 2, column 14: broken JSON"),
        ('{"version": 1, "players": [], "players": []}', '"players" stands twice'),
        ('{"version": 1, "players": [{"name": "A", "cards": "9"}]}', "$.players[0].cards: Expected `int"),
        ('{"version": 1, "players": [], "evnts": []}', "unknown field `evnts`"),
        ('{"version": 1, "players": [], "events": [{"type": "hsa"}]}', '$.events[0].type: no type "hsa". Choose sugg'),
        ('{"version": 1, "players": [], "events": [{"type": "has", "card": 1}]}', "$.events[0].card: Expected `str`"),
        (
            '{"version": 1, "players": [], "deck": {"room": [[]], "weapon": [], "suspect": []}}',
            "$.deck.room[0]: Expected `str`, got `array`",
        ),
        ('{"a": ' + "[" * 100_000, "too deeply nested"),
        (
            write_json(read_game(FRIDAY)).replace('"by": "Bob"', '"by": "Bo"'),
            '$.events[1].by: no player "Bo"',
        ),
    ],
    ids=lambda value: value[-40:],
)
def test_bad_input_names_the_place_and_the_cause(text, message):
    with pytest.raises(InputError) as raised:
        cluesat.loads(text)
    assert message in str(raised.value)


def test_a_failed_save_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save_file(tmp_path / "g.clue", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_file(tmp_path / "g.clue", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@given(st.text(st.characters(codec="utf-8", min_codepoint=0xA1), min_size=1, max_size=6))
@example("xŢ㗄")
@example("ª¡")
def test_a_saved_file_opens_with_the_same_names_in_any_script(tmp_path_factory, name):
    assume(name.strip())
    path = tmp_path_factory.getbasetemp() / "names.clue"
    for notebook in (cluesat.Notebook.new([name, "Bob"]), cluesat.Notebook.new(["Ann", "Bob"], title=name)):
        notebook.save(path)
        assert cluesat.load(path).game == notebook.game


def test_an_event_that_needs_no_mending_is_checked_as_strictly_as_any():
    notebook, cards, random = notes(level="basic"), ("Green", "Wrench", "Lounge"), Random(1)
    outcomes = Counter()

    def outcome(event):
        try:
            return notebook.copy().record(event)
        except cluesat.ClueError as error:
            return str(error)

    for _ in seeds(1500):
        players = random.choice([("Bob", "Cat", "Dan"), ("Bob", "Dan"), ("Bob", "Bob"), ("Bob", "Cat", "Dan", "Ann")])
        answers = [
            Answer(
                player, random.choice([False, False, False, True, 1]), random.choice([None] * 5 + ["Green", "White"])
            )
            for player in players[: random.randint(0, 4)]
        ]
        by, named = random.choice(["Ann"] * 5 + ["Bob", "Zed"]), random.choice([cards] * 5 + [cards[::-1], cards[:2]])
        found = outcome(Suggestion(by, named, tuple(answers)))
        assert found == outcome(Suggestion(by, list(named), answers))
        outcomes[type(found)] += 1
    assert min(outcomes[str], outcomes[Suggestion]) > scaled(300)


@pytest.mark.skipif(os.name != "posix", reason="needs flock")
def test_a_file_system_without_locks_still_saves(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    Journal(tmp_path / "g.clue").save(HEADER)
    assert [path.read_text() for path in tmp_path.iterdir()] == [HEADER]


@pytest.mark.parametrize("board", [True, False, None])
@pytest.mark.parametrize("form", ["clue", "json"])
def test_whether_there_is_a_board_is_saved_in_the_newest_version(tmp_path, board, form):
    cluesat.Notebook.new(["Ann", "Bob"], board=board).save(path := tmp_path / f"game.{form}")
    assert cluesat.load(path).game.board is board
    assert "version: 3" in path.read_text().replace('"', "")


def test_a_board_line_says_yes_or_no():
    assert cluesat.simulate(1, "basic", board=True).notebook().game.board is True
    with pytest.raises(cluesat.InputError, match='line 4: board is "yes" or "no", not "maybe"'):
        cluesat.loads(HEADER + "board: maybe")
