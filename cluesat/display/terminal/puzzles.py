"""Puzzles, and after them all their answers."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from cluesat.apps.puzzles.puzzle import Puzzle
from cluesat.apps.sheet import listing_of
from cluesat.deduction.explain.outline import whole_reason
from cluesat.display.terminal.look import plain
from cluesat.display.terminal.why import listing_screen, step_lines
from cluesat.display.wording import puzzle_heading, puzzle_setting


def puzzles_screen(puzzles: Sequence[Puzzle], with_answers: bool) -> Group:
    parts: list[RenderableType] = []
    for puzzle in puzzles:
        events = listing_of(puzzle.notebook.game, range(1, puzzle.notebook.turn + 1))
        parts += [plain(puzzle_heading(puzzle), "bold"), plain(puzzle_setting(puzzle)), listing_screen(events), Text()]
    if not with_answers:
        return Group(*parts, Text("What is in each envelope? --answers tells, and --out DIR writes a sheet to print."))
    for puzzle in puzzles:
        parts.append(plain(f"The answer to {puzzle.notebook.game.title.lower()}", "bold"))
        parts += [*step_lines(whole_reason(puzzle.depths, puzzle.steps)), Text()]
    return Group(*parts[:-1])
