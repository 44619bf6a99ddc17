"""The text alone must give the fitting deals, so these tests read it back with a reader that knows only English."""

import re
from dataclasses import replace
from functools import reduce
from operator import and_, or_

import pytest

import cluesat
from cluesat import Accusation, Answer, Deck, Game, Has, Known, Lacks, OneOf, Pile, Reveals, Suggestion, Table
from tests.games import FRIDAY, HEADER, notes, small_game
from tests.twins import fitting_deals


def items(words):
    return () if words == "empty" else tuple(re.split(", | and | or ", words))


def place(words):
    return {"the envelope": "envelope", "the face-up pile": "face up"}.get(words, words.removeprefix("the pile "))


def read_claim(words):
    if joined := re.fullmatch(r"(all|at least one) of these (?:are|is) true: (.*)", words):
        parts, depth = [""], 0
        for sign in joined[2]:
            depth += (sign == "(") - (sign == ")")
            parts[-1:] = [parts[-1], ""] if sign == ";" and not depth else [parts[-1] + sign]
        claims = [read_claim(re.sub(r"^\((.*)\)$", r"\1", part.strip())) for part in parts]
        return reduce(and_ if joined[1] == "all" else or_, claims)
    where, verb, cards = re.fullmatch(r"(.*) (holds at least one of|holds|does not hold) (.*?)", words).groups()
    if verb == "holds at least one of":
        return OneOf(place(where), items(cards))
    return (Has if verb == "holds" else Lacks)(place(where), cards)


def read_turn(line, table):
    """Yield what a turn says. An answer of "someone" is read only from the players whom the text lists for it."""
    question, *answers = line.split(". ")
    by, named = question.split(" asked about ")
    cards = tuple(None if "did not catch" in card else card for card in items(named))
    for answer in answers:
        who, did, card, among = re.fullmatch(
            r"(\w+) (passed|said no|said yes|showed)(?: ([^:]+))?(?:: it was (.*))?", answer
        ).groups()
        card = None if card == "one of those cards" else card
        shows = did in ("said yes", "showed")
        ways = [Suggestion(by, cards, (Answer(one, shows, card),)) for one in items(among or who)]
        yield Known(reduce(or_, ways))


def read_events(line, table):
    if " asked about " in line:
        return list(read_turn(line, table))
    if found := re.fullmatch(r"(\w+) accused (.*), and was (right|wrong)", line):
        cards = tuple(None if "did not catch" in card else card for card in items(found[2]))
        return [Accusation(found[1], cards, found[3] == "right")]
    if found := re.fullmatch(r"(\w+) laid down their whole hand, which is (.*), and answers no more", line):
        return [Reveals(found[1], items(found[2]))]
    if found := re.fullmatch(r"Outside any question, (\w+) showed (\w+) to \w+", line):
        return [Has(found[1], found[2])]
    if re.search("left with their cards still hidden|showed a card that you did not see|the rules hold", line):
        return []
    return [Known(read_claim(line.removeprefix("It is known that ")))]


def read_game(text):
    deck = Deck.of({name: items(cards) for name, cards in re.findall(r"^- ([\w ]+): (.*)", text, re.M)})
    hands = re.findall(r"^- (\w+) has (\d+)( or \d+)? card", text, re.M)
    piles = tuple(Pile(name, int(size)) for name, size in re.findall(r"^The pile (\w+) has (\d+)", text, re.M))
    face_up = re.search(r"which everyone sees, is exactly (.*)\.", text)
    table = Table(
        deck,
        tuple(name for name, _, _ in hands),
        tuple(None if other else int(size) for _, size, other in hands),
        piles,
        face_up=items(face_up[1]) if face_up else (),
        questions=1 if "asks about any" in text else None,  # Only a card that was not caught depends on this.
    )
    me = re.search(r"You are (\w+)\. Your whole hand is (.*)\.", text)
    events = [event for line in re.findall(r"^\d+\. (.*)\.$", text, re.M) for event in read_events(line, table)]
    return Game(table, me and me[1], items(me[2]) if me else (), tuple(events))


def deals_of(game):
    return {frozenset(deal.items()) for deal in fitting_deals(game)}


@pytest.mark.parametrize("seeds", [range(21), pytest.param(range(21, 140), marks=pytest.mark.slow)])
def test_the_text_alone_gives_just_the_deals_that_fit(seeds):
    for seed in seeds:
        game = small_game(seed)
        assert deals_of(read_game(cluesat.describe(cluesat.Notebook(game, "basic")))) == deals_of(game), seed


def test_cards_that_lie_face_up_are_told():
    deck = Deck(["a", "b"], ["c", "d", "e"], ["f", "g", "h"])
    notebook = cluesat.Notebook.new(["Ann", "Bob"], edition=deck, face_up=["d"])
    assert deals_of(read_game(cluesat.describe(notebook))) == deals_of(notebook.game)


def test_the_text_has_no_title_and_does_not_depend_on_the_level():
    game = replace(cluesat.load(FRIDAY).game, title="Plum did it")
    (text,) = {cluesat.describe(cluesat.Notebook(game, level)) for level in cluesat.Level}
    assert "did it" not in text


def test_half_caught_turns_are_told_as_they_were_caught():
    text = cluesat.describe(notes("Dan leaves", "Bob asks Green, ?, Lounge; someone shows"))
    assert text.endswith(
        "2. Bob asked about Green, a weapon that you did not catch and Lounge. "
        "Someone showed one of those cards: it was Cat or Ann."
    )


def test_house_rules_are_stated():
    text = cluesat.describe(notes(header=HEADER + "questions: 2\nanswering: yes-or-no\ndummies: Dan\n"))
    for words in ("any two different cards", "nobody sees a card", "Dan has 4 or 5 cards, and is a dummy"):
        assert words in text


def test_a_name_cannot_pass_for_a_line_or_a_list():
    text = cluesat.describe(cluesat.Notebook.new(["Ann and Bob", "Cat\n1. Dan"]))
    assert '- "Ann and Bob" has' in text
    assert "\n1." not in text
