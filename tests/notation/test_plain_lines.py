"""The short cut for plain lines reads a line as the grammar does, or leaves it to the grammar."""

from dataclasses import replace
from random import Random

import pytest

from cluesat import Deck, Suggestion
from cluesat.model.table import Table
from cluesat.notation import lines
from cluesat.notation.checks import Scene
from cluesat.notation.names import names_of
from cluesat.notation.plain_lines import plain_suggestion
from tests.games import random_deal, random_event

AWKWARD_CARDS = Deck(["Plum", "Miss Peach", "shows"], ["Lead Pipe", "Pipe", "a, b"], ["Hall", "Ann", "Great Hall"])


def variations(line, table, random):
    """The line, and lines that are nearly it."""
    question, *replies = line.split("; ")
    yield line
    yield f"{question}; nobody shows"
    yield "; ".join([question, *random.sample(replies, len(replies))])
    yield "; ".join([question, *replies[:-1]])
    yield f"{line}; {random.choice(table.players)} {random.choice(['shows', 'passes'])}"
    yield f"{line} {random.choice(table.deck.cards)}"
    yield line.replace("passes", "shows", 1)


@pytest.mark.parametrize("players", [("Ann", "Bob", "Cat"), ("Ann", "Ann Lee", "Lee"), ("nobody", "me", "Nob")])
@pytest.mark.parametrize("answering", ["first", "everyone"])
def test_it_agrees_with_the_grammar(players, answering, monkeypatch):
    monkeypatch.setattr(lines, "plain_suggestion", lambda line, names: None)
    table = replace(Table(AWKWARD_CARDS, players, (2, 2, 2)), answering=answering)
    names = names_of(table)
    random = Random(1)
    taken = 0
    for _ in range(1500):
        event = random_event(table, random_deal(table, table.sizes, random), random)
        if not isinstance(event, Suggestion):
            continue
        for line in variations(lines.write_event(event, table), table, random):
            if found := plain_suggestion(line, names):
                assert found == lines.read_event(line, Scene(names)), line
                taken += 1
    assert taken > 10 or "nobody" in players or answering == "everyone"
