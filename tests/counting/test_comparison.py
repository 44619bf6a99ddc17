import json

import pytest

import cluesat
from tests.games import FRIDAY, ROOT, marks, notes


def test_two_positions_differ_in_just_the_marks_and_chances_that_each_has_alone():
    after = cluesat.load(FRIDAY)
    before = after.at(4)
    comparison = before.compare(after)
    after.undo()  # The comparison has copies.
    after.redo()
    assert {(card, place): now for card, place, _, now in comparison.marks} == dict(
        marks(after).items() - marks(before).items()
    )
    assert [(card, place, was, now) for card, place, now, was in after.compare(before).marks] == comparison.marks
    odds = cluesat.odds(before), cluesat.odds(after)
    cells = [(card, place) for card in after.deck.cards for place in after.places]
    moved = {cell: (odds[0][cell], odds[1][cell]) for cell in cells if odds[0][cell] != pytest.approx(odds[1][cell])}
    assert {change[:2]: change[2:] for change in comparison.chances} == moved
    assert json.loads(json.dumps(comparison.to_dict()))["exact"]
    assert comparison._repr_html_().count('class="cs-changed"') == 2 * len(comparison.marks)


def test_two_levels_differ_in_marks_and_not_in_chances():
    comparison = cluesat.load(ROOT / "examples/two-clues.clue", "clauses").compare("perfect")
    assert ("Green", "envelope", "unknown", "no") in comparison.marks
    assert comparison.chances == []


@pytest.mark.parametrize("other", [cluesat.Notebook.new(["Ann", "Bob"]), "friday.clue", 3, None])
def test_only_a_notebook_of_the_same_table_or_a_level_can_be_compared(other):
    with pytest.raises(cluesat.InputError):
        notes().compare(other)
