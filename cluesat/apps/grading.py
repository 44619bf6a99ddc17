"""Grades for a reasoner: for its replies to an exam, and for a whole sheet of marks.

Both tell a proof from a lucky guess, and say which level of inference the reasoner reaches.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from cluesat.apps.exam import ANSWERS, LEVELS, OPEN, UNKNOWN, ExamQuestion
from cluesat.deduction.levels import Level
from cluesat.deduction.notebook import Notebook, snapshot
from cluesat.errors import InputError, located
from cluesat.experiments.intervals import Interval, wilson
from cluesat.model.arguments import AnyPath, described, file_path, function, in_order, mapping
from cluesat.model.words import counted, key, listed, quoted, visible
from cluesat.notation.names import names_of
from cluesat.notation.replies import verdict_in
from cluesat.notation.storage import read_json_lines, source_of

# An exam's grade


@dataclass(frozen=True)
class GradeRow:
    """How many of one level's questions were answered rightly, with the 95% Wilson interval `ci` of that rate."""

    level: str
    questions: int
    right: int
    rate: float
    ci: Interval


def _row(level: str, questions: int, right: int) -> GradeRow:
    return GradeRow(level, questions, right, right / questions, wilson(right / questions, questions))


@dataclass(frozen=True)
class Grade:
    """The score of some replies to an exam. A reply that is missing or unreadable is not right.

    Attributes:
        rows: A `GradeRow` for each level that has questions, from `basic` to `open`.
        overclaimed: How many open questions were answered yes or no.
        unreadable: How many replies had no final answer that could be read.
        missing: How many questions had no reply.
        best_constant: The answer that would score most if it were given to every question, and its rate.
    """

    rows: list[GradeRow]
    overclaimed: int
    unreadable: int
    missing: int
    best_constant: tuple[str, float] = field(repr=False)

    @property
    def total(self) -> GradeRow:
        """All the levels together, as a row whose level is "all"."""
        return _row("all", sum(row.questions for row in self.rows), sum(row.right for row in self.rows))

    def to_dict(self) -> dict[str, Any]:
        """Return what `cluesat grade --json` prints."""
        rows = [asdict(row) | {"ci": list(row.ci)} for row in self.rows]
        return {"rows": rows, "overclaimed": self.overclaimed, "unreadable": self.unreadable, "missing": self.missing}

    def _repr_html_(self) -> str:
        from cluesat.display.html import shown

        return shown(self)


Record = Mapping[str, Any]
Replies = AnyPath | Mapping[str, str | None] | Iterable[Record] | Callable[[str], str]


class _Key(NamedTuple):
    """What grading needs of one question."""

    question: str
    answer: str
    level: str


def grade(exam: AnyPath | Iterable[ExamQuestion | Record], answers: Replies) -> Grade:
    """Grade the replies to an exam, reading the final answer out of each one's free text.

    Args:
        exam: An `Exam`, the path of its file, or the objects on that file's lines.
        answers: The path of JSON Lines of `{id, reply}`, those objects, or a mapping from each id to its reply. It may
            also be a function, which is given the text of each question and returns the reply.

    Raises:
        InputError: A file cannot be read, or an id is unknown or is given twice.

    >>> result = cluesat.grade(cluesat.exam(10), lambda question: "Nobody showed it, so my answer is **yes**.")
    >>> result.total.rate, result.overclaimed
    (0.4, 2)
    """
    keys = _keys(exam)
    replies = _replies(answers, keys)
    right = Counter[str]()
    overclaimed = unreadable = 0
    for its_id, reply in replies.items():
        verdict = verdict_in(reply) if isinstance(reply, str) else None
        if verdict is None:
            unreadable += 1
        elif verdict == keys[its_id].answer:
            right[keys[its_id].level] += 1
        elif keys[its_id].level == OPEN:
            overclaimed += 1
    asked = Counter(one.level for one in keys.values())
    rows = [_row(level, asked[level], right[level]) for level in LEVELS if asked[level]]
    answers_given = [one.answer for one in keys.values()]
    constant = max(ANSWERS, key=answers_given.count)
    best_constant = constant, answers_given.count(constant) / len(keys)
    return Grade(rows, overclaimed, unreadable, len(keys) - len(replies), best_constant)


def _keys(exam: object) -> dict[str, _Key]:
    keys = {}
    for where, its_id, record in _records(exam, "exam", ("id", "question", "answer", "metadata")):
        metadata = record["metadata"]
        level = metadata.get("level") if isinstance(metadata, Mapping) else None
        with located(where):
            answer = _one_of(record["answer"], ANSWERS, "the answer")
            keys[its_id] = _Key(str(record["question"]), answer, _one_of(level, LEVELS, "the level in metadata"))
    if not keys:
        raise InputError(f"{source_of(file_path(exam, 'exam')) if _is_path(exam) else 'exam'}: there are no questions")
    return keys


def _replies(answers: Any, keys: dict[str, _Key]) -> dict[str, object]:
    """Return the reply to each question that has one. A reply of None is missing."""
    if callable(answers):
        reply_to = function(answers, "answers", ["question"])
        answers = {its_id: reply_to(one.question) for its_id, one in keys.items()}
    if (by_id := mapping(answers, "answers")) is not None:
        answers = [{"id": its_id, "reply": reply} for its_id, reply in by_id.items()]
    replies = {}
    for where, its_id, record in _records(answers, "answers", ("id", "reply")):
        if its_id not in keys:
            raise InputError(f"{where}: the exam has no question {quoted(its_id)}. Are these replies to another exam?")
        if record["reply"] is not None:
            replies[its_id] = record["reply"]
    return replies


