"""List the slips that people make when they keep notes at a table, and how common each is.

A `Slip` is in one event, such as a card that was misheard. A `SetUpSlip` is in the hand, the seating or the hand sizes.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise, permutations, product
from typing import NamedTuple

from cluesat.deduction.facts import event_facts
from cluesat.deduction.layout import layout_of
from cluesat.errors import InputError
from cluesat.model.cards import YES_OR_NO, Deck, Table
from cluesat.model.events import (
    Accusation,
    Answer,
    Event,
    Game,
    Has,
    Known,
    Lacks,
    Leaves,
    OneOf,
    Reveals,
    Shown,
    Suggestion,
    events_in,
    with_each_event,
)
from cluesat.model.play import answering_order
from cluesat.model.words import listed
from cluesat.notation.checks import check_event, scene_of
from cluesat.notation.lines import write_query
from cluesat.notation.names import names_of
from cluesat.notation.reseating import carried_over

# How often each kind is made, beside the others. These are judged, and not measured on people. Where a kind can go
# several ways, they share it.
OVERLOOKED_CARD = 1.0
MISHEARD_CARD = 0.3
WRONG_SHOWER = 0.5
WRONG_CARD_SHOWN = 0.2
WRONG_PLACE = 0.3
OPPOSITE_MEANT = 0.1
SWAPPED_SIZES = 1.0
WRONG_CARD_HELD = 0.1
WRONG_SEATING = 0.3

# These multiply a slip's commonness.
LIKE_CARD = 5
"""A card of the hand is most often mistaken for another of its category."""
IN_HAND = 1000
"""An owner who notes that they showed a card had it in their hand as they did so."""
TURN_IN_ORDER = 10
"""This is for each further turn that a seating puts in order."""
MOST_TURNS_WEIGHED = 6

MOST_STATEMENTS_DOUBTED = 12


class Slip(NamedTuple):
    """A possible mistake in one event, and the event as it would be without it."""

    text: str
    commonness: float
    meant: Event


def slips_in(game: Game, number: int) -> Iterator[Slip]:
    """Yield the slips that one event could have, each with its cards in the order of the deck."""
    gone = scene_of(game, before=number).gone
    for slip in _slips_of(game.events[number - 1], game.table, gone, f"In event {number}"):
        yield slip._replace(meant=check_event(slip.meant, names_of(game.table)))


def _slips_of(event: Event, table: Table, gone: Collection[str], where: str) -> Iterator[Slip]:
    yield from _misheard(event, table.deck, where)
    match event:
        case Suggestion():
            order = answering_order(table, event.by, gone)
            yield from (_wrong_replies if table.answering == YES_OR_NO else _false_passes)(event, where)
            yield from _wrong_cards_shown(event, where)
            yield from _wrong_showers(event, order, table.answering, where)
            if event.unnamed_show:
                meant = replace(event, answers=event.answers[:-1])
                yield Slip(f"{where}, no unnamed player showed a card after all", OPPOSITE_MEANT, meant)
        case Accusation(by, _, correct):
            verdict = "wrong" if correct else "right"
            yield Slip(f"{where}, {by}'s accusation was {verdict}", OPPOSITE_MEANT, replace(event, correct=not correct))
        case Has() | Lacks() | OneOf():
            yield from _wrong_facts(event, table, where)
        case Shown(by, _, to):
            others = [player for player in table.after(by) if player != to]
            for player in others:
                yield Slip(
                    f"{where}, {player} showed it, not {by}", WRONG_SHOWER / len(others), replace(event, by=player)
                )
        case Known():
            yield from _wrong_claims(event, table, where)


def _wrong_claims(fact: Known, table: Table, where: str) -> Iterator[Slip]:
    """Yield the claim with a slip in one of its first few statements."""
    statements = list(dict.fromkeys(event for event, _ in events_in(fact.claim) if not isinstance(event, Suggestion)))
    for statement in statements[:MOST_STATEMENTS_DOUBTED]:
        for _, commonness, meant in _slips_of(statement, table, (), where):
            claim = with_each_event(fact.claim, partial(_swapped, statement, meant))
            with suppress(InputError):  # The change may take it past the limit of clauses.
                event_facts(Known(claim), 0, layout_of(table))
                yield Slip(f'{where}, the fact was "{write_query(claim, table)}"', commonness, Known(claim))


def _swapped(old: Event, new: Event, event: Event) -> Event:
    return new if event == old else event


def _wrong_replies(event: Suggestion, where: str) -> Iterator[Slip]:
    """Yield the slips in which one player's yes was a no, or the other way round."""
    for answer in event.answers:
        if answer.player:
            answers = [replace(one, shows=not one.shows) if one is answer else one for one in event.answers]
            text = f"{where}, {answer.player} should have said {'no' if answer.shows else 'yes'}"
            yield Slip(
                text, OPPOSITE_MEANT if answer.shows else OVERLOOKED_CARD, replace(event, answers=tuple(answers))
            )


