"""Each puzzle's grade, by the naive twins."""

import pytest

import cluesat
from cluesat import InputError, Suggestion
from cluesat.apps import puzzles
from examples.my_rules import only_card_left
from tests import twins
from tests.games import LEVELS, deck_of, large_deck, only

SMALL = {"edition": large_deck((3, 3, 4)), "players": 3}


def envelope_by(game, level):
    marks = (
        twins.agreed_marks(game, twins.fitting_deals(game)) if level == "perfect" else twins.marks_by_rules(game, level)
    )
    found = tuple(card for card in game.table.deck.cards if marks.get((card, "envelope")) == "yes")
    return found if len(found) == len(game.table.deck.categories) else None


def assert_graded(puzzle, level, *weaker):
    game = puzzle.notebook.game
    numbers = range(1, len(game.events) + 1)
    assert envelope_by(game, level) == puzzle.envelope
    assert not any(envelope_by(game, rules) for rules in weaker)
    assert not any(envelope_by(only(game, [n for n in numbers if n != out]), level) for out in numbers)
    assert all(card in puzzle.steps[-1] for card in puzzle.envelope)


@pytest.mark.parametrize("level", LEVELS)
def test_a_puzzle_needs_exactly_its_level_and_every_event(level):
    table = {"edition": large_deck((3, 4, 4)), "players": 4} if level == "perfect" else {}
    found = cluesat.puzzles(level, count=3, **table)
    assert len({puzzle.notebook.events for puzzle in found}) == 3
    for puzzle in found:
        assert_graded(puzzle, level, *LEVELS[: LEVELS.index(level)][-1:])
        assert all(isinstance(event, Suggestion) for event in puzzle.notebook.events)


@pytest.mark.parametrize("rule", sorted(twins.CLAUSES))
def test_a_puzzle_needs_its_rule(rule):
    (puzzle,) = cluesat.puzzles(rule=rule, count=1)
    rules = {"basic": twins.BASIC, "counting": twins.COUNTING, "clauses": twins.CLAUSES}[puzzle.level]
    assert_graded(puzzle, rules, rules - {rule})


def test_a_puzzle_may_need_a_users_rule():
    (puzzle,) = cluesat.puzzles(rule=only_card_left, count=1, **SMALL)
    assert_graded(puzzle, twins.COUNTING | {"last-of-clue"}, "counting")
    assert any("only-card-left" in step for step in puzzle.steps)


def test_the_command_gives_games_that_load_and_a_sheet_with_the_answers_last(cli, tmp_path):
    found = cli("puzzle", "--level", "counting", "--count", 2, "--seed", 4, "--out", tmp_path / "new", "--json").json
    assert found == cluesat.puzzles("counting", 2, 4).to_dict() != cluesat.puzzles("counting", 2, 5).to_dict()
    questions, answers = (tmp_path / "new/puzzles.html").read_text().split('class="cs-answers"')
    for number, puzzle in enumerate(found["puzzles"], 1):
        notebook = cluesat.load(tmp_path / f"new/puzzle-{number}.clue", puzzle["level"])
        assert (notebook.game, list(notebook.solution)) == (cluesat.loads(puzzle["game"]).game, puzzle["envelope"])
        assert notebook.line(1) in questions
        assert (puzzle["steps"][-1] in questions, puzzle["steps"][-1] in answers) == (False, True)
    assert "envelope holds" not in cli("puzzle", "--count", 1).out
    assert "envelope holds" in cli("puzzle", "--count", 1, "--answers").out


def test_what_cannot_be_found_says_so(monkeypatch):
    monkeypatch.setattr(puzzles, "MOST_WORK", 200_000)
    with pytest.raises(cluesat.ClueError, match="no puzzle that needs level perfect and the rule full-hand was found"):
        cluesat.puzzles("perfect", rule="full-hand")
    with pytest.raises(cluesat.ClueError, match="no puzzle that needs level basic"):
        cluesat.puzzles("basic", edition=large_deck((1, 1, 1)))
    with pytest.raises(InputError, match=r"level basic lacks the rule full-hand\. Choose level counting"):
        cluesat.puzzles("basic", rule="full-hand")


@pytest.mark.parametrize(
    ("rules", "stated"),
    [
        ({"edition": deck_of((3, 2, 3, 2))}, "(ghosts: g0, g1, g2; guests: h0, h1; rooms: r0, r1, r2; motive: m0, m1)"),
        ({"edition": deck_of((4, 4)), "questions": 1}, "A question names any one card."),
        ({"questions": 2}, "A question names any two different cards."),
        ({"answering": "yes-or-no"}, "at least one of the cards, and nobody sees a card."),
        ({"dummies": ["Bob"]}, "Bob is a dummy, who answers and never asks."),
    ],
)
def test_a_puzzle_under_house_rules_is_graded_and_states_them(rules, stated, tmp_path):
    found = cluesat.puzzles("counting", count=2, **SMALL | rules)
    found.save(tmp_path)
    sheet = (tmp_path / "puzzles.html").read_text(encoding="utf-8")
    assert sheet.count(stated) == 2
    assert ("says no holds none" in sheet) == ("answering" in rules) != ("passes" in sheet)
    for puzzle in found:
        assert_graded(puzzle, "counting", "basic")
        assert puzzle.notebook.me in puzzle.notebook.table.active


def test_the_command_takes_the_rules_from_a_file(cli, tmp_path):
    (file := tmp_path / "rules.clue").write_text("players: Xi, Tin, Yo\ndummies: Tin\nquestions: 2\n")
    (found,) = cli("puzzle", "--rules", file, "--count", 1, "--json").json["puzzles"]
    assert found["envelope"] == list(cluesat.puzzles(count=1, players=3, questions=2, dummies=[2])[0].envelope)
    assert (found["game"]["questions"], found["game"]["dummies"]) == (2, ["Bob"])
    assert cli("puzzle", "--rules", file, "--edition", "classic").status == 2
