"""A simulated game, told turn by turn."""

from collections.abc import Sequence

from rich.console import Group
from rich.table import Table
from rich.text import Text

from cluesat.display.terminal.look import plain
from cluesat.model.words import counted
from cluesat.notation.lines import write_event
from cluesat.referee.history import History


def deal_table(history: History, labels: Sequence[str]) -> Table:
    """The true deal, with a label beside each player."""
    table = Table.grid(padding=(0, 2))
    for name, label, hand in zip(history.table.players, labels, history.deal.hands, strict=True):
        table.add_row(plain(name, "bold"), plain(label, "dim"), plain(", ".join(hand)))
    table.add_row(Text("envelope", "bold"), "", plain(", ".join(history.deal.envelope)))
    return table


def story_screen(history: History, title: str, seating: Sequence[str]) -> Group:
    turns = Table.grid(padding=(0, 2))
    turns.add_column(justify="right", style="dim")
    for number, events in enumerate(history.turns, 1):
        for at, event in enumerate(events):
            turns.add_row("" if at else str(number), plain(write_event(event, history.table)))
    length, winner = counted(len(history.turns), "turn"), history.winner
    if winner is not None:
        end = f"{history.table.players[winner]} ({seating[winner]}) wins after {length}."
    else:
        end = f"Nobody has won after {length}."
    return Group(plain(title, "bold"), "", deal_table(history, seating), "", turns, "", plain(end, "bold"))
