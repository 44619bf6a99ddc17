"""The notebook as a table. A saved notebook, the widget and the exported page all get their cells from here."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cluesat.deduction.explain.sentences import Narrator
from cluesat.deduction.levels import SEARCH, Level
from cluesat.deduction.marks import Mark
from cluesat.deduction.notebook import Notebook, engine_of
from cluesat.display.html.markup import Html, joined, tag
from cluesat.display.wording import clue_numbers, envelope_sentence, notebook_heading, percent, size_words
from cluesat.model.words import listed

SIGNS = {"yes": "✓", "no": "✗"}
MOST_CLUES = 3

Cell = tuple[str, str]


class Drawn(NamedTuple):
    """The inside of a cell, and what hovering over it says."""

    html: Html
    title: str


def sheet(notebook: Notebook, draw: Callable[[Cell], Drawn]) -> Html:
    """A row a card and a column a place."""

    def cell(card: str, place: str) -> Html:
        html, title = draw((card, place))
        return tag("td", html, title=title or None)

    sizes = zip(notebook.places, size_words(notebook.game.table), strict=True)
    names = (tag("th", place, tag("small", f" ({size})"), scope="col") for place, size in sizes)
    groups = (
        tag(
            "tbody",
            (tag("tr", tag("th", card, scope="row"), (cell(card, p) for p in notebook.places)) for card in cards),
        )
        for cards in notebook.deck.categories
    )
    return tag("div.cs-scroll", tag("table.cs-sheet", tag("thead", tag("tr", tag("th"), names)), groups))


def reasons(notebook: Notebook) -> dict[Cell, str]:
    """The last step to each mark, in a sentence."""
    engine, narrator, found = engine_of(notebook), Narrator(notebook.game), {}
    for step in engine.grid.steps:
        for cell in engine.layout.names(step.holds | step.lacks):
            one = engine.layout.at(cell[1], cell[:1])
            if step.rule is SEARCH:
                found[cell] = f"Every other way breaks a clue or a hand size, so {narrator.claim(0, one)}"
            else:
                found[cell] = narrator.step(step._replace(holds=step.holds & one, lacks=step.lacks & one))
    return found


def draw_mark(mark: Mark, reason: str, new: bool) -> Drawn:
    """Tags carry the meaning too, for viewers that strip styles: `mark` is this turn, and `u` is deduced."""
    sign = tag(f"{'span' if mark.seen else f'u.cs-{mark.level}'}.cs-{mark.value}", SIGNS[mark.value])
    when = f"turn {mark.turn}" if mark.turn else "set-up"
    return Drawn(tag("mark", sign) if new else sign, f"{reason}. ({'seen' if mark.seen else mark.level}, {when})")


def draw_open(clues: Sequence[int]) -> Drawn:
    if not clues:
        return Drawn(Html(), "")
    numbers = "+" * (len(clues) > MOST_CLUES) + " ".join(map(str, clues[-MOST_CLUES:]))
    return Drawn(tag("small.cs-clue", numbers), f"Not known. Open {'clues' if clues[1:] else 'clue'}: {listed(clues)}")


def draw_chance(chance: float) -> Html:
    return tag("span.cs-chance", percent(chance), style=f"--p:{chance:.0%}")


def legend(level: Level) -> Html:
    deduced = [tag(f"u.cs-{each}", each) for each in Level if each.rank <= level.rank]
    items = [
        "✓ holds",
        "✗ does not",
        [tag("small.cs-clue", "12"), " open clue"],
        [tag("mark", "✗"), " this turn"],
        ["plain: seen; deduced:", ([" ", name] for name in deduced)],
    ]
    return tag("p.cs-legend", ([tag("span", item), " "] for item in items))


def notebook_html(notebook: Notebook) -> Html:
    told, numbers = reasons(notebook), clue_numbers(notebook.clues)

    def draw(cell: Cell) -> Drawn:
        mark = notebook[cell]
        if mark.value == "unknown":
            return draw_open(numbers[cell])
        return draw_mark(mark, told[cell], mark.turn == notebook.turn > 0)

    heading = tag("p.cs-title", notebook_heading(notebook))
    return joined([heading, sheet(notebook, draw), legend(notebook.level), tag("p", envelope_sentence(notebook))])
