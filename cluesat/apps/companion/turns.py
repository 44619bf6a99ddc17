"""Whose turn it is at a real table, where turns go unrecorded."""

from collections.abc import Sequence

from cluesat.model.events import Accusation, Event, Suggestion
from cluesat.model.game import Game
from cluesat.model.play import next_player, players_out
from cluesat.model.words import key, listed
from cluesat.notation.names import names_of
from cluesat.notation.spoken.synonyms import is_a
from cluesat.notation.tokens import words_of


def winner_of(events: Sequence[Event]) -> str | None:
    return next((event.by for event in events if isinstance(event, Accusation) and event.correct), None)


def last_to_play(events: Sequence[Event]) -> str | None:
    return next((event.by for event in reversed(events) if isinstance(event, Suggestion | Accusation)), None)


def next_to_play(game: Game, last: str | None) -> str | None:
    """None once the game is over."""
    out = players_out(game.events)
    if winner_of(game.events) or len(out) == len(game.table.players):
        return None
    return next_player(game.table, last or game.table.players[-1], out)


def out_of_turn(game: Game, last: str | None, player: str, is_accusation: bool) -> str:
    """What is odd, if anything, about this player's acting now."""
    out = players_out(game.events)
    if player in out:
        return f"{player} was out of the game. If that is a slip, type undo."
    if last is None or (player == last and is_accusation):
        return ""
    order = game.table.after(last)
    between = order[: order.index(player)] if player in order else order
    skipped = [other for other in between if other not in out]
    if not skipped:
        return ""
    return f"Skipped: {listed(skipped)}. If they asked, type insert {len(game.events) + 1} and the line."


def taken_for_me(line: str, game: Game) -> str:
    """In the short form, the start of a name comes first, so "me" is Mel if she plays."""
    players = names_of(game.table).players
    for word in words_of(line):
        namesakes = players.fits(word) if is_a("me", key(word)) else []
        if namesakes and game.me not in namesakes:
            return f'"{word}" can also mean {listed(namesakes, "or")}. Check the line, or use your own name.'
    return ""
