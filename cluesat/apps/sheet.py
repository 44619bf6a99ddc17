"""A notebook, its odds and its reasons as plain data, for any screen to draw.

Each class is a frozen value that JSON can hold, and a function makes it: `sheet_of` makes a `Sheet`, `chances_of` makes
`Chances`, and so on. The terminal, HTML and the web all draw from these, and so show the same thing.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cluesat.deduction.engine import Clue, Value
from cluesat.deduction.explain import Disproof, Explanation, why
from cluesat.deduction.facts import event_facts
from cluesat.deduction.levels import Level
from cluesat.deduction.narrate import Narrator
from cluesat.deduction.notebook import Notebook
from cluesat.errors import ClueError
from cluesat.model.cards import ENVELOPE, Cards
from cluesat.model.events import Game, Known
from cluesat.notation.lines import write_event

if TYPE_CHECKING:
    from cluesat.counting.comparison import ChanceChange, Comparison, MarkChange
    from cluesat.counting.odds import Odds

ENVELOPES_LISTED = 5


@dataclass(frozen=True)
class Cell:
    """One cell of the grid: a mark with how it was made, or an open cell with the numbers of its clues."""

    value: Value
    event: int | None = None
    seen: bool | None = None
    level: Level | None = None
    reason: str = ""
    """The last step to the mark, in a sentence."""
    clues: tuple[int, ...] = ()


@dataclass(frozen=True)
class EnvelopeStatus:
    """What is known of the envelope."""

    headings: tuple[str, ...]
    candidates: tuple[tuple[str, ...], ...]
    solution: Cards | None


@dataclass(frozen=True)
class Listing:
    """Some events of a game, each with its number."""

    lines: tuple[tuple[int, str], ...]


@dataclass(frozen=True)
class Sheet:
    """The grid of a notebook, with its headings, its open clues and what is known of the envelope."""

    title: str
    owner: str | None
    rules: str
    level: Level
    events: int
    """The number of events that have been recorded."""
    last_line: str
    headings: tuple[str, ...]
    """The name of each category."""
    categories: tuple[tuple[str, ...], ...]
    sizes: dict[str, tuple[int, int]]
    """Each place, and the fewest and the most cards that it holds."""
    cells: dict[str, dict[str, Cell]]
    """The cells by card, and then by place."""
    clues: tuple[Clue, ...]
    open_facts: Listing
    """The recorded claims that say more than the marks and the clues do."""
    verdict: EnvelopeStatus
    face_up: tuple[str, ...]
    questions: int | None
    """How many different cards a question names, or None if it names one of each category."""
    answering: str
    dummies: tuple[str, ...]
    has_own_rules: bool

    def is_new(self, cell: Cell) -> bool:
        """Tell whether the last event made this mark."""
        return self.events > 0 and cell.event == self.events


@dataclass(frozen=True)
class Summary:
    """The odds of a position as a whole, without the chance of each cell."""

    exact: bool
    deals: int
    error: float
    deals_error: float
    envelopes: int
    """The number of envelopes that are still possible."""
    envelopes_error: float
    likeliest: tuple[tuple[Cards, float], ...]


@dataclass(frozen=True)
class Chances(Summary):
    """The odds of a position, with the chance of each cell."""

    sheet: Sheet
    """The marks at level perfect, whatever the notebook's own level."""
    cells: dict[str, dict[str, float]]


@dataclass(frozen=True)
class Reason:
    """An explanation, with the lines of the events that it rests on."""

    explanation: Explanation | Disproof
    rests_on: Listing


@dataclass(frozen=True)
class ChangeSummary:
    """How the marks and the envelope's odds differ between two notebooks."""

    marks: tuple["MarkChange", ...]
    cells: tuple[int, ...]
    """The number of each of those cells in the second notebook, row by row."""
    envelope: tuple["ChanceChange", ...]
    exact: bool
    why_no_odds: str = ""


def changes_of(comparison: "Comparison") -> ChangeSummary:
    marks, after = tuple(comparison.marks), comparison.after
    cells = tuple(after.deck.index[card] * len(after.places) + after.places.index(place) for card, place, *_ in marks)
    try:
        envelope = tuple(change for change in comparison.chances if change.place == ENVELOPE)
    except ClueError as error:
        return ChangeSummary(marks, cells, (), True, str(error))
    return ChangeSummary(marks, cells, envelope, comparison.exact)


