"""`cluesat simulate`."""

from typing import Annotated

import typer

from cluesat.cli.common import AsJson, Edition, Players, Seed, name_list, note, players_aside, show


def simulate(
    seed: Seed = 1,
    levels: Annotated[str, typer.Option(metavar="NAMES", help="One player for all seats, or one a seat.")] = "perfect",
    players: Players = 4,
    edition: Edition = "classic",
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
    from cluesat.display.terminal.story import story_screen
    from cluesat.errors import InputError
    from cluesat.notation.files import save_game, source_of
    from cluesat.notation.json_form import write_json
    from cluesat.notation.text import write_text
    from cluesat.players.roster import find_player, player_name
    from cluesat.referee.chance import Luck, numbered_table
    from cluesat.referee.referee import Referee

    if replay is None:
        with players_aside():
            seating = [player_name(name) for name in name_list(levels)]
            seating = seating * players if len(seating) == 1 else seating
            makers = [find_player(name) for name in seating]
            history = Referee(numbered_table(len(seating), edition), makers, Luck(seed, deal), seating).play()
    else:
        from cluesat.experiments.bench import recorded_game

        plan, history = recorded_game(replay, number)
        seed, deal, seating = plan.seed, plan.fixture(number).deal, plan.seating(plan.fixture(number))
    if not 1 <= seat <= len(seating):
        raise InputError(f"--seat must be from 1 to {len(seating)}, not {seat}")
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
