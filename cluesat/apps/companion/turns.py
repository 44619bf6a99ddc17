"""Whose turn it is at a real table, where turns go unrecorded."""

from collections.abc import Sequence

from cluesat.model.events import Accusation, Event, Suggestion
from cluesat.model.game import Game
from cluesat.model.play import next_player, players_out
from cluesat.model.words import listed


def winner_of(events: Sequence[Event]) -> str | None:
    return next((event.by for event in events if isinstance(event, Accusation) and event.correct), None)


def _last_to_play(events: Sequence[Event]) -> str | None:
    return next((event.by for event in reversed(events) if isinstance(event, Suggestion | Accusation)), None)


def next_to_play(game: Game) -> str | None:
    """Return the player whose turn it is, or None once the game is over."""
    out = players_out(game.events)
    if winner_of(game.events) or len(out) == len(game.table.players):
        return None
    return next_player(game.table, _last_to_play(game.events) or game.table.players[-1], out)


def out_of_turn(game: Game, events: Sequence[Event]) -> str:
    """Say what is odd, if anything, about the turn in which these events would come next."""
    turn = next((event for event in events if isinstance(event, Suggestion | Accusation)), None)
    if turn is None:
        return ""
    player, last = turn.by, _last_to_play(game.events)
    out = players_out(game.events)
    if player in out:
        return f"{player} was out of the game. If that is a slip, type undo."
    if last is None or (player == last and isinstance(turn, Accusation)):
        return ""
    order = game.table.after(last)
    between = order[: order.index(player)] if player in order else order
    skipped = [other for other in between if other not in out]
    if not skipped:
        return ""
    return f"Skipped: {listed(skipped)}. If they asked, type insert {len(game.events) + 1} and the line."
