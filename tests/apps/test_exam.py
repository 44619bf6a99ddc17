import json
from collections import Counter

import pytest

import cluesat
from tests.games import LEVELS, ROOT, deck_of, large_deck
from tests.twins import agreed_marks, fitting_deals, marks_by_rules

SMALL = large_deck((3, 3, 4))


@pytest.fixture(scope="module")
def classic():
    return cluesat.exam(100, seed=3)


@pytest.mark.parametrize(
    "table",
    [
        {"players": 3, "edition": SMALL},
        pytest.param({"players": 4, "edition": SMALL, "dummies": ["Cat"]}, marks=pytest.mark.slow),
        pytest.param({"players": 3, "edition": deck_of((2, 3, 2, 3)), "questions": 2}, marks=pytest.mark.slow),
        {"players": 3, "edition": SMALL, "answering": "yes-or-no"},
    ],
)
def test_every_answer_and_level_agrees_with_the_twins(table):
    exam = cluesat.exam(30, **table)
    for question in exam:
        line = json.loads(json.dumps(question.to_dict()))
        game = cluesat.loads(line["metadata"]["game"], "basic").game
        cell = line["metadata"]["card"], line["metadata"]["place"]
        sheets = {level: marks_by_rules(game, level) for level in LEVELS[:-1]}
        sheets["perfect"] = agreed_marks(game, fitting_deals(game))
        assert line["answer"] == sheets["perfect"].get(cell, "unknown")
        assert line["metadata"]["level"] == next((level for level in LEVELS if cell in sheets[level]), "open")
        assert cell not in marks_by_rules(game, set()), "it is simply stated"
    assert {question.level for question in exam} == {*LEVELS, "open"}


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_scores_all_up_to_its_own_and_none_above(classic, level):
    replies = {one.id: cluesat.Notebook(one.game, level)[one.card, one.place].value for one in classic}
    rates = {row.level: row.rate for row in cluesat.grade(classic, replies).rows}
    assert rates == {other: LEVELS.index(other) <= LEVELS.index(level) for other in LEVELS} | {"open": 1}


def test_the_levels_and_the_answers_are_balanced(classic):
    kinds = Counter((question.level, question.answer) for question in classic)
    assert kinds == {(level, answer): 10 for level in LEVELS for answer in ("yes", "no")} | {("open", "unknown"): 20}
    assert len({question.id for question in classic}) == 100


@pytest.mark.parametrize("count", range(2, 13))
def test_no_constant_answer_gets_more_than_half(count):
    answers = Counter(question.answer for question in cluesat.exam(count))
    assert answers.total() == count
    assert 2 * max(answers.values()) <= count


def test_other_levels_make_up_for_one_that_a_table_lacks(monkeypatch):
    monkeypatch.setattr("cluesat.apps.exam.EVENTS_TO_READ", 0)
    exam = cluesat.exam(21, players=2)
    kinds = Counter((question.level, question.answer) for question in exam)
    assert len(exam) == 21
    assert not kinds["perfect", "yes"]
    assert all(abs(kinds[level, "yes"] - kinds[level, "no"]) <= 1 for level in LEVELS)
    assert max(Counter(question.answer for question in exam).values()) <= 10


def test_a_table_without_enough_questions_is_refused(monkeypatch):
    monkeypatch.setattr("cluesat.apps.exam.EVENTS_TO_READ", 0)
    with pytest.raises(cluesat.ClueError, match="could be found at this table"):
        cluesat.exam(20, players=2, edition=large_deck((1, 1, 2)))


def test_a_question_stands_alone(classic):
    for one in classic:
        assert one.question.startswith(cluesat.describe(cluesat.Notebook(one.game, "basic")))
        assert f"{one.place} hold {one.card}?" in one.question
        assert one.question.endswith("yes, no or unknown.")


def test_the_command_writes_the_same_file_for_the_same_seed(cli, tmp_path):
    saved = cli("exam", "--count", 10, "--seed", 4, "--out", tmp_path / "exam.jsonl")
    assert "2 basic, 2 counting, 2 clauses, 2 perfect and 2 open" in saved.err
    text = (tmp_path / "exam.jsonl").read_text()
    assert text == cli("exam", "--count", 10, "--seed", 4).out != cli("exam", "--count", 10, "--seed", 5).out
    line = json.loads(text.splitlines()[0])
    assert list(line) == ["id", "question", "answer", "metadata"]
    assert list(line["metadata"]) == ["level", "game", "card", "place"]


def test_the_command_takes_house_rules(cli):
    ran = cli("exam", "--count", 3, "--rules", ROOT / "examples/rules/motives.clue", "--players", 3)
    assert "- motives: Greed" in json.loads(ran.out.splitlines()[0])["question"]
