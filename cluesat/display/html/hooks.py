"""What Jupyter shows for each kind of value: HTML with its own styles, and no script."""

from cluesat.apps.sheet import chances_of, sheet_of
from cluesat.deduction.explain.why import Explanation
from cluesat.deduction.explain.why_not import Disproof
from cluesat.deduction.formula import Formula
from cluesat.deduction.notebook import Notebook
from cluesat.display.html.formula import formula_html
from cluesat.display.html.markup import Content, style, tag
from cluesat.display.html.sheet import notebook_html
from cluesat.display.html.tables import figures_html
from cluesat.display.html.why import explanation_html


def shown(value: object) -> str:
    return str(tag("div.cluesat", style("base.css", "sheet.css"), _content(value)))


def _content(value: object) -> Content:
    if isinstance(value, Notebook):
        return notebook_html(sheet_of(value.copy()))
    if isinstance(value, Explanation | Disproof):
        return explanation_html(value)
    if isinstance(value, Formula):
        return formula_html(value)

    from cluesat.apps.puzzles.puzzle import Puzzle, Puzzles
    from cluesat.counting.odds import Odds
    from cluesat.display.advising import advice_tables
    from cluesat.display.comparison.contents import all_tables
    from cluesat.display.html.odds import odds_html
    from cluesat.display.html.puzzles import puzzle_html
    from cluesat.display.tables import story_tables
    from cluesat.experiments.results import Results
    from cluesat.experiments.simulation import Simulation
    from cluesat.strategy.advice import Advice

    match value:
        case Odds():
            return odds_html(chances_of(value))
        case Puzzle():
            return puzzle_html(value)
        case Puzzles():
            return [puzzle_html(puzzle) for puzzle in value]
        case Advice():
            return map(figures_html, advice_tables(value))
        case Results():
            return map(figures_html, all_tables(value, whole=False))
        case Simulation():
            return map(figures_html, story_tables(value))
    raise TypeError(f"cluesat does not draw {type(value).__name__}")
