"""What the companion shows after each change."""

from dataclasses import dataclass

from cluesat.apps.sheet import Chances, Sheet, chances_of, sheet_of
from cluesat.counting.odds import odds as odds_of
from cluesat.deduction.notebook import Notebook
from cluesat.errors import ClueError
from cluesat.model.events import cards_shown
from cluesat.strategy.advice import Advice
from cluesat.strategy.adviser import advise


@dataclass(frozen=True)
class Overview:
    chances: Chances
    advice: Advice | None
    """None for a spectator."""
    shown: dict[str, list[str]]
    """For each opponent, the owner's cards that they have seen."""


@dataclass(frozen=True)
class News:
    """What has just changed."""

    label: str
    text: str


def overview_of(notebook: Notebook, room: str | None) -> Overview | Sheet:
    """For a game that is too tangled to count, the marks alone, which are still exact."""
    try:
        odds = odds_of(notebook)
    except ClueError:
        return sheet_of(notebook)
    advice = advise(odds, room, top=1) if notebook.me else None
    return Overview(chances_of(odds), advice, cards_shown(notebook.events, notebook.me, notebook.hand))
