"""Notebooks, reasons, odds, formulas and puzzles as HTML.

`shown` gives what Jupyter displays for a value, which has its own styles and no script. The widgets and the exported
pages are built from the same pieces. All markup is made by `tag`, which escapes every string that is not already
`Html`.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from html import escape
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from cluesat.apps.puzzles import Puzzle, Puzzles
from cluesat.apps.sheet import Cell, Chances, ChangeSummary, Sheet, chances_of, changes_of, sheet_of
from cluesat.deduction.cnf import Clause, Formula, Origin
from cluesat.deduction.explain import Disproof, Explanation
from cluesat.deduction.levels import Level
from cluesat.deduction.narrate import ReasonOutline, capital, ends_of, numbers_told, outline_of, whole_reason
from cluesat.deduction.notebook import Notebook
from cluesat.display.text import (
    Figures,
    Rows,
    envelope_sentence,
    envelopes_table,
    explanation_heading,
    how_to_read,
    notebook_heading,
    odds_heading,
    odds_kind,
    percent_or_zero,
    puzzle_heading,
    puzzle_setting,
    rules_sentences,
    size_words,
    story_tables,
)
from cluesat.model.cards import ENVELOPE
from cluesat.model.limits import TooHard
from cluesat.model.words import counted, listed, visible

if TYPE_CHECKING:
    from cluesat.counting.comparison import Comparison

# Building markup


ASSETS = Path(__file__).parent / "assets"


class Html(str):
    """A string that is already markup, and so is not escaped again."""


Content = str | Iterable["Content"] | None


def joined(content: Content) -> Html:
    """Join content into markup, escaping any plain text in it."""
    if isinstance(content, Html):
        return content
    if isinstance(content, str):
        # Jupyter would typeset what lies between two dollar signs, unless one of them stands in a tag of its own.
        return Html(escape(visible(content), quote=False).replace("$", "<span>$</span>"))
    return Html("".join(map(joined, content or ())))


def tag(name: str, *content: Content, **attributes: object) -> Html:
    """Make an element. `name` may carry classes, as in `td.yes`, and `_` in an attribute's name becomes `-`."""
    name, *classes = name.split(".")
    pairs = {"class": " ".join(filter(None, classes)) or None, **attributes}
    written = "".join(
        f' {key.replace("_", "-")}="{escape(visible(str(value)))}"' for key, value in pairs.items() if value is not None
    )
    return Html(f"<{name}{written}>" if name == "img" else f"<{name}{written}>{joined(content)}</{name}>")


@cache
def asset(name: str) -> str:
    """Return the text of one of this package's style sheets or scripts."""
    return (ASSETS / name).read_text(encoding="utf-8")


def style(*names: str) -> Html:
    return Html(f"<style>{''.join(map(asset, names))}</style>")


