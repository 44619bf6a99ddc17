"""A puzzle that is solved by marking cells. The marks are the solver's to keep, and come with each command."""

from dataclasses import dataclass

from cluesat.apps.puzzles.puzzle import Puzzle
from cluesat.apps.replies import Refusal, Reply, first_word
from cluesat.apps.sheet import Sheet, sheet_of
from cluesat.deduction.explain.sentences import Narrator, capital
from cluesat.deduction.marks import Mark
from cluesat.deduction.notebook import Notebook, perfected
from cluesat.model.table import ENVELOPE

TYPED_MARKS = {"y": "yes", "n": "no", ".": "unknown"}
"""A sheet is sent as one of these for each cell, row by row."""

Cell = tuple[str, str]


@dataclass(frozen=True)
class Task:
    puzzle: Puzzle
    start: Sheet
    """With the marks of the set-up."""


@dataclass(frozen=True)
class Nudge:
    text: str
    cells: tuple[int, ...] = ()
    """Those to look at."""
    is_solved: bool = False


@dataclass(frozen=True)
class Worked:
    puzzle: Puzzle


class Solving:
    """The commands are `check MARKS`, `hint MARKS` and `answer`."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._notebook = notebook = puzzle.notebook
        self._truth = perfected(notebook)
        self._cells = [(card, place) for card in notebook.deck.cards for place in notebook.places]

    def opening(self) -> Reply:
        return Reply((Task(self._puzzle, sheet_of(self._truth.at(0))),))

    def take(self, line: str) -> Reply:
        name, signs = first_word(line)
        if name == "answer":
            return Reply((Worked(self._puzzle),))
        if name not in ("check", "hint") or len(signs) != len(self._cells) or not set(signs) <= set(TYPED_MARKS):
            return Reply((Refusal("give check or hint, and a sign for each cell"),))
        marks = {cell: TYPED_MARKS[sign] for cell, sign in zip(self._cells, signs, strict=True) if sign != "."}
        verdict = self._mistakes(marks) or self._solved(marks)
        return Reply((verdict or (self._hint(marks) if name == "hint" else Nudge("Every mark so far is proved.")),))

    def _mistakes(self, marks: dict[Cell, str]) -> Nudge | None:
        unproved = tuple(self._cells.index(cell) for cell, value in marks.items() if self._truth[cell].value != value)
        which = f"{len(unproved)} marks do" if unproved[1:] else "mark does"
        return Nudge(f"The framed {which} not follow from the events.", unproved) if unproved else None

    def _solved(self, marks: dict[Cell, str]) -> Nudge | None:
        envelope = self._puzzle.envelope
        is_solved = all((card, ENVELOPE) in marks for card in envelope)
        return Nudge(f"Solved: {', '.join(envelope)}.", is_solved=True) if is_solved else None

    def _hint(self, marks: dict[Cell, str]) -> Nudge:
        mark = next(mark for mark in _way_to_the_answer(self._notebook, marks))
        step = Narrator(self._notebook.game).last_step(mark)
        return Nudge(f"{capital(step)}.", (self._cells.index((mark.card, mark.place)),))


def _way_to_the_answer(notebook: Notebook, made: dict[Cell, str]) -> list[Mark]:
    """The marks that are still to be made on the way to the envelope, each after those that it rests on."""
    needed = {(card, ENVELOPE) for card in notebook.solution or ()}
    way: list[Mark] = []
    for mark in reversed(notebook.marks):
        if (mark.card, mark.place) in needed and (mark.card, mark.place) not in made:
            way.insert(0, mark)
            needed.update(mark.premises)
    return way
