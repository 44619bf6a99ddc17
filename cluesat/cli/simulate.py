"""`cluesat simulate`."""

from typing import Annotated

import typer

from cluesat.cli.common import note_saved, players_aside, show_tables
from cluesat.cli.options import AsJson, Edition, First, OnBoard, Seed, Suspects, players_option
from cluesat.model.words import visible


def simulate(
    seed: Seed = 1,
    levels: Annotated[str, players_option("One player for all seats, or one a seat.")] = "perfect",
    players: Annotated[
        int | None,
        typer.Option(metavar="N", help="Seats at the table, 2 to 10.", show_default="4, or as many as --levels names"),
    ] = None,
    edition: Edition = "classic",
    board: OnBoard = False,
    suspects: Suspects = "",
    first: First = "scarlett",
    deal: Annotated[int, typer.Option(metavar="N", min=1, help="Which of the seed's deals to play.")] = 1,
    seat: Annotated[int, typer.Option(metavar="K", help="Whose record to save, from 1.")] = 1,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Save that seat's record here.")] = None,
    replay: Annotated[
        str | None, typer.Option(metavar="DIR", help="Tell a game that bench --out recorded here, and play none.")
    ] = None,
    number: Annotated[int, typer.Option("--game", metavar="N", help="Which of the recorded games.")] = 1,
    as_json: AsJson = False,
) -> None:
    """Play one game and tell it turn by turn.

    Example: cluesat simulate --seed 7 --levels smart,basic,basic --seat 2 --out game.clue
    """
    import cluesat
    from cluesat.display.tables import story_tables
    from cluesat.notation.json_file import write_json
    from cluesat.notation.storage import save_game, source_of
    from cluesat.notation.text_file import write_text

    if replay is None:
        with players_aside():
            played = cluesat.simulate(
                seed, levels, players=players, edition=edition, deal=deal, board=board, suspects=suspects, first=first
            )
    else:
        from cluesat.experiments.stored import recorded_game

        played = recorded_game(replay, number)
    game = played.notebook(seat, "basic").game
    if out is not None and out != "-":
        backup = save_game(game, out)
        note_saved(visible(f"{game.me}'s record in {source_of(out)}"), backup)
    if as_json or out == "-":
        print((write_json if as_json else write_text)(game), end="")
    else:
        show_tables(story_tables(played))