def page(title: str, *body: Content, scripts: bool = False) -> str:
    """Return a whole page, with a content security policy that keeps it from fetching anything."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:" + (
        "; script-src 'unsafe-inline'" if scripts else ""
    )
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
        f"<title>{escape(visible(title))}</title>{style('page.css', 'base.css')}</head>\n"
        f"<body>{tag('main.cluesat', tag('h1', title), *body)}</body></html>\n"
    )


# Tables


def figures_html(figures: Figures) -> Html:
    title, headings, rows, note, prose, _ = figures

    def cell(value: str | float) -> Html:
        return tag("td", value) if isinstance(value, str) else tag("td.cs-bar", tag("span", style=f"width:{value:.1%}"))

    head = tag("thead", tag("tr", (tag("th", heading, scope="col") if heading else tag("td") for heading in headings)))
    body = tag("tbody", (tag("tr", tag("th", str(first), scope="row"), map(cell, rest)) for first, *rest in rows))
    table = tag("div.cs-scroll", tag("table.cs-prose" if prose else "table", head, body), tabindex=0)
    return joined([tag("p.cs-title", title), table if rows else None, tag("p.cs-note", note) if note else None])


# The notebook


SIGNS = {"yes": "✓", "no": "✗"}
MOST_CLUES = 3
SHORT_NAME = 6
LETTERS_ACROSS = 49
"""This many letters fit across all the columns on a phone. A name that is too long for its column is set vertically."""


class Drawn(NamedTuple):
    """The content of a cell, and its tooltip."""

    html: Html
    title: str


def sheet_html(sheet: Sheet, draw: Callable[[str, str], Drawn]) -> Html:
    """Draw the grid, with a row for each card and a column for each place."""

    def row(card: str) -> Html:
        cells = [draw(card, place) for place in sheet.sizes]
        return tag("tr", tag("th", card, scope="row"), (tag("td", html, title=title or None) for html, title in cells))

    def heading(place: str) -> Html:
        kind = "th.cs-envelope" if place == ENVELOPE else "th.cs-own" if place == sheet.owner else "th"
        if len(place) > most_letters and place != ENVELOPE:
            kind += ".cs-long"
        size = size_words(sheet, place)
        if place in sheet.dummies:
            kind, size = f"{kind}.cs-dummy", f"{size}, dummy"
        return tag(kind, tag("span", place), tag("small", f" ({size})"), scope="col", title=place)

    most_letters = max(SHORT_NAME, LETTERS_ACROSS // len(sheet.sizes))
    head = tag("thead", tag("tr", tag("th", tag("span.cs-unseen", "Card"), scope="col"), map(heading, sheet.sizes)))
    groups = (tag("tbody", map(row, cards)) for cards in sheet.categories)
    shape = f"--rows:{len(sheet.cells)};--columns:{len(sheet.sizes)}"
    return tag("div.cs-scroll", tag("table.cs-sheet", head, groups, style=shape))


def draw_mark(cell: Cell, new: bool) -> Drawn:
    """Draw a tick or a cross. A new one is in `<mark>` and a deduced one in `<u>`, which show even without styles."""
    element = "span" if cell.seen else f"u.cs-{cell.level}"
    sign = tag(f"{element}.cs-{cell.value}", SIGNS[cell.value])
    how = "seen" if cell.seen else cell.level
    when = f"event {cell.event}" if cell.event else "set-up"
    return Drawn(tag("mark", sign) if new else sign, f"{cell.reason}. ({how}, {when})")


def draw_open(clues: Sequence[int]) -> Drawn:
    if not clues:
        return Drawn(Html(), "")
    more = "+" if len(clues) > MOST_CLUES else ""
    numbers = more + " ".join(map(str, clues[-MOST_CLUES:]))
    return Drawn(tag("small.cs-clue", numbers), f"Not known. Open {'clues' if clues[1:] else 'clue'}: {listed(clues)}")


def draw_chance(chance: float) -> Html:
    return tag("span.cs-chance", percent_or_zero(chance), style=f"--p:{chance:.0%}")


PAD_WORDS = {"yes": "Has it", "no": "Does not have it"}


def pad_html(sheet: Sheet) -> Html:
    """Draw a notebook for a player, without saying which level made each mark."""

    def draw(card: str, place: str) -> Drawn:
        cell = sheet.cells[card][place]
        if cell.value == "unknown":
            return draw_open(cell.clues[-2:])
        sign = tag(f"span.cs-{cell.value}", SIGNS[cell.value])
        return Drawn(tag("mark", sign) if sheet.is_new(cell) else sign, PAD_WORDS[cell.value])

    return sheet_html(sheet, draw)


def legend(level: Level) -> Html:
    deduced = [tag(f"u.cs-{each}", each) for each in Level if each.rank <= level.rank]
    items = [
        "✓ holds",
        "✗ does not",
        [tag("small.cs-clue", "12"), " a clue from that event"],
        [tag("mark", "✗"), " new"],
        ["plain: seen; deduced:", ([" ", name] for name in deduced)],
    ]
    return tag("p.cs-legend", ([tag("span", item), " "] for item in items))


def notebook_html(sheet: Sheet, changed: Collection[tuple[str, str]] | None = None) -> Html:
    """Draw a notebook. If some `changed` cells are given, they are shaded, and no mark is framed as new."""

    def draw(card: str, place: str) -> Drawn:
        cell = sheet.cells[card][place]
        is_new = changed is None and sheet.is_new(cell)
        drawn = draw_open(cell.clues) if cell.value == "unknown" else draw_mark(cell, is_new)
        return drawn._replace(html=tag("span.cs-changed", drawn.html)) if (card, place) in (changed or ()) else drawn

    heading = tag("p.cs-title", notebook_heading(sheet))
    caution = ["A rule of your own has a part in these marks, so they are only as sound as it is."]
    rules = " ".join([*rules_sentences(sheet), *(caution if sheet.has_own_rules else [])])
    verdict = tag("p", envelope_sentence(sheet.verdict))
    note = tag("p.cs-note", rules) if rules else None
    return joined([heading, note, sheet_html(sheet, draw), legend(sheet.level), verdict])


# Two notebooks


MOST_CHANGES_LISTED = 8


def comparison_html(comparison: "Comparison", titles: tuple[str, str] = ("Before", "After")) -> Html:
    changes = changes_of(comparison)
    cells = {(change.card, change.place) for change in changes.marks}
    before, after = comparison.before, comparison.after

    def side(title: str, own: Notebook, other: Notebook) -> Html:
        caption = tag("p.cs-note", title) if own.game != other.game else None
        return tag("div", caption, notebook_html(sheet_of(own), cells), _events_only_in(own, other))

    sides = tag("div.cs-side-by-side", side(titles[0], before, after), side(titles[1], after, before))
    return joined([sides, changes_html(changes, "The notebook on the right")])


def _events_only_in(own: Notebook, other: Notebook) -> Content:
    others = set(other.events)
    numbers = [number for number, event in enumerate(own.events, 1) if event not in others]
    lines = [tag("li", own.line(number), value=number) for number in numbers[:MOST_CHANGES_LISTED]]
    return (
        [tag("p.cs-title", "Only on this side"), tag("ol", lines), _more(len(numbers) - len(lines))] if lines else None
    )


def changes_html(changes: ChangeSummary, second: str) -> Html:
    """Say how the marks of the `second` notebook differ, and list the largest changes in the envelope's odds."""
    counts = {
        "gains": sum(change.before == "unknown" for change in changes.marks),
        "loses": sum(change.after == "unknown" for change in changes.marks),
        "reverses": sum("unknown" not in change[2:] for change in changes.marks),
    }
    told = listed(f"{verb} {counted(count, 'mark')}" for verb, count in counts.items() if count)
    marks = tag("p", f"{second} {told}. Those cells are shaded." if told else "The marks are the same.")
    if changes.why_no_odds:
        return joined([marks, tag("p.cs-note", f"{capital(changes.why_no_odds)}.")])
    every: Rows = [
        [card, percent_or_zero(before), percent_or_zero(after)] for card, _, before, after in changes.envelope
    ]
    rows = [row for row in every if row[1] != row[2]][:MOST_CHANGES_LISTED]
    title = f"The {odds_kind(changes.exact)} of being in the envelope"
    return joined([marks, figures_html(Figures(title, ["card", "before", "after"], rows)) if rows else None])


