"""`cluesat puzzle`."""

from typing import Annotated

import typer

from cluesat.cli.common import note, players_aside, print_json, show
from cluesat.cli.options import PUZZLE_LEVEL, AsJson, Edition, Seed


def puzzle(
    level: Annotated[str | None, PUZZLE_LEVEL] = None,
    rule: Annotated[
        str | None, typer.Option("--rule", metavar="RULE", help="A rule without which it cannot be solved.")
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many puzzles.")] = 3,
    seed: Seed = 1,
    players: Annotated[int, typer.Option(metavar="N", help="How many are at the table.")] = 4,
    edition: Edition = "classic",
    answers: Annotated[bool, typer.Option("--answers", help="Print the worked answers too.")] = False,
    out: Annotated[
        str | None, typer.Option(metavar="DIR", help="Write a game file for each here, and a sheet to print.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Make puzzles that need exactly one level or rule.

    Example: cluesat puzzle --level clauses --rule clues-fill-hand --count 2
    """
    from cluesat.apps.puzzles.puzzle import SHEET
    from cluesat.apps.puzzles.search import puzzles
    from cluesat.display.terminal.puzzles import puzzles_screen
    from cluesat.model.words import counted
    from cluesat.notation.storage import source_of

    with players_aside():
        found = puzzles(level, count, seed, rule=rule, players=players, edition=edition)
    if out is not None:
        found.save(out)
        note(f"Saved {counted(len(found), 'game file')} and the sheet {SHEET} in {source_of(out)}")
    if as_json:
        print_json(found.to_dict())
    elif answers or out is None:
        show(lambda look: puzzles_screen(found, answers))
