"""The small mistakes that people make at a table, each with the record as it would be without it."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from cluesat.model.deck import Deck
from cluesat.model.events import Accusation, Answer, Event, Has, Lacks, OneOf, Reveals, Suggestion
from cluesat.model.game import Game
from cluesat.model.play import answering_order
from cluesat.model.table import Table
from cluesat.notation.checks import scene_of

# How often each kind is made, beside the others. These are judged, and not measured on people. Where a kind can go
# several ways, they share it.
OVERLOOKED_CARD = 1.0
MISHEARD_CARD = 0.3
WRONG_SHOWER = 0.5
WRONG_CARD_SHOWN = 0.2
WRONG_PLACE = 0.3
OPPOSITE_MEANT = 0.1
SWAPPED_SIZES = 1.0


class Slip(NamedTuple):
    text: str
    commonness: float
    meant: Event


def slips_in(game: Game, number: int) -> Iterator[Slip]:
    event = game.events[number - 1]
    where = f"In event {number}"
    table = game.table
    yield from _misheard(event, table.deck, where)
    match event:
        case Suggestion():
            order = answering_order(table, event.by, scene_of(game, before=number).gone)
            yield from _false_passes(event, where)
            yield from _wrong_cards_shown(event, where)
            yield from _wrong_showers(event, order, table.answering == "first", where)
            if event.unnamed_show:
                meant = replace(event, answers=event.answers[:-1])
                yield Slip(f"{where}, no unnamed player showed a card after all", OPPOSITE_MEANT, meant)
        case Accusation(by, _, correct):
            verdict = "wrong" if correct else "right"
            yield Slip(f"{where}, {by}'s accusation was {verdict}", OPPOSITE_MEANT, replace(event, correct=not correct))
        case Has() | Lacks() | OneOf():
            yield from _wrong_facts(event, table, where)


def _false_passes(event: Suggestion, where: str) -> Iterator[Slip]:
    for answer in event.answers:
        if not answer.shows:
            cards = ", ".join(card or "?" for card in event.cards)
            text = f'{where}, {answer.player} passed by mistake on {cards}: note "{answer.player} skips"'
            others = [other for other in event.answers if other is not answer]
            yield Slip(text, OVERLOOKED_CARD, Suggestion(event.by, event.cards, tuple(others)))


def _misheard(event: Event, deck: Deck, where: str) -> Iterator[Slip]:
    if isinstance(event, Has | Lacks):
        named: tuple[str, ...] = (event.card,)
    elif isinstance(event, Suggestion | Accusation):
        named = event.caught
    else:
        named = event.cards if isinstance(event, OneOf | Reveals) else ()
    for card in named:
        others = [other for other in deck.categories[deck.category[card]] if other not in named]
        for other in others:
            text = f"{where}, {card} was misheard: it was {other}"
            yield Slip(text, MISHEARD_CARD / len(others), _with_card(event, card, other))


def _with_card(event: Event, card: str, other: str) -> Event:
    if isinstance(event, Has | Lacks):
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
                yield Slip(text, WRONG_CARD_SHOWN / 2, replace(event, answers=tuple(answers)))


def _wrong_showers(event: Suggestion, order: tuple[str, ...], one_shows: bool, where: str) -> Iterator[Slip]:
    """Another player showed the card, or one did where the record has nobody."""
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
            asked = order[: order.index(player) + 1] if one_shows else order
            meant = replace(event, answers=(*(answers[other] for other in asked if other in answers), *unnamed))
            instead = f", not {show.player}" if shows else " after all"
            yield Slip(f"{where}, {player} showed a card{instead}", WRONG_SHOWER / len(order), meant)


def _wrong_facts(event: Has | Lacks | OneOf, table: Table, where: str) -> Iterator[Slip]:
    others = [player for player in table.players if player != event.place]
    for player in others:
        text = f"{where}, {player} was meant, not {event.place}"
        yield Slip(text, WRONG_PLACE / len(others), replace(event, place=player))
    if isinstance(event, Has):
        yield Slip(f"{where}, {event.place} lacks {event.card}", OPPOSITE_MEANT, Lacks(event.place, event.card))
    elif isinstance(event, Lacks):
        yield Slip(f"{where}, {event.place} has {event.card} after all", OVERLOOKED_CARD, Has(event.place, event.card))


def swapped_sizes(game: Game) -> Iterator[tuple[str, Game]]:
    """The owner can count their own hand, so theirs stays."""
    table = game.table
    seats = [seat for seat, player in enumerate(table.players) if player != game.me and table.sizes[seat] is not None]
    for one, other in combinations(seats, 2):
        sizes = list(table.sizes)
        if sizes[one] != sizes[other]:
            sizes[one], sizes[other] = sizes[other], sizes[one]
            held = f"{table.players[one]} holds {sizes[one]} and {table.players[other]} holds {sizes[other]}"
            text = f"The hand sizes are the other way round: {held}"
            yield text, replace(game, table=replace(table, sizes=tuple(sizes)))