# Reasons


def explanation_html(reason: Explanation | Disproof, headed: bool = True) -> Html:
    outline = outline_of(reason.depths, reason.steps)
    parts = [tag("p.cs-title", explanation_heading(reason)) if headed else None, steps_html(outline)]
    if outline.left_out:
        summary = tag("summary.cs-note", f"{outline.note} Show them all.")
        parts.append(tag("details", [summary, steps_html(whole_reason(reason.depths, reason.steps))]))
    if reason.events:
        events = "events" if reason.events[1:] else "event"
        parts.append(tag("p.cs-note", f"It rests on {events} {numbers_told(reason.events)}."))
    _, events_left_out, _ = ends_of(reason.events)
    if events_left_out:
        summary = tag("summary.cs-note", "Show all the events.")
        parts.append(tag("details", [summary, tag("p.cs-note", listed(reason.events))]))
    return joined(parts)


def steps_html(outline: ReasonOutline) -> Html:
    steps = (
        tag("li", step, style=f"margin-left:{min(depth, 8) * 1.2:.1f}em" if depth else None)
        for depth, step, _ in outline.lines
    )
    return tag("ul.cs-steps", steps)


# Odds


def odds_html(odds: Chances) -> Html:
    def draw(card: str, place: str) -> Drawn:
        value = odds.sheet.cells[card][place].value
        if value == "unknown":
            chance = odds.cells[card][place]
            return Drawn(draw_chance(chance), f"{chance:.4g}")
        return Drawn(tag(f"span.cs-{value}", SIGNS[value]), "")

    heading = tag("p.cs-title", odds_heading(odds))
    return joined([heading, sheet_html(odds.sheet, draw), figures_html(envelopes_table(odds))])


# Formulas


MOST_CLAUSES = 8
MOST_ORIGINS = 100
HEADINGS = {
    "card": "Each card is in one place",
    "size": "Hands have sizes",
    "envelope": "The envelope has one card of each category",
    "hand": "Your hand",
    "event": "The events",
}


