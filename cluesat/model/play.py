"""The rules of play that need no deal: who starts, who is out, whose turn is next, and when a game is given up."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from cluesat.model.board import Board, Spot
from cluesat.model.cards import Cards, Table
from cluesat.model.events import Accusation, Departure, Event, Suggestion

ROLL, PASSAGE, STAY = "roll", "passage", "stay"


class Start(NamedTuple):
    """How a game on the board begins."""

    suspects: tuple[str, ...]
    """The token of each seat."""
    first: str = "scarlett"
    """Who goes first: Scarlett or else the next suspect that is played, or with "roll" the highest roll."""


def players_gone(events: Iterable[Event]) -> frozenset[str]:
    """Return the players who answer no more, because they have left or revealed their hand."""
    return frozenset(event.player for event in events if isinstance(event, Departure))


def players_out(events: Sequence[Event]) -> frozenset[str]:
    """Return the players who take no more turns, because they have gone or have accused wrongly."""
    mistaken = (event.by for event in events if isinstance(event, Accusation) and not event.correct)
    return players_gone(events).union(mistaken)


def answering_order(table: Table, asker: str, gone: Collection[str]) -> tuple[str, ...]:
    order = table.after(asker)
    return tuple(player for player in order if player not in gone) if gone else order


def next_player(table: Table, after: str, out: Collection[str]) -> str:
    """Return the next player clockwise who takes turns and is not out, or the same player if there is no other."""
    for player in table.after(after):
        if player not in out and player not in table.dummies:
            return player
    return after


def whose_turn(table: Table, events: Sequence[Event]) -> str:
    """Return the player after the last one who asked or accused, or the first player if nobody has."""
    played = [event.by for event in events if isinstance(event, Suggestion | Accusation)]
    return next_player(table, played[-1] if played else table.active[-1], players_out(events))


def questions_asked(events: Iterable[Event], by: str) -> set[Cards]:
    """Return the different questions that a player is known to have asked."""
    return {event.caught for event in events if isinstance(event, Suggestion) and event.by == by and event.all_caught}


def turn_limit(table: Table, board: bool) -> int:
    """Return the number of turns after which a game is given up. Only house rules let a built-in player reach it."""
    return (12 if board else 4) * len(table.deck.cards) * len(table.players)


def choices_before_roll(board: Board, at: Spot, tokens: Iterable[Spot], summoned: bool) -> tuple[str, ...]:
    """Return the ways to start a turn. A token that is shut in may roll only if it has no other choice."""
    choices = []
    if at in board.passages:
        choices.append(PASSAGE)
    if summoned:
        choices.append(STAY)
    if not choices or board.exits(at) & ~board.mask(tokens):
        choices.append(ROLL)
    return tuple(choices)
