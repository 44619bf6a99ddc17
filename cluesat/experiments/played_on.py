"""The events that a study of inference reads: a game's own, and more after its end.

A game ends when its quickest seat is done, so to stop there would flatter the weaker levels.
"""

from collections.abc import Iterable
from typing import NamedTuple

from cluesat.game.chance import Luck
from cluesat.game.history import History
from cluesat.game.state import State, with_pieces_of
from cluesat.model.events import Accusation, Event, Suggestion
from cluesat.model.play import whose_turn
from cluesat.players.loop import Loop
from cluesat.players.seat import Seat
from cluesat.players.standard import Basic

Turns = tuple[tuple[Event, ...], ...]


class _NeverAccuses(Basic):
    def accuse(self, seat: Seat) -> None:
        return None


class _LaterDice(NamedTuple):
    luck: Luck
    turns_before: int

    def roll(self, turn: int) -> tuple[int, ...]:
        return self.luck.roll(self.turns_before + turn)


def played_on(ended: State, luck: Luck, with_accusations: bool) -> History:
    """The game's questions and perhaps its wrong accusations, then BASIC's until it has the envelope in every seat.

    Everyone plays on, even those who were out. Without the board, each question is a turn.
    """
    history = ended.history
    table = history.table
    questions = tuple(event for event in history.events if isinstance(event, Suggestion))
    origin = History(table, history.deal, suspects=history.suspects, earlier=questions)
    if history.suspects:
        turns = _without_accusations(history.turns, with_accusations)
        last = history.walks[-1]
        if last.stayed and not turns[-1]:  # It only accused, so it takes that turn again.
            turns = turns[:-1]
            first = last.player
        else:
            first = table.after(last.player)[0]
        state = with_pieces_of(ended, origin, _LaterDice(luck, len(turns)), first)
    else:
        turns = _one_a_question(
            event for turn in _without_accusations(history.turns, with_accusations) for event in turn
        )
        state = State(origin, luck, whose_turn(table, questions))
    seats = len(table.players)
    loop = Loop(state, [_NeverAccuses] * seats, ["basic"] * seats, luck)
    later = loop.play(until=lambda: all(chair.seat.notebook.solution for chair in loop.chairs)).history.turns
    return History(table, history.deal, (*turns, *(later if later[-1] else later[:-1])))


def _without_accusations(turns: Turns, but_the_wrong: bool) -> Turns:
    def is_kept(event: Event) -> bool:
        return not isinstance(event, Accusation) or (but_the_wrong and not event.correct)

    return tuple(tuple(filter(is_kept, turn)) for turn in turns)


def _one_a_question(events: Iterable[Event]) -> Turns:
    """An accusation goes with the question before it, or if there is none with the first."""
    turns: list[tuple[Event, ...]] = []
    for event in events:
        if not turns or (isinstance(event, Suggestion) and any(isinstance(told, Suggestion) for told in turns[-1])):
            turns.append(())
        turns[-1] += (event,)
    return tuple(turns)
