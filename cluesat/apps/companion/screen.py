"""What the companion shows after each change."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cluesat.apps.companion.leftovers import sizes_told
from cluesat.apps.companion.turns import winner_of
from cluesat.apps.replies import Help
from cluesat.apps.sheet import Chances, Sheet, chances_of, sheet_of
from cluesat.counting.odds import odds as odds_of
from cluesat.deduction.notebook import Notebook
from cluesat.errors import ClueError
from cluesat.model.events import Event, Lacks, cards_shown
from cluesat.model.game import Game
from cluesat.model.play import players_out
from cluesat.model.table import Table
from cluesat.model.words import listed
from cluesat.notation.header import header_of
from cluesat.notation.lines import write_event
from cluesat.strategy.advice import Advice
from cluesat.strategy.adviser import advise


class News(NamedTuple):
    """What has just changed."""

    label: str
    text: str


@dataclass(frozen=True)
class Overview:
    sheet: Sheet
    chances: Chances | None
    """None for a game that is too tangled to count. The marks are still exact."""
    advice: Advice | None
    shown: dict[str, list[str]]
    """For each opponent who may still ask, the owner's cards that they have seen."""
    winner: str | None
    news: tuple[News, ...]


def cards_seen(notebook: Notebook) -> dict[str, list[str]]:
    out = players_out(notebook.events)
    shown = cards_shown(notebook.events, notebook.me, notebook.hand)
    return {asker: cards for asker, cards in shown.items() if asker not in out}


def overview_of(notebook: Notebook, room: str | None, news: Sequence[News]) -> Overview:
    shown = cards_seen(notebook)
    winner = winner_of(notebook.events)
    try:
        odds = odds_of(notebook)
    except ClueError:
        return Overview(sheet_of(notebook), None, None, shown, winner, tuple(news))
    chances = chances_of(odds)
    advice = advise(odds, room, top=1) if notebook.me and not winner else None
    return Overview(chances.sheet, chances, advice, shown, winner, tuple(news))


def told_briefly(events: Sequence[Event], table: Table) -> str:
    """Write the events of one line in the long form, but name together the players who lack the same cards."""
    lacked: dict[str, list[str]] = {}
    for event in events:
        if isinstance(event, Lacks):
            lacked.setdefault(event.place, []).append(event.card)
    alike: dict[str, list[str]] = {}
    for place, cards in lacked.items():
        alike.setdefault(listed(cards), []).append(place)
    lacks = [f"{listed(places)} {'lack' if places[1:] else 'lacks'} {cards}" for cards, places in alike.items()]
    others = [write_event(event, table) for event in events if not isinstance(event, Lacks)]
    return " / ".join([*lacks, *others])


def read_back(game: Game) -> Help:
    """The set-up, in the lines that would correct it."""
    header = header_of(game)
    del header["version"]
    header["hands"] += f"  # {sizes_told(game.table)}"
    note = "To correct it, now or later, type a line like these."
    return Help(tuple((f"{name}:", value) for name, value in header.items()), note, "The set-up")
