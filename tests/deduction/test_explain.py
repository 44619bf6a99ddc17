from itertools import product
from random import Random

import pytest

import cluesat
from cluesat import Notebook
from cluesat.deduction import proofs
from tests import twins
from tests.games import LEVELS, POSITIONS, ROOT, notes, only, position, small_game
from tests.scale import seeds


def has_mark(game, turns, level, mark):
    return Notebook(only(game, turns), level)[mark.card, mark.place].value == mark.value


def check_reason(notebook, mark):
    reason, game = cluesat.why(notebook, mark.card, mark.place), notebook.game
    until = range(1, reason.turn + 1)
    assert reason.mark == mark.value
    assert not reason.turn or not has_mark(game, until[:-1], notebook.level, mark)
    assert reason.level == next(level for level in LEVELS if has_mark(game, until, level, mark))
    assert reason.events == sorted(reason.events)
    assert has_mark(game, reason.events, reason.level, mark)
    for gone in reason.events:
        assert not has_mark(game, [turn for turn in reason.events if turn != gone], reason.level, mark)
        assert any(f"{word} {gone}" in str(reason).lower() for word in ("event", "clue"))
    assert mark.card in reason.steps[-1]
    assert "too many" not in str(reason)
    return reason


@pytest.mark.parametrize("level", LEVELS)
def test_a_reasons_events_give_the_mark_and_no_fewer_do(level):
    for seed in seeds(120):
        notebook = Notebook(small_game(seed), level)
        for mark in notebook.marks[-4:]:
            check_reason(notebook, mark)


@pytest.mark.slow
def test_every_perfect_mark_of_the_known_positions_has_a_proof():
    found = [
        check_reason(notebook, mark)
        for case in POSITIONS
        if "perfect" in case["name"] or "pigeon" in case["name"]
        for notebook in [position(case["name"])]
        for mark in [mark for mark in notebook.marks if mark.rule == "search"][:4]
    ]
    assert len(found) > 30
    assert all("Suppose that" in str(reason) for reason in found if reason.level == "perfect")


def test_a_supposition_is_followed_until_it_breaks():
    assert cluesat.why(notes("Bob has one of Green, White", "Cat has one of Green, White"), "Green", "Dan").steps == [
        "Suppose that Dan holds Green.",
        "Dan holds Green, so Bob and Cat do not hold Green.",
        "By clue 1, Bob holds Green or White; Green is crossed out there, so Bob holds White.",
        "By clue 2, Cat holds Green or White; Green is crossed out there, so Cat holds White.",
        "Bob holds White, so Cat does not hold White.",
        "But Cat holds White, so that cannot be.",
        "So Dan does not hold Green.",
    ]


def test_a_pigeonhole_is_explained_by_counting():
    text = str(cluesat.why(position("30-cards-pigeonhole"), "Guest B", "P3"))
    assert "P1 and P2 must have 14 cards in all, but the crosses leave them only 13 cards" in text
    assert "Case" not in text


def test_cases_are_listed_where_no_chain_breaks_and_a_cut_is_admitted(monkeypatch):
    notebook = notes(*(f"{player} has one of Green, White, Wrench" for player in ("Bob", "Cat", "Dan")))
    text = str(cluesat.why(notebook, "Green", "envelope"))
    assert all(words in text for words in ("Take each case", "Case 1:", "Case 2:"))
    monkeypatch.setattr(proofs, "MOST_SPLITS", 0)
    assert "too many to list" in str(cluesat.why(notebook, "Green", "envelope"))


def test_an_unknown_cell_gets_two_fitting_deals_that_differ_there():
    for seed in seeds(60):
        game = small_game(seed)
        notebook, deals = Notebook(game), twins.fitting_deals(game)
        cells = [cell for cell in product(notebook.deck.cards, notebook.places) if notebook[cell].value == "unknown"]
        for card, place in Random(seed).sample(cells, min(2, len(cells))):
            reason = cluesat.why(notebook, card, place)
            assert (reason.mark, reason.turn, reason.events) == ("unknown", None, [])
            assert [deal[card] == place for deal in reason.deals if deal in deals] == [True, False]


def test_a_cell_beyond_the_level_names_the_level_that_settles_it():
    reason = cluesat.why(cluesat.load(ROOT / "examples/two-clues.clue", "clauses"), "Green", "envelope")
    assert (reason.mark, reason.deals) == ("unknown", [])
    assert "Level perfect does" in str(reason)
