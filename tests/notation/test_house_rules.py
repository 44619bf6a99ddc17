"""House rules, shown cards and facts as they are written. `test_forms.py` takes random mixes through both forms."""

import json
import re
from functools import reduce
from operator import and_, or_

import pytest

import cluesat
from cluesat import Accusation, Answer, Deck, Has, InputError, Known, Lacks, Leaves, Notebook, OneOf, Shown, Suggestion
from tests.games import HEADER, notes

GHOSTS = """categories: ghosts, guests, rooms, motives
ghosts: Nun, Piper, Monk
guests: Earl, Vicar, Nurse
rooms: Attic, Crypt, Tower
motives: Greed, Love, Spite
players: Ann, Bob, Cat
"""
PLAYERS = "players: Ann, Bob, Cat\n"


def assert_kept(notebook):
    for form in ("text", "json"):
        assert cluesat.loads(cluesat.dumps(notebook, form)).game == notebook.game


def test_the_header_and_json_of_the_contract():
    notebook = cluesat.loads(GHOSTS + "questions: 2\nanswering: yes-or-no\ndummies: Cat\nBob shows Nun to everyone")
    data = notebook.to_dict()
    assert list(data["deck"]) == ["ghosts", "guests", "rooms", "motives"]
    assert (data["questions"], data["answering"], data["dummies"]) == (2, "yes-or-no", ["Cat"])
    assert data["events"] == [{"type": "shown", "by": "Bob", "card": "Nun", "to": None}]
    assert notebook.deck == Deck.of(data["deck"])
    assert (notebook.deck.rooms, notebook.deck.suspects) == (("Attic", "Crypt", "Tower"), ())


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("Questions: any 2 cards", "questions", 2),
        ("questions: one of each", "questions", None),
        ("answering: Yes or No", "answering", "yes-or-no"),
        ("dummies: cat and bob  # both", "dummies", ("Bob", "Cat")),
        ("answering: yes/no", "answering", "yes-or-no"),
        ("dummies: Bob Cat", "dummies", ("Bob", "Cat")),
        ("dummies: none", "dummies", ()),
    ],
)
def test_a_rule_may_be_typed_loosely(line, field, value):
    assert getattr(cluesat.loads(PLAYERS + line).table, field) == value


@pytest.mark.parametrize("headings", [("suspects", "weapons", "rooms"), ("room", "suspect", "weapon")])
def test_the_usual_categories_by_name_are_the_usual_deck(headings):
    assert Deck.of({heading: [heading[0]] for heading in headings}) == Deck(["s"], ["w"], ["r"])


@pytest.mark.parametrize(
    "headings",
    [
        ("Murder Times", "Rooms"),
        ("a: b", "c # d"),
        ("Ann", "weapons"),
        ("rooms", "weapons", "suspects"),
        ("x & y", 'q"'),
    ],
)
def test_any_heading_is_kept_in_both_forms(headings):
    deck = Deck.of({heading: [f"c{at}a", f"c{at}b"] for at, heading in enumerate(headings)})
    notebook = Notebook.new(["Ann", "Bob"], edition=deck)
    notebook.record(Accusation("Ann", [cards[0] for cards in deck.categories], False))
    assert notebook.deck.headings == headings
    assert_kept(notebook)


@pytest.mark.parametrize("name", ["Everyone", "everyone else", "Up to You", "all of us", "Not Me", "Known", "Or (So)"])
def test_shows_and_facts_are_kept_whatever_the_names(name):
    deck = Deck([name + " too", "Cook"], ["Stairs to Attic", "Urn"], ["Hall", "Not Here"])
    notebook = Notebook.new([name, "Bob", "Hall"], edition=deck)
    for to in (None, name):
        notebook.record(Shown("Bob", "Stairs to Attic", to))
    notebook.record(Shown(name, None, "Hall"))
    notebook.record(Has(name, "Cook") | ~(Has("Hall", "Not Here") & OneOf(name, [name + " too", "Hall"])))
    assert_kept(notebook)


