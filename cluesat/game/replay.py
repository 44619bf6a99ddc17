"""A recorded game, stepped through again: so a record that breaks a rule is found out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

from cluesat.errors import InputError, located
from cluesat.game.actions import ACCUSE, ASK, END, MOVE, SHOW, Action
from cluesat.game.history import History, Walk
from cluesat.game.state import State
from cluesat.model.events import Accusation, Event, Suggestion
from cluesat.model.play import PASSAGE, ROLL, STAY


class _RecordedDice(NamedTuple):
    walks: tuple[Walk, ...]

    def roll(self, turn: int) -> tuple[int, ...]:
        return self.walks[turn - 1].dice


def replayed(record: History) -> State:
    """The state at the end of a whole game."""
    first = record.walks[0].player if record.walks else record.table.players[0]
    state = State(replace(record, turns=(), walks=()), _RecordedDice(record.walks), first)
    for number, (events, walk) in enumerate(zip_longest(record.turns, record.walks), 1):
        with located(f"turn {number}"):
            for action in _actions(events, walk):
                state.apply(action)
    if state.history != record:
        raise InputError("the record's turns are not those of a whole game on its deal")
    return state


def _actions(events: tuple[Event, ...], walk: Walk | None) -> Iterator[Action]:
    if walk and walk.dice:
        yield Action(ROLL)
    if walk and walk.end != walk.start:
        yield Action(MOVE, to=walk.end) if walk.dice else Action(PASSAGE)
    for event in events:
        if isinstance(event, Suggestion):
            if walk and walk.stayed:
                yield Action(STAY)
            yield Action(ASK, event.trio)
            yield from (Action(SHOW, card=answer.card) for answer in event.answers if answer.shows)
        elif isinstance(event, Accusation):
            yield Action(ACCUSE, event.trio)
            return
    yield Action(END)