def sheet_of(notebook: Notebook, with_reasons: bool = True) -> Sheet:
    """Return a notebook's grid. To word the reason for each mark takes most of the time."""
    game = notebook.game
    narrator = Narrator(game)
    numbers = clue_numbers(notebook.clues)
    in_envelope = len(notebook.deck.categories)

    def cell(card: str, place: str) -> Cell:
        mark = notebook[card, place]
        if mark.value == "unknown":
            return Cell("unknown", clues=numbers[card, place])
        return Cell(mark.value, mark.turn, mark.seen, mark.level, narrator.last_step(mark) if with_reasons else "")

    return Sheet(
        title=game.title,
        owner=game.me,
        rules=str(notebook.rules),
        level=notebook.level,
        events=len(game.events),
        last_line=write_event(game.events[-1], game.table) if game.events else "",
        headings=notebook.deck.headings,
        categories=notebook.deck.categories,
        sizes=dict(zip(notebook.places, (*game.table.bounds, (in_envelope, in_envelope)), strict=True)),
        cells={card: {place: cell(card, place) for place in notebook.places} for card in notebook.deck.cards},
        clues=tuple(notebook.clues),
        open_facts=listing_of(game, _open_facts(notebook)),
        verdict=verdict_of(notebook),
        face_up=game.table.face_up,
        questions=game.table.questions,
        answering=game.table.answering,
        dummies=game.table.dummies,
        has_own_rules=bool(notebook.rules.own),
    )


def _open_facts(notebook: Notebook) -> Iterator[int]:
    """Yield the number of each recorded claim with a clause that no mark meets and that is not a clue."""
    claims = [(number, event) for number, event in enumerate(notebook.events, 1) if isinstance(event, Known)]
    if not claims or notebook.level.rank < Level.CLAUSES.rank:
        return
    view = notebook.view
    for number, event in claims:
        facts = event_facts(event, number, view.layout)
        unmet = (cells & view.unknown for cells in facts.wide if not cells & view.yes)
        spans_places = any(cells and not view.layout.in_one_column(cells) for cells in unmet)
        if spans_places or any(not envelope & view.no for envelope in facts.wrong):
            yield number


def verdict_of(notebook: Notebook) -> EnvelopeStatus:
    return EnvelopeStatus(notebook.deck.headings, notebook.candidates, notebook.solution)


def clue_numbers(clues: Iterable[Clue]) -> dict[tuple[str, str], tuple[int, ...]]:
    """Return the numbers of the open clues on each (card, place)."""
    numbers = defaultdict[tuple[str, str], list[int]](list)
    for clue in clues:
        for card in clue.cards:
            numbers[card, clue.place].append(clue.turn)
    return defaultdict(tuple, {cell: tuple(turns) for cell, turns in numbers.items()})


def summary_of(odds: "Odds") -> Summary:
    """Sum up the odds. If there are too many envelopes to list, raise TooHard before anything is counted."""
    envelopes = odds.envelopes
    return Summary(
        exact=odds.exact,
        deals=odds.deals,
        error=odds.error,
        deals_error=odds.deals_error,
        envelopes=len(envelopes),
        envelopes_error=odds.envelopes_error,
        likeliest=tuple(envelopes[:ENVELOPES_LISTED]),
    )


def chances_of(odds: "Odds") -> Chances:
    notebook = odds.notebook
    summary = summary_of(odds)
    cells = {card: {place: odds[card, place] for place in notebook.places} for card in notebook.deck.cards}
    return Chances(**vars(summary), sheet=sheet_of(notebook), cells=cells)


def listing_of(game: Game, numbers: Iterable[int]) -> Listing:
    return Listing(tuple((number, write_event(game.events[number - 1], game.table)) for number in numbers))


def reason_for(notebook: Notebook, card: str, place: str) -> Reason:
    explanation = why(notebook, card, place)
    return Reason(explanation, listing_of(notebook.game, explanation.events))
