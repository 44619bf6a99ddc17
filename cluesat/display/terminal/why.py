"""The reason for a mark."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from cluesat.deduction.explain.why import Explanation
from cluesat.display.terminal.look import CLUE_STYLE, plain
from cluesat.display.wording import explanation_heading
from cluesat.model.game import Game
from cluesat.notation.lines import write_event


def numbered_events(game: Game, turns: list[int]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", style=CLUE_STYLE, min_width=3)
    for turn in turns:
        table.add_row(str(turn), plain(write_event(game.events[turn - 1], game.table)))
    return table


def explanation_screen(reason: Explanation, game: Game) -> Group:
    events: list[RenderableType] = (
        [Text("It rests on", "bold"), numbered_events(game, reason.events), Text()] if reason.events else []
    )
    steps = []
    for depth, step in zip(reason.depths, reason.steps, strict=True):
        steps.append(line := Table.grid())
        line.add_row("  " * depth + "- ", plain(step))
    return Group(plain(explanation_heading(reason), "bold"), Text(), *events, *steps)
