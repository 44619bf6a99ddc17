"""Puzzles in Jupyter, and as a sheet to print."""

from collections.abc import Sequence

from cluesat.apps.puzzles.puzzle import Puzzle
from cluesat.deduction.explain.outline import whole_reason
from cluesat.display.html.markup import Html, joined, page, style, tag
from cluesat.display.html.why import steps_html
from cluesat.display.wording import puzzle_heading, puzzle_setting
from cluesat.model.words import listed

HOW_TO_READ = (
    "Find the suspect, the weapon and the room in the envelope. A player who passes holds none of the three cards "
    "asked for. One who shows a card holds at least one of them. Every event is needed."
)


def task_html(puzzle: Puzzle, headed: bool = True) -> Html:
    notebook = puzzle.notebook
    heading = tag("p.cs-title", puzzle_heading(puzzle)) if headed else None
    events = (tag("li", notebook.line(number)) for number in range(1, notebook.turn + 1))
    return joined([heading, tag("p", puzzle_setting(puzzle)), tag("ol", events)])


def puzzle_html(puzzle: Puzzle) -> Html:
    return joined([task_html(puzzle), tag("details.cs-fold", tag("summary", "The answer"), answer_html(puzzle))])


def puzzles_page(puzzles: Sequence[Puzzle]) -> str:
    """The answers start on a page of their own."""
    questions = (tag("section.cs-puzzle", tag("div", task_html(puzzle)), _blank_grid(puzzle)) for puzzle in puzzles)
    answers = (
        tag(
            "section",
            tag("p.cs-title", f"{puzzle.notebook.game.title}: {listed(puzzle.envelope)}"),
            answer_html(puzzle),
        )
        for puzzle in puzzles
    )
    body = [tag("p", HOW_TO_READ), questions, tag("section.cs-answers", tag("h1", "Answers"), answers)]
    return page("Clue puzzles", style("sheet.css", "puzzles.css"), body)


def answer_html(puzzle: Puzzle) -> Html:
    return steps_html(whole_reason(puzzle.depths, puzzle.steps))


def _blank_grid(puzzle: Puzzle) -> Html:
    notebook = puzzle.notebook
    head = tag("thead", tag("tr", tag("th"), (tag("th", place, scope="col") for place in notebook.places)))
    groups = (
        tag("tbody", (tag("tr", tag("th", card, scope="row"), [tag("td")] * len(notebook.places)) for card in cards))
        for cards in notebook.deck.categories
    )
    return tag("table.cs-sheet", head, groups)
