"""A puzzle with its worked answer, and a set of them on paper."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cluesat.deduction.explain.solution import solution_lines
from cluesat.deduction.notebook import Notebook
from cluesat.errors import InputError
from cluesat.model.arguments import AnyPath, file_path
from cluesat.model.deck import Trio
from cluesat.notation.storage import save_file, source_of

SHEET = "puzzles.html"


@dataclass(frozen=True)
class Puzzle:
    """Some events of a real game, from which the envelope follows. None can be left out."""

    notebook: Notebook
    """At the level that solves it."""
    envelope: Trio
    level: str
    rule: str | None
    steps: list[str] = field(repr=False)
    depths: list[int] = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        told = {"envelope": list(self.envelope), "level": self.level, "rule": self.rule, "steps": list(self.steps)}
        return {"game": self.notebook.to_dict(), **told}

    def _repr_html_(self) -> str:
        from cluesat.display.html.hooks import shown

        return shown(self)


def worked(notebook: Notebook, rule: str | None) -> Puzzle:
    assert notebook.solution
    lines = solution_lines(notebook)
    steps = [step for _, step in lines]
    return Puzzle(notebook, notebook.solution, str(notebook.rules), rule, steps, [depth for depth, _ in lines])


class Puzzles(list[Puzzle]):
    """A list of puzzles."""

    def to_dict(self) -> dict[str, Any]:
        """What `cluesat puzzle --json` prints."""
        return {"puzzles": [puzzle.to_dict() for puzzle in self]}

    def save(self, folder: AnyPath) -> None:
        """Write a game file for each, and `puzzles.html` to print. A game that is in the way is kept as a backup."""
        from cluesat.display.html.puzzles import puzzles_page

        home = Path(file_path(folder, "folder"))
        try:
            home.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{source_of(home)}: cannot be made a folder: {error.strerror}") from None
        for number, puzzle in enumerate(self, 1):
            puzzle.notebook.save(home / f"puzzle-{number}.clue")
        save_file(home / SHEET, puzzles_page(self))

    def _repr_html_(self) -> str:
        from cluesat.display.html.hooks import shown

        return shown(self)