def formula_html(formula: Formula) -> Html:
    """Show a formula in the cards' names, with its clauses folded under their origins."""
    cells = sum(formula.cell(variable) is not None for variable in range(1, formula.nv + 1))
    helpers = counted(formula.nv - cells, "helper") if formula.nv > cells else "no helpers"
    title = f"{counted(len(formula.clauses), 'clause')} on {cells:,} cells and {helpers} ({formula.encoding})"
    pairs = zip(formula.origins, formula.clauses, strict=False)
    groups = [(origin, [clause for _, clause in run]) for origin, run in groupby(pairs, lambda pair: pair[0])]
    parts = [tag("p.cs-title", title)]
    for kind, run in groupby(groups, lambda group: group[0].kind):
        of_kind = list(run)
        total = counted(sum(len(clauses) for _, clauses in of_kind), "clause")
        folds = [_origin_html(formula, origin, clauses) for origin, clauses in islice(of_kind, MOST_ORIGINS)]
        heading = tag("summary", HEADINGS[kind], tag("span.cs-note", f" ({total})"))
        parts.append(
            tag("details.cs-fold", heading, folds, _more(len(of_kind) - len(folds)), open=kind == "event" or None)
        )
    if added := len(formula.clauses) - len(formula.origins):
        parts.append(tag("p.cs-note", f"And {counted(added, 'clause')} of your own." if added > 0 else ""))
    return joined(parts)


def _origin_html(formula: Formula, origin: Origin, clauses: list[Clause]) -> Html:
    lines = [
        tag("li", " or ".join(_literal(formula, literal) for literal in clause)) for clause in clauses[:MOST_CLAUSES]
    ]
    heading = tag("summary", str(origin), tag("span.cs-note", f" ({len(clauses):,})"))
    return tag("details.cs-fold", heading, tag("ul.cs-steps", lines), _more(len(clauses) - len(lines)))


def _literal(formula: Formula, literal: int) -> str:
    """Word a literal. A helper variable gets only its number, since the heading names its origin."""
    return (
        formula.meaning(literal) if formula.cell(literal) else f"{'not ' if literal < 0 else ''}helper {abs(literal)}"
    )


def _more(count: int) -> Html | None:
    return tag("p.cs-note", f"... and {count:,} more") if count else None


# Puzzles


def task_html(puzzle: Puzzle, headed: bool = True) -> Html:
    notebook = puzzle.notebook
    heading = tag("p.cs-title", puzzle_heading(puzzle)) if headed else None
    events = (tag("li", notebook.line(number)) for number in range(1, notebook.turn + 1))
    return joined([heading, tag("p", puzzle_setting(puzzle)), tag("ol", events)])


def puzzle_html(puzzle: Puzzle) -> Html:
    return joined([task_html(puzzle), tag("details.cs-fold", tag("summary", "The answer"), answer_html(puzzle))])


def puzzles_page(puzzles: Sequence[Puzzle]) -> str:
    """Return a sheet of puzzles to print, with the answers starting on a new page."""
    questions = (tag("section.cs-puzzle", tag("div", task_html(puzzle)), _blank_grid(puzzle)) for puzzle in puzzles)
    answers = (
        tag(
            "section",
            tag("p.cs-title", f"{puzzle.notebook.game.title}: {listed(puzzle.envelope)}"),
            answer_html(puzzle),
        )
        for puzzle in puzzles
    )
    tables = (puzzle.notebook.game.table for puzzle in puzzles)
    readings = (tag("p", reading) for reading in dict.fromkeys(map(how_to_read, tables)))
    body = [readings, questions, tag("section.cs-answers", tag("h1", "Answers"), answers)]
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


# Choosing the HTML for a value


def shown(value: object) -> str:
    """Return the HTML that Jupyter shows for `value`."""
    return styled(_content(value))


def styled(*content: Content) -> str:
    return str(tag("div.cluesat", style("base.css", "sheet.css"), content))


def _content(value: object) -> Content:
    if isinstance(value, Notebook):
        return notebook_html(sheet_of(value.copy()))
    if isinstance(value, Explanation | Disproof):
        return explanation_html(value)
    if isinstance(value, Formula):
        return formula_html(value)

    from cluesat.apps.grading import Grade
    from cluesat.counting.comparison import Comparison
    from cluesat.counting.odds import Odds
    from cluesat.display.advice import advice_tables
    from cluesat.display.comparison import all_tables, grade_table
    from cluesat.experiments.results import Results
    from cluesat.game.simulation import Simulation
    from cluesat.strategy.advice import Advice

    match value:
        case Odds():
            try:
                return odds_html(chances_of(value))
            except TooHard as error:
                return [notebook_html(sheet_of(value.notebook)), tag("p", f"{capital(str(error))}.")]
        case Comparison():
            return comparison_html(value)
        case Puzzle():
            return puzzle_html(value)
        case Puzzles():
            return [puzzle_html(puzzle) for puzzle in value]
        case Advice():
            return map(figures_html, advice_tables(value))
        case Results():
            return map(figures_html, all_tables(value, whole=False))
        case Grade():
            return figures_html(grade_table(value))
        case Simulation():
            return map(figures_html, story_tables(value))
    raise TypeError(f"cluesat does not draw {type(value).__name__}")
