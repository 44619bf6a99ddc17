"""The one place where events get their meaning. Every rule, solver and counter reads these facts."""

from collections.abc import Iterable
from typing import NamedTuple

from cluesat.deduction.layout import Layout
from cluesat.model.events import Accusation, Event, Has, Lacks, Leaves, OneOf, Reveals, Suggestion
from cluesat.model.game import Game
from cluesat.model.table import FACE_UP


class Facts(NamedTuple):
    """What one event says about the cells."""

    event: int
    """Its number. The set-up is 0."""
    holds: int = 0
    lacks: int = 0
    clues: tuple[int, ...] = ()
    """Sets of cells, each within one column, of which at least one is held."""
    wrong: int = 0
    """Three cells of the envelope that are not all held."""


def _whole_hand(place: str, cards: Iterable[str], number: int, layout: Layout) -> Facts:
    held = layout.at(place, cards)
    return Facts(number, held, layout.columns[place] & ~held)


def face_up_facts(layout: Layout) -> Facts:
    """What everyone sees before the first event."""
    face_up = layout.table.face_up
    return _whole_hand(FACE_UP, face_up, 0, layout) if face_up else Facts(0)


def own_hand_facts(game: Game, layout: Layout) -> Facts:
    return Facts(0) if game.me is None else _whole_hand(game.me, game.hand, 0, layout)


def set_up_facts(game: Game, layout: Layout) -> Facts:
    own = own_hand_facts(game, layout)
    if not layout.table.face_up:
        return own
    public = face_up_facts(layout)
    return Facts(0, own.holds | public.holds, own.lacks | public.lacks)


def event_facts(event: Event, number: int, layout: Layout) -> Facts:
    if isinstance(event, Suggestion):
        return _answer_facts(event, number, layout)
    match event:
        case Accusation(_, named, correct):
            cells = layout.table.deck.mask(named) << layout.envelope_shift
            return Facts(number, holds=cells) if correct else Facts(number, wrong=cells)
        case Has(place, card):
            return Facts(number, holds=layout.at(place, [card]))
        case Lacks(place, card):
            return Facts(number, lacks=layout.at(place, [card]))
        case OneOf(place, some):
            return Facts(number, clues=(layout.at(place, some),))
        case Reveals(player, hand):
            return _whole_hand(player, hand, number, layout)
        case Leaves():
            return Facts(number)


def _answer_facts(event: Suggestion, number: int, layout: Layout) -> Facts:
    rows = layout.rows
    suspect, weapon, room = event.cards
    asked = rows[suspect] | rows[weapon] | rows[room]
    holds = lacks = 0
    clues: tuple[int, ...] = ()
    for answer in event.answers:
        hand = layout.columns[answer.player]
        if not answer.shows:
            lacks |= hand & asked
        elif answer.card is None:
            clues += (hand & asked,)
        else:
            holds |= hand & rows[answer.card]
    return Facts(number, holds, lacks, clues)


def askers_facts(event: Suggestion, onlookers: Facts, layout: Layout) -> Facts:
    """From those of the same suggestion with no card seen. The asker saw each."""
    holds = 0
    for answer in event.answers:
        if answer.card:
            holds |= layout.columns[answer.player] & layout.rows[answer.card]
    return Facts(onlookers.event, holds, onlookers.lacks)


def game_facts(game: Game, layout: Layout) -> list[Facts]:
    """The facts of the set-up and of each event, so that an index is an event's number."""
    events = [event_facts(event, number, layout) for number, event in enumerate(game.events, 1)]
    return [set_up_facts(game, layout), *events]