def _is_path(source: object) -> bool:
    return isinstance(source, str | bytes | os.PathLike)


def _records(source: object, name: str, fields: tuple[str, ...]) -> Iterator[tuple[str, str, Record]]:
    """Yield the place, the id and the object of each line or item. Fields other than these are ignored."""
    values: Iterable[tuple[str, object]]
    if _is_path(source):
        values = read_json_lines(file_path(source, name), "JSON Lines")
    else:
        values = ((f"{name}, item {number}", item) for number, item in enumerate(in_order(source, name), 1))
    places: dict[str, str] = {}
    for where, value in values:
        record = value.to_dict() if isinstance(value, ExamQuestion) else value
        shape = f"Each line of the {name} is one object with {listed(map(quoted, fields))}"
        if not isinstance(record, Mapping):
            raise InputError(f"{where}: {described(record)} is not an object. {shape}")
        if absent := [quoted(one) for one in fields if one not in record]:
            raise InputError(f"{where}: there is no {listed(absent, 'or')}. {shape}")
        its_id = record["id"]
        if not isinstance(its_id, str):
            raise InputError(f"{where}: an id is text, not {described(its_id)}")
        if its_id in places:
            first = places[its_id].rpartition(", ")[2]
            raise InputError(f"{where}: the id {quoted(its_id)} is given twice, here and at {first}. Keep one of them")
        places[its_id] = where
        yield where, its_id, record


def _one_of(value: object, choices: tuple[str, ...], what: str) -> str:
    if not isinstance(value, str) or key(value) not in choices:
        raise InputError(f"{what} is {listed(map(quoted, choices), 'or')}, not {described(value)}")
    return key(value)


# A sheet's grade


Cell = tuple[str, str]

MOST_CELLS_LISTED = 8


@dataclass(frozen=True)
class MarksGrade:
    """The ticks and crosses of a sheet, sorted by what the events prove. Each list has cells as (card, place).

    Attributes:
        proved: The marks that follow from the events.
        open: The marks on cells that the events leave open. These are guesses, however lucky.
        false: The marks whose opposite follows from the events.
        missed: The cells that the sheet leaves unknown, under the lowest level that proves each.
    """

    proved: list[Cell]
    open: list[Cell]
    false: list[Cell]
    missed: dict[str, list[Cell]]

    def to_dict(self) -> dict[str, Any]:
        """Return the same lists as data that JSON can hold, with each cell as `[card, place]`."""
        marks = {"proved": self.proved, "open": self.open, "false": self.false}
        missed = {level: list(map(list, cells)) for level, cells in self.missed.items()}
        return {**{name: list(map(list, cells)) for name, cells in marks.items()}, "missed": missed}

    def __str__(self) -> str:
        lines = [
            f"Proved: {counted(len(self.proved), 'mark')}",
            f"Open, and so only guessed: {_some_cells(self.open, 'mark')}",
            f"False: {_some_cells(self.false, 'mark')}",
            *(f"Missed at level {level}: {_some_cells(cells, 'cell')}" for level, cells in self.missed.items()),
        ]
        return "\n".join(lines)


def _some_cells(cells: list[Cell], noun: str) -> str:
    names = [visible(f"{card} at {place}") for card, place in cells[:MOST_CELLS_LISTED]]
    more = [f"{len(cells) - len(names)} more"] if len(cells) > len(names) else []
    return counted(len(cells), noun) + (f" ({listed([*names, *more])})" if cells else "")


def grade_marks(notebook: Notebook, marks: Mapping[Cell, str]) -> MarksGrade:
    """Grade a whole sheet against all that a notebook's events prove.

    Args:
        notebook: The game that the sheet is about. Its level makes no difference.
        marks: "yes", "no" or "unknown" for each (card, place). A cell that is left out is unknown.

    Raises:
        InputError: A cell or a mark cannot be read, or a cell is given twice.
        Contradiction: No deal fits the game.

    >>> notebook = cluesat.load("examples/friday.clue")
    >>> result = cluesat.grade_marks(notebook, {("Wrench", "Cat"): "yes", ("White", "envelope"): "yes"})
    >>> result.proved, result.open
    ([('Wrench', 'Cat')], [('White', 'envelope')])
    """
    game = snapshot(notebook).game
    sheet = _sheet(marks, notebook)
    proofs: dict[Cell, tuple[str, str]] = {}
    for level in Level:
        for mark in Notebook(game, level).marks:
            proofs.setdefault((mark.card, mark.place), (mark.value, str(level)))
    result = MarksGrade([], [], [], {str(level): [] for level in Level})
    for cell in ((card, place) for card in notebook.deck.cards for place in notebook.places):
        given = sheet.get(cell, UNKNOWN)
        if cell in proofs:
            value, lowest = proofs[cell]
            {UNKNOWN: result.missed[lowest], value: result.proved}.get(given, result.false).append(cell)
        elif given != UNKNOWN:
            result.open.append(cell)
    return result


def _sheet(marks: Any, notebook: Notebook) -> dict[Cell, str]:
    if not callable(getattr(marks, "items", None)):  # A pandas Series will do as well as a mapping.
        raise InputError(f'marks maps each (card, place) to "yes", "no" or "unknown", and is not {described(marks)}')
    sheet = {}
    for given, value in marks.items():
        cell = names_of(notebook.table).cell(given)
        name = visible(" at ".join(cell))
        if cell in sheet:
            raise InputError(f"marks has {name} twice")
        sheet[cell] = _one_of(value, ANSWERS, f"the mark of {name}")
    return sheet