def _false_passes(event: Suggestion, where: str) -> Iterator[Slip]:
    for answer in event.answers:
        if not answer.shows:
            cards = listed(card or "?" for card in event.cards)
            text = f"{where}, {answer.player} passed by mistake when {event.by} asked about {cards}"
            others = [other for other in event.answers if other is not answer]
            yield Slip(text, OVERLOOKED_CARD, Suggestion(event.by, event.cards, tuple(others)))


def _cards_named(event: Event) -> tuple[str, ...]:
    if isinstance(event, Has | Lacks | Shown):
        return (event.card,) if event.card else ()
    if isinstance(event, Suggestion | Accusation):
        return event.caught
    return event.cards if isinstance(event, OneOf | Reveals) else ()


def _misheard(event: Event, deck: Deck, where: str) -> Iterator[Slip]:
    named = _cards_named(event)
    for card in named:
        others = [other for other in deck.categories[deck.category[card]] if other not in named]
        for other in others:
            text = f"{where}, {card} was misheard: it was {other}"
            yield Slip(text, MISHEARD_CARD / len(others), _with_card(event, card, other))


def _with_card(event: Event, card: str, other: str) -> Event:
    if isinstance(event, Has | Lacks | Shown):
        return replace(event, card=other)
    assert isinstance(event, Suggestion | Accusation | OneOf | Reveals)
    cards = tuple(other if named == card else named for named in event.cards)
    if not isinstance(event, Suggestion):
        return replace(event, cards=cards)  # type: ignore[arg-type]
    answers = (replace(answer, card=other) if answer.card == card else answer for answer in event.answers)
    return Suggestion(event.by, cards, tuple(answers))


def _wrong_cards_shown(event: Suggestion, where: str) -> Iterator[Slip]:
    for answer in event.answers:
        for card in event.caught if answer.card else ():
            if card != answer.card:
                answers = (replace(answer, card=card) if one is answer else one for one in event.answers)
                text = f"{where}, {answer.player or 'someone'} showed {card}, not {answer.card}"
                yield Slip(text, WRONG_CARD_SHOWN / (len(event.cards) - 1), replace(event, answers=tuple(answers)))


def _wrong_showers(event: Suggestion, order: tuple[str, ...], answering: str, where: str) -> Iterator[Slip]:
    """Yield the slips in which another player showed the card, or one did where the record has nobody."""
    shows = [answer for answer in event.answers if answer.shows and answer.player]
    unnamed = [event.unnamed_show] if event.unnamed_show else []
    passers = {answer.player for answer in event.answers if not answer.shows}
    others = [player for player in order if all(player != show.player for show in shows)]
    all_passed = passers == set(order) and not unnamed
    for show in [Answer(None, True)] if all_passed else shows:
        for player in others:
            # The players who gave no answer must stay so, if one of them is to have been the unnamed shower.
            passing = [other for other in order if not unnamed or other in (*passers, show.player)]
            answers: dict[str | None, Answer] = {other: Answer(other, False) for other in passing}
            answers |= {other.player: other for other in shows if other is not show}
            answers[player] = replace(show, player=player)
            asked = order[: order.index(player) + 1] if answering == "first" else order
            meant = replace(event, answers=(*(answers[other] for other in asked if other in answers), *unnamed))
            instead = f", not {show.player}" if shows else " after all"
            act = "said yes" if answering == YES_OR_NO else "showed a card"
            if shows or answering != YES_OR_NO:  # A yes that was missed is a wrong reply.
                yield Slip(f"{where}, {player} {act}{instead}", WRONG_SHOWER / len(order), meant)


def _wrong_facts(event: Has | Lacks | OneOf, table: Table, where: str) -> Iterator[Slip]:
    others = [player for player in table.players if player != event.place]
    for player in others:
        text = f"{where}, {player} was meant, not {event.place}"
        yield Slip(text, WRONG_PLACE / len(others), replace(event, place=player))
    if isinstance(event, Has):
        yield Slip(f"{where}, {event.place} lacks {event.card}", OPPOSITE_MEANT, Lacks(event.place, event.card))
    elif isinstance(event, Lacks):
        yield Slip(f"{where}, {event.place} has {event.card} after all", OVERLOOKED_CARD, Has(event.place, event.card))


# Slips in the set-up


class SetUpSlip(NamedTuple):
    """A possible mistake in the set-up, and the game as it would be without it."""

    text: str
    commonness: float
    meant: Game