@pytest.mark.parametrize(
    ("header", "typed", "meant"),
    [
        (GHOSTS, "bob nun earl attic greed cat", "Bob asks Nun, Earl, Attic, Greed; Cat shows"),
        (
            GHOSTS,
            "Bob asked about greed, the nun, ? and the attic, nobody showed",
            "Bob asks Nun, ?, Attic, Greed; nobody shows",
        ),
        (GHOSTS, "bob made a wrong accusation", "Bob accuses ?, ?, ?, ?; wrong"),
        (PLAYERS + "questions: 2\n", "bob rope knife ann", "Bob asks Knife, Rope; Cat passes; Ann shows"),
        (PLAYERS + "questions: 2\n", "Bob asks ?, Hall; Cat shows Rope", "Bob asks Rope, Hall; Cat shows Rope"),
        (PLAYERS + "questions: 2\n", "bob accuses plum rope hall wrong", "Bob accuses Plum, Rope, Hall; wrong"),
        (PLAYERS + "questions: 1\n", "bob asked about the rope, cat showed", "Bob asks Rope; Cat shows"),
        (
            PLAYERS + "answering: yes-or-no\n",
            "bob plum rope hall ann",
            "Bob asks Plum, Rope, Hall; Cat says no; Ann says yes",
        ),
        (
            PLAYERS + "answering: yes-or-no\n",
            "bob asked plum rope hall, cat said yes, ann said no",
            "Bob asks Plum, Rope, Hall; Cat says yes; Ann says no",
        ),
        (
            PLAYERS + "answering: yes-or-no\n",
            "bob plum rope hall, everyone says yes",
            "Bob asks Plum, Rope, Hall; Cat says yes; Ann says yes",
        ),
        (PLAYERS, "bob has rope or not cat has hall", "known: Bob has Rope or not Cat has Hall"),
        (PLAYERS, "Known : if bob has rope then cat has hall", "known: not Bob has Rope or Cat has Hall"),
        (PLAYERS, "known: bob has rope and hall", "known: Bob has Rope and Bob has Hall"),
        (PLAYERS, "envelope lacks one of Green, Wrench", "known: envelope lacks Green or envelope lacks Wrench"),
        (
            GHOSTS + "Asker,Ghost,Guest,Room,Motive,Shown by\n",
            "Ann,Nun,Earl,Attic,Love,Bob",
            "Ann asks Nun, Earl, Attic, Love; Bob shows",
        ),
        (
            PLAYERS + "questions: 2\nAsker;Card 1;Card 2;Shown by;Card\n",
            "Ann;Rope;Knife;Bob;Rope",
            "Ann asks Knife, Rope; Bob shows Rope",
        ),
    ],
)
def test_a_line_is_read_by_the_rules_of_its_table(header, typed, meant):
    notebook = cluesat.loads(header + typed)
    assert [notebook.line(1)] * notebook.turn == [meant]
    assert_kept(notebook)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAYERS + "dummies: Bob\nBob asks Plum, Rope, Hall", "line 3: Bob is a dummy"),
        (PLAYERS + "dummies: Bob\nbob plum rope hall cat", "line 3: Bob is a dummy"),
        (PLAYERS + "dummies: Bob\nBob accuses Plum, Rope, Hall; wrong", "line 3: Bob is a dummy"),
        (PLAYERS + "dummies: Bob\nbob made a wrong accusation", "line 3: Bob is a dummy"),
        (PLAYERS + "dummies: Tin", 'line 2: no player "Tin"'),
        (PLAYERS + "dummies: Ann, Bob, Cat", "line 2: every player is a dummy"),
        (
            PLAYERS + "answering: yes-or-no\nAnn asks Plum, Rope, Hall; Bob shows Rope",
            "line 3: Bob shows Rope, but answers here are only yes or no",
        ),
        (PLAYERS + "answering: yes-or-no\nann plum rope hall bob rope", "line 3: Bob shows Rope, but answers here"),
        (PLAYERS + "questions: 2\nAnn asks Plum, Rope, Hall; Bob shows", "line 3: 3 cards where two are needed"),
        (PLAYERS + "questions: 2\nann plum rope hall bob", "Here a question names any two different cards"),
        (PLAYERS + "questions: 2\nAnn asks Rope, Rope", "line 3: Rope is named twice"),
        (PLAYERS + "questions: 0", "line 2: a question names 1 to 10 cards"),
        (PLAYERS + "questions: two", "line 2: questions is a number of cards"),
        (GHOSTS + "Ann asks Nun, Earl, Attic", "line 7: 3 cards where four are needed"),
        (GHOSTS + "Ann asks Nun, Monk, Attic, Love", "line 7: Nun and Monk are of one category"),
        (GHOSTS + "the murderer is nun", "line 7: Nun is not a suspect"),
        (GHOSTS.replace("motives", "hands"), 'line 1: a category cannot be called "hands"'),
        (GHOSTS.replace("motives", "Known"), 'line 1: a category cannot be called "Known"'),
        (
            GHOSTS.replace("motives: Greed, Love, Spite\n", ""),
            'line 1: each category needs a line with its cards, and there is no "motives:"',
        ),
        (GHOSTS.replace("Greed", "Nun"), 'line 5: the name "Nun" is already taken'),
        (GHOSTS + "weapons: Axe, Bat", 'line 7: "weapons" is not among the categories'),
        (GHOSTS + "ghosts: Axe, Bat", 'line 7: "ghosts:" was already given on line 2'),
        ("categories: ghosts\n" + PLAYERS, "line 1: a deck has 2 to 6 categories, not 1"),
        ("categories: a, b, c, d, e, f, g\n" + PLAYERS, "line 1: a deck has 2 to 6 categories, not 7"),
        (PLAYERS + "suspects: a, b\nweapons: c, d\nrooms: e, f\nmotives: g, h", "first list all the categories"),
        (GHOSTS.replace("ghosts: ", "ghost: "), 'line 2: no header line "ghost". Did you mean ghosts?'),
        ("categories: 4\n" + PLAYERS, "line 1: give the names of the categories"),
        (PLAYERS + "if Bob has Wrench, Cat has Hall", 'line 2: an "if" needs a "then"'),
        (PLAYERS + "Bob shows Rope to Bob", "line 2: Bob cannot show a card to themselves"),
        (PLAYERS + "Bob asks Plum, Rope, Hall\ncat showed bob a card", "line 3: this could be Cat's answer"),
        (PLAYERS + "known: not (Bob asks Plum, Rope, Hall; Cat shows)", "line 2: a fact cannot deny a question"),
        (PLAYERS + "known: not Bob shows Rope to Ann", "line 2: a fact cannot deny a show"),
        (
            PLAYERS + "if Bob accuses Plum, Rope, Hall; wrong then Cat has Rope",
            "line 2: a fact cannot deny an accusation",
        ),
        (PLAYERS + "known: Bob leaves", "line 2: that a player leaves is no claim"),
        (PLAYERS + "known: Bob has Rpoe or Cat has Hall", 'line 2: no card "Rpoe"'),
        ("Tin is a dummy\nplayers: Ann, Tin", 'line 1: "Tin is a dummy" could be a part of the set-up'),
    ],
)
def test_what_breaks_a_rule_gets_its_line_and_its_cause(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        cluesat.loads(text)


@pytest.mark.parametrize("answers", ["Bob no; Cat no", "bob no, cat no", "Cat: no; Bob: no"])
def test_a_bare_no_from_everyone_is_clear_where_answers_are_yes_or_no(answers):
    question = PLAYERS + "answering: yes-or-no\nAnn asks Plum, Rope, Hall; "
    assert cluesat.loads(question + answers).game == cluesat.loads(question + "Bob says no; Cat says no").game


def test_a_denial_that_has_two_readings_is_told_how_to_write_each():
    with pytest.raises(InputError, match=r'"has none of Rope, Hall".*"lacks one of"'):
        cluesat.loads(PLAYERS + "Bob doesn't have both Rope and Hall")


def in_json(*events, **keys):
    return {"version": 3, "players": [{"name": "Ann"}, {"name": "Bob"}], "events": list(events), **keys}


HAS = {"type": "has", "place": "Bob", "card": "Rope"}


@pytest.mark.parametrize(
    "claim",
    [
        "Bob has Rope or not Ann has Hall",
        {"type": "or", "parts": [HAS, "not Ann has Hall"]},
        {"type": "or", "parts": [HAS, {"type": "not", "parts": [{"type": "has", "place": "ann", "card": "hall"}]}]},
    ],
)
def test_a_claim_in_json_is_words_or_parts(claim):
    notebook = cluesat.loads(in_json({"type": "known", "claim": claim}))
    assert notebook.events == (Known(Has("Bob", "Rope") | ~Has("Ann", "Hall")),)
    assert notebook.proves(claim) and notebook.proves(notebook.events[0])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (in_json(deck={"ghosts": ["a"]}), "$.deck: a deck has 2 to 6 categories"),
        (in_json(deck={"ghosts": ["a"], "me": ["b"]}), '$.deck: a category cannot be called "me"'),
        (
            in_json(deck={"ghosts": ["a"], "Guests": []}),
            "$.deck.Guests: a deck needs at least one card among the Guests",
        ),
        (in_json(deck={"ghosts": ["a"], "guests": [1]}), "$.deck.guests[0]: Expected `str`"),
        (in_json(questions=True), "$.questions: Expected `int"),
        (in_json(dummies=["Tin"]), '$.dummies: no player "Tin"'),
        (in_json({"type": "shown", "by": "Bob", "card": "Rope"}), "$.events[0]: Object missing required field `to`"),
        (in_json({"type": "known", "claim": {"type": "not", "parts": [HAS, HAS]}}), '"not" needs exactly one part'),
        (
            in_json({"type": "known", "claim": {"type": "or", "parts": [HAS, 3]}}),
            "$.events[0].claim: in the claim, $.parts[1]",
        ),
    ],
)
def test_bad_json_gets_its_path(data, message):
    with pytest.raises(InputError, match=re.escape(message)):
        cluesat.loads(json.dumps(data))


