"""The one place where events get their meaning. Every rule, solver and counter reads these facts."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from cluesat.deduction.layout import Layout
from cluesat.model.deck import Deck
from cluesat.model.events import Accusation, Event, Has, Lacks, Leaves, OneOf, Reveals, Suggestion
from cluesat.model.game import Game
from cluesat.model.play import players_gone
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
    shows: tuple[int, ...] = ()
    """Sets of cells, each over all the players who could have shown a card, of which at least one is held."""
    leaves: int = 0
    """The column of a player who answers no more."""
    excused: int = 0
    """The cells from which an unnamed player could also have shown, if nobody had left before this event."""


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


def event_facts(event: Event, number: int, layout: Layout, gone: Collection[str] = ()) -> Facts:
    """Lower one event to facts. The players in `gone` had left or revealed their hands before it."""
    if isinstance(event, Suggestion):
        return _answer_facts(event, number, layout, gone)
    match event:
        case Accusation():
            cells = layout.table.deck.mask(event.caught) << layout.envelope_shift
            if event.correct:
                return Facts(number, holds=cells)
            return Facts(number, wrong=cells if event.trio else 0)
        case Has(place, card):
            return Facts(number, holds=layout.at(place, [card]))
        case Lacks(place, card):
            return Facts(number, lacks=layout.at(place, [card]))
        case OneOf(place, some):
            return Facts(number, clues=(layout.at(place, some),))
        case Reveals(player, hand):
            return _whole_hand(player, hand, number, layout)._replace(leaves=layout.columns[player])
        case Leaves(player):
            return Facts(number, leaves=layout.columns[player])


def showable_cards(event: Suggestion, deck: Deck) -> tuple[str, ...]:
    """List the cards that an unseen show may have been: those that were caught, and all of any other category."""
    missed = (cards for named, cards in zip(event.cards, deck.categories, strict=True) if named is None)
    return sum(missed, event.caught)


def _answer_facts(event: Suggestion, number: int, layout: Layout, gone: Collection[str]) -> Facts:
    rows = layout.rows
    suspect, weapon, room = event.cards
    if suspect and weapon and room:
        caught = showable = rows[suspect] | rows[weapon] | rows[room]
    else:
        deck = layout.table.deck
        caught = deck.mask(event.caught) * layout.spread
        showable = deck.mask(showable_cards(event, deck)) * layout.spread
    holds = lacks = 0
    clues: tuple[int, ...] = ()
    for answer in event.answers:
        if answer.player is None:
            named = Facts(number, holds, lacks, clues)
            if answer.card is None:
                showers, excused = _unnamed_showers(event, showable, layout, gone)
                return named._replace(shows=(showers,), excused=excused)
            showers, excused = _unnamed_showers(event, rows[answer.card], layout, gone)
            return named._replace(lacks=lacks | (rows[answer.card] ^ showers), excused=excused & ~lacks)
        hand = layout.columns[answer.player]
        if not answer.shows:
            lacks |= hand & caught
        elif answer.card is None:
            clues += (hand & showable,)
        else:
            holds |= hand & rows[answer.card]
    return Facts(number, holds, lacks, clues)


def _unnamed_showers(event: Suggestion, rows: int, layout: Layout, gone: Collection[str]) -> tuple[int, int]:
    """Return the cells in these rows of the players with no part in the event: those still there, and those gone."""
    answered = {answer.player for answer in event.answers}
    silent = [player for player in layout.table.after(event.by) if player not in answered]
    present = sum(layout.columns[player] for player in silent if player not in gone)
    absent = sum(layout.columns[player] for player in silent if player in gone)
    return rows & present, rows & absent


def askers_facts(event: Suggestion, onlookers: Facts, layout: Layout) -> Facts:
    """Return what the asker learns, given what the onlookers do. Every shower is named, and the asker saw each card."""
    holds = 0
    for answer in event.answers:
        if answer.player and answer.card:
            holds |= layout.columns[answer.player] & layout.rows[answer.card]
    return Facts(onlookers.event, holds, onlookers.lacks)


def facts_from(first: int, game: Game, layout: Layout) -> Iterator[Facts]:
    """Yield the facts of each event from the number `first` on."""
    gone = set(players_gone(game.events[: first - 1]))
    for number, event in enumerate(game.events[first - 1 :], first):
        facts = event_facts(event, number, layout, gone)
        if facts.leaves:
            gone.add(layout.place_name(facts.leaves))
        yield facts


def game_facts(game: Game, layout: Layout) -> list[Facts]:
    """The facts of the set-up and of each event, so that an index is an event's number."""
    return [set_up_facts(game, layout), *facts_from(1, game, layout)]


def taken_alone(some: Iterable[Facts]) -> Iterator[Facts]:
    """Yield the facts of some of a game's events, as if there had been no others.

    A player whose departure is not among them could then have been an unnamed shower.
    """
    left = 0
    for facts in some:
        left |= facts.leaves
        back = facts.excused and facts.excused & ~left
        if not back:
            yield facts
        elif facts.shows:
            yield facts._replace(shows=(facts.shows[0] | back,))
        else:
            yield facts._replace(lacks=facts.lacks & ~back)


def position_facts(layout: Layout, yes: int, no: int, needs: Sequence[int]) -> Facts:
    """Turn the marks and the needs of a view back into facts."""
    clues = tuple(need for need in needs if layout.in_one_column(need))
    shows = tuple(need for need in needs if not layout.in_one_column(need))
    return Facts(0, yes, no, clues, shows=shows)