def swapped_sizes(game: Game) -> Iterator[SetUpSlip]:
    """Yield the game with each pair of hand sizes swapped. The owner can count their own hand, so theirs stays."""
    table = game.table
    seats = [seat for seat, player in enumerate(table.players) if player != game.me and table.sizes[seat] is not None]
    for one, other in combinations(seats, 2):
        sizes = list(table.sizes)
        if sizes[one] != sizes[other]:
            sizes[one], sizes[other] = sizes[other], sizes[one]
            held = f"{table.players[one]} holds {sizes[one]} and {table.players[other]} holds {sizes[other]}"
            text = f"The hand sizes are the other way round: {held}"
            yield SetUpSlip(text, SWAPPED_SIZES, replace(game, table=replace(table, sizes=tuple(sizes))))


def wrong_hands(game: Game, at_odds: Sequence[Event]) -> Iterator[SetUpSlip]:
    """Yield the game with one card of the owner's hand swapped, added or dropped.

    Only a change to a card that the events `at_odds` name is tried.
    """
    deck, hand = game.table.deck, game.hand
    named = {card for event in at_odds for card in _cards_named(event)}
    shown = {card for event in at_odds for card in _cards_maybe_shown(event, game.me)} - set(hand)
    others = [card for card in deck.cards if card not in (*hand, *game.table.face_up)]
    for noted, held in product((*hand, None), (*others, None)) if game.me else ():
        if not {noted, held} & named:
            continue
        is_alike = bool(noted and held and deck.category[noted] == deck.category[held])
        commonness = WRONG_CARD_HELD * (LIKE_CARD if is_alike else 1) / (len(hand) + 1) / (len(others) + 1)
        holds = f"holds {held}, not {noted}" if noted and held else f"also holds {held}" if held else f"lacks {noted}"
        with suppress(InputError):  # The hand's size may be known.
            meant = replace(game, hand=tuple(filter(None, (held if card == noted else card for card in (*hand, None)))))
            yield SetUpSlip(f"In the set-up, {game.me} {holds}", commonness * (IN_HAND if held in shown else 1), meant)


def _cards_maybe_shown(event: Event, player: str | None) -> tuple[str, ...]:
    if isinstance(event, Suggestion):
        shows = [answer.card for answer in event.answers if answer.shows and answer.player == player]
        return event.caught if None in shows else tuple(filter(None, shows))
    return (event.card,) if isinstance(event, Shown) and event.by == player and event.card else ()


def wrong_seatings(game: Game) -> Iterator[SetUpSlip]:
    """Yield the game with a player moved, two swapped, or the order reversed.

    Players ask in the order in which they sit. So a seating is the likelier, the more turns follow its order.
    """
    table = game.table
    askers = [event.by for event in game.events if isinstance(event, Suggestion)]

    def turns_in_order(players: Sequence[str]) -> int:
        active = [player for player in players if player in table.active]
        neighbours = set(pairwise([*active, active[0]]))
        return sum(pair in neighbours for pair in pairwise(askers))

    seatings = _seatings_like(table.players) if table.answering == "first" else []
    for players in seatings:
        gain = turns_in_order(players) - turns_in_order(table.players)
        if gain >= 0:
            sizes = tuple(table.sizes[table.index[player]] for player in players)
            dummies = tuple(player for player in players if player in table.dummies)
            reseated = replace(table, players=players, sizes=sizes, dummies=dummies)
            commonness = WRONG_SEATING / len(seatings) * TURN_IN_ORDER ** min(gain, MOST_TURNS_WEIGHED)
            with suppress(InputError):
                meant = carried_over(game, replace(game, table=reseated, events=()))
                yield SetUpSlip(f"The seating is wrong: clockwise it is {listed(players)}", commonness, meant)


def _seatings_like(players: tuple[str, ...]) -> list[tuple[str, ...]]:
    """List the other orders that one slip would give. Each starts with the same player."""
    orders = [list(reversed(players))]
    for one, other in permutations(range(len(players)), 2):
        moved, swapped = list(players), list(players)
        moved.insert(other, moved.pop(one))
        swapped[one], swapped[other] = swapped[other], swapped[one]
        orders += [moved, swapped]
    turned = (tuple(order[order.index(players[0]) :] + order[: order.index(players[0])]) for order in orders)
    return [order for order in dict.fromkeys(turned) if order != players]


# Changing an event


def with_event(game: Game, number: int, *events: Event) -> Game:
    """Return the game with these events in place of the event of that number."""
    return replace(game, events=(*game.events[: number - 1], *events, *game.events[number:]), origins=())


def set_aside(event: Event) -> tuple[Event, ...]:
    """Return what is left of an event without all that it says about the cards."""
    if isinstance(event, Suggestion):
        return (Suggestion(event.by, event.cards),)
    return (Leaves(event.player),) if isinstance(event, Reveals) else ()