def test_a_fact_cannot_have_the_answer_of_a_player_who_has_gone():
    question = Suggestion("Bob", ["Green", "Wrench", "Kitchen"], [Answer("Cat", True)]) | Has("Dan", "Green")
    with pytest.raises(InputError, match="Cat has left"):
        notes("Cat leaves").record(question)
    notebook = notes()
    notebook.record(question)
    with pytest.raises(InputError, match="Cat has left"):
        notebook.insert(1, Leaves("Cat"))


def pairs(count):
    """Return a claim of 2 ** count clauses."""
    cards = notes().deck.cards
    return reduce(or_, [Lacks("Bob", card) & Has("Cat", card) for card in cards[:count]])


def test_a_fact_past_the_limit_of_clauses_is_refused_and_nothing_is_lost():
    notebook = notes()
    notebook.record(pairs(8))
    with pytest.raises(InputError, match="more than 256 clauses"):
        notebook.record(pairs(21))
    assert notebook.turn == 1
    line = notebook.line(1) + " or (Bob lacks Hall and Cat has Lounge)"
    with pytest.raises(InputError, match="line 4: this fact takes more than 256 clauses"):
        cluesat.loads(HEADER + line)
    notebook.record(reduce(and_, [Lacks("Dan", "Rope")] * 1000))
    assert_kept(notebook)


def test_a_game_is_refused_the_fact_that_would_keep_it_from_loading():
    notebook = notes(level="basic")
    for _ in range(39):
        notebook.record(pairs(8))
    for change in (notebook.record, lambda claim: notebook.insert(39, claim)):
        with pytest.raises(InputError, match="more than 10,000 clauses"):
            change(pairs(8))
    with pytest.raises(InputError, match="line 47: the facts of this game take more than 10,000 clauses"):
        cluesat.loads(cluesat.dumps(notebook) + notebook.line(1))
    assert cluesat.loads(cluesat.dumps(notebook), "basic").turn == 39
