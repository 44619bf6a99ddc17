import json

import pytest

import cluesat
from cluesat import InputError
from tests.games import LEVELS, notes, small_game
from tests.twins import agreed_marks, fitting_deals, marks_by_rules

KEY = [("basic", "yes"), ("basic", "no"), ("basic", "no"), ("perfect", "yes"), ("open", "unknown"), ("open", "unknown")]
EXAM = [
    {"id": f"q{number}", "question": "?", "answer": answer, "metadata": {"level": level}}
    for number, (level, answer) in enumerate(KEY)
]
REPLIES = {"q0": "No other can. Answer: yes", "q1": "No — café", "q2": "Hmm", "q4": "Yes.", "q5": "It cannot be known."}
LINES = [json.dumps({"id": name, "reply": reply}, ensure_ascii=False) for name, reply in REPLIES.items()]


@pytest.fixture
def graded(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "exam.jsonl").write_text("\n".join(map(json.dumps, EXAM)))

    def call(lines, *options, encoding="utf-8", ending="\n"):
        (tmp_path / "answers.jsonl").write_bytes(ending.join(lines).encode(encoding))
        return cli("grade", "exam.jsonl", "answers.jsonl", *options)

    return call


def test_replies_are_counted_by_level(graded):
    result = graded(LINES, "--json").json
    assert result == cluesat.grade(EXAM, REPLIES).to_dict()
    assert result == {
        "rows": [
            {
                "level": "basic",
                "questions": 3,
                "right": 2,
                "rate": 2 / 3,
                "ci": pytest.approx([0.2077, 0.9385], abs=1e-4),
            },
            {"level": "perfect", "questions": 1, "right": 0, "rate": 0, "ci": pytest.approx([0, 0.7935], abs=1e-4)},
            {"level": "open", "questions": 2, "right": 1, "rate": 0.5, "ci": pytest.approx([0.0945, 0.9055], abs=1e-4)},
        ],
        "overclaimed": 1,
        "unreadable": 1,
        "missing": 1,
    }


def test_the_screen_draws_a_bar_and_gives_the_best_constant_answer(graded):
    screen = graded(LINES).out
    assert "█" in next(line for line in screen.splitlines() if "2 of 3" in line)
    assert '"yes", scores 33.3%' in screen


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows_gives_the_same_grade(graded, encoding):
    assert graded(["", *LINES, "", ""], "--json", encoding=encoding, ending="\r\n").json == graded(LINES, "--json").json


def test_replies_may_be_larger_than_a_game_file_and_hold_any_line_break(graded):
    reply = "Let me think.\u2028" * 10 + "x" * 5_000_000 + "\u2028Answer: yes"
    assert (
        graded([json.dumps({"id": "q3", "reply": reply}, ensure_ascii=False)], "--json").json["rows"][1]["right"] == 1
    )


def test_null_is_missing_and_what_is_not_text_is_unreadable():
    result = cluesat.grade(EXAM, {"q0": None, "q1": False, "q2": ["no"]})
    assert (result.missing, result.unreadable, result.total.right) == (4, 2, 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "q9", "reply": "no"}', 'the exam has no question "q9"'),
        (LINES[1], 'the id "q1" is given twice, here and at line 2'),
        ('{"id": "q3", "response": "no"}', 'there is no "reply"'),
        ('{"id": 3, "reply": "no"}', "an id is text"),
        ('{"id": "q3", "reply": "no", "reply": "yes"}', "stands twice"),
        ('["q3", "no"]', "is not an object"),
        ('{"id": "q3", "rep', "broken JSON"),
    ],
)
def test_a_bad_line_is_refused_by_its_number(graded, line, cause):
    ran = graded([*LINES, line])
    assert ran.status == 2
    assert "answers.jsonl, line 6" in ran.err
    assert cause in ran.err


def test_a_bad_exam_is_refused():
    for exam, cause in [([], "no questions"), (EXAM * 2, "twice"), ([EXAM[0] | {"metadata": 3}], "item 1: the level")]:
        with pytest.raises(InputError, match=cause):
            cluesat.grade(exam, {})


@pytest.mark.slow
def test_the_plot_has_a_bar_for_each_level(graded, tmp_path):
    (axes,) = cluesat.plot(cluesat.grade(EXAM, REPLIES)).axes
    assert [bar.get_width() for bar in axes.patches] == [2 / 3, 0, 0.5, 0.5]
    assert graded(LINES, "--plot", "score.png").status == 0
    assert (tmp_path / "score.png").read_bytes().startswith(b"\x89PNG")
    assert "ends in .png" in graded(LINES, "--plot", "exam.jsonl").err


@pytest.mark.parametrize("seed", range(12))
def test_a_sheet_is_graded_as_the_twins_would(seed):
    game = small_game(seed)
    truth = agreed_marks(game, fitting_deals(game))
    cells = [(card, place) for card in game.table.deck.cards for place in game.table.places]
    sheet = {cell: ("yes", "no", "unknown")[at % 3] for at, cell in enumerate(cells)}
    result = cluesat.grade_marks(cluesat.Notebook(game, "basic"), sheet)
    marked = [cell for cell in cells if sheet[cell] != "unknown"]
    assert result.proved == [cell for cell in marked if truth.get(cell) == sheet[cell]]
    assert result.open == [cell for cell in marked if cell not in truth]
    assert result.false == [cell for cell in marked if truth.get(cell, sheet[cell]) != sheet[cell]]
    left = set(cells) - set(marked)
    for level in LEVELS:
        proved = left & set(truth if level == "perfect" else marks_by_rules(game, level))
        assert set(result.missed[level]) == proved
        left -= proved


def test_a_sheet_reads_well_and_is_checked():
    result = cluesat.grade_marks(notes(), {("rope", "ann"): "Yes", ("Green", "Bob"): "no", ("Plum", "Bob"): "yes"})
    assert str(result).splitlines()[:3] == [
        "Proved: 1 mark",
        "Open, and so only guessed: 1 mark (Green at Bob)",
        "False: 1 mark (Plum at Bob)",
    ]
    assert json.loads(json.dumps(result.to_dict()))["false"] == [["Plum", "Bob"]]
    for marks, cause in [
        ({("Rope", "Ann"): True}, "the mark of Rope at Ann"),
        ({("Rop", "Ann"): "no"}, "no card"),
        ({("Rope", "Ann"): "no", ("rope", "Ann"): "yes"}, "twice"),
    ]:
        with pytest.raises(InputError, match=cause):
            cluesat.grade_marks(notes(), marks)
