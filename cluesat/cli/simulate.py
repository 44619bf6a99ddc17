"""`cluesat simulate`."""

from typing import Annotated

import typer

from cluesat.cli.common import AsJson, Edition, Players, Seed, name_list, note, show


def simulate(
    seed: Seed = 1,
    levels: Annotated[str, typer.Option(metavar="NAMES", help="One player for all seats, or one a seat.")] = "perfect",
    players: Players = 4,
    edition: Edition = "classic",
    deal: Annotated[int, typer.Option(metavar="N", min=1, help="Which of the seed's deals to play.")] = 1,
    seat: Annotated[int, typer.Option(metavar="K", help="Whose record to save, from 1.")] = 1,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Save that seat's record here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play one game and tell it turn by turn.

    Example: cluesat simulate --seed 7 --levels smart,basic,basic --seat 2 --out game.clue
    """
    from cluesat.display.terminal.story import story_screen
    from cluesat.errors import InputError
    from cluesat.notation.files import save_game, source_of
    from cluesat.notation.json_form import write_json
    from cluesat.notation.text import write_text
    from cluesat.players.roster import find_player, player_name
    from cluesat.referee.chance import Luck, numbered_table
    from cluesat.referee.referee import Referee

    seating = [player_name(name) for name in name_list(levels)]
    seating = seating * players if len(seating) == 1 else seating
    table = numbered_table(len(seating), edition)
    if not 1 <= seat <= len(seating):
        raise InputError(f"--seat must be from 1 to {len(seating)}, not {seat}")
    history = Referee(table, [find_player(name) for name in seating], Luck(seed, deal)).play()
    title = f"Seed {seed}, deal {deal}"
    game = history.seen_from(seat - 1, title)
    if out and out != "-":
        save_game(game, out)
    if as_json or out == "-":
        print((write_json if as_json else write_text)(game), end="")
    else:
        show(lambda look: story_screen(history, title, seating))
    if out and out != "-":
        note(f"Saved {game.me}'s record in {source_of(out)}")
