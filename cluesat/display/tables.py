"""Tables as plain words and figures, for the terminal and HTML to draw alike."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from cluesat.apps.sheet import Summary
from cluesat.display.wording import envelopes_kind, percent, points, walk_sentence
from cluesat.model.table import ENVELOPE
from cluesat.model.words import counted
from cluesat.notation.lines import write_event

if TYPE_CHECKING:
    from cluesat.experiments.simulation import Simulation

Rows = list[list[str | float]]


class Figures(NamedTuple):
    """A table whose first column names its rows. A number among the cells is a bar, from 0 to 1."""

    title: str
    headings: list[str]
    rows: Rows
    note: str = ""
    prose: bool = False
    """Whether the last column is words, which may wrap, and not a figure."""

    def with_columns(self, columns: Sequence[int]) -> "Figures":
        rows = [[row[at] for at in columns] for row in self.rows]
        return self._replace(headings=[self.headings[at] for at in columns], rows=rows)

    def without_bars(self) -> "Figures":
        """A bar's column has no heading."""
        return self.with_columns([at for at, heading in enumerate(self.headings) if heading])


def envelopes_table(odds: Summary) -> Figures:
    rows: Rows = [[", ".join(cards), percent(p, 1), p] for cards, p in odds.likeliest]
    title = f"The likeliest of {odds.envelopes:,} envelopes" if rows[1:] else "The only envelope that fits"
    margin = f"Estimated, each within {points(odds.envelopes_error)}." if odds.envelopes_error else ""
    return Figures(title, ["envelope", envelopes_kind(odds), ""], rows, margin)


def paragraph(title: str, text: str = "") -> Figures:
    return Figures(title, [], [], text)


def deal_table(title: str, held: Mapping[str, Sequence[str]]) -> Figures:
    return Figures(title, ["place", "cards"], [[place, ", ".join(cards)] for place, cards in held.items()], prose=True)


def story_tables(game: "Simulation") -> list[Figures]:
    """The true deal, and then each turn."""
    history = game.history
    labels = [", ".join(parts) for parts in zip(history.suspects, game.levels, strict=False)] or game.levels
    names = [f"{name} ({label})" for name, label in zip(history.table.players, labels, strict=True)]
    held = dict(zip([*names, ENVELOPE], [*game.hands, game.envelope], strict=True))
    turns: Rows = []
    event_numbers = count(1)
    for number, events in enumerate(history.turns):
        told = [("", walk_sentence(walk)) for walk in history.walks[number : number + 1] if not walk.stayed]
        told += [(str(next(event_numbers)), write_event(event, history.table)) for event in events]
        turns += [["" if at else str(number + 1), *line] for at, line in enumerate(told)]
    outcome = f"{names[game.winner - 1]} wins" if game.winner else "Nobody has won"
    end = f"{outcome} after {counted(game.turns, 'turn')}."
    return [
        deal_table(game.title, held),
        Figures("The game", ["turn", "event", "what happened"], turns, end, prose=True),
    ]
