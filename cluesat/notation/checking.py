"""The checks that every set-up and event passes, whether it came from text, JSON or a program."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeGuard, TypeVar

from cluesat.errors import InputError
from cluesat.model.deck import CATEGORIES, Deck, Trio
from cluesat.model.events import Accusation, Answer, Event, Has, Lacks, OneOf, Suggestion
from cluesat.model.game import Game
from cluesat.model.limits import MAX_PLAYERS, MIN_PLAYERS
from cluesat.model.table import Pile, Table, deal_clockwise
from cluesat.model.words import counted, listed, quoted, visible
from cluesat.notation.editions import Edition, find_edition
from cluesat.notation.names import Names, names_of

T = TypeVar("T")


def new_table(
    players: Sequence[str],
    edition: str | Deck = "classic",
    hands: Sequence[int | None] | None = None,
    piles: Mapping[str, int] | Iterable[tuple[str, int]] = (),
    answering: str | None = None,
) -> Table:
    """A table, with the hands dealt clockwise and the edition's way of answering unless they are given."""
    if isinstance(players, str):
        raise InputError("give the players as a list of names", "players")
    deck, usual = Edition(edition, "first") if isinstance(edition, Deck) else find_edition(edition)
    stacks = tuple(Pile(*pile) for pile in (piles.items() if isinstance(piles, Mapping) else piles))
    sizes = deal_clockwise(deck, len(players), stacks) if hands is None else tuple(hands)
    return Table(deck, tuple(players), sizes, stacks, usual if answering is None else answering)


def numbered_table(players: int, edition: str | Deck = "classic") -> Table:
    """A table of players called P1, P2 and so on."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(f"a table has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
    return new_table([f"P{seat}" for seat in range(1, players + 1)], edition)


def seated_at(table: Table, seat: object) -> str:
    """The player in a seat, counted from 1."""
    if type(seat) is not int or not 1 <= seat <= len(table.players):
        raise InputError(f"the seat must be from 1 to {len(table.players)}, not {quoted(seat)}")
    return table.players[seat - 1]


def new_game(table: Table, me: str | None, hand: Iterable[str], title: str = "", starts: bool = True) -> Game:
    """A game before its first event."""
    names, field = names_of(table), "me"
    try:
        me = None if me is None else names.players.find(me, starts)
        field = "hand"
        cards = _distinct([names.cards.find(card, starts) for card in _many(hand)])
    except InputError as error:
        raise InputError(str(error), field) from None
    return Game(table, me, cards, title=title)


def check_trio(cards: Iterable[str], names: Names) -> Trio:
    """One card of each category, in their order."""
    deck = names.table.deck
    if type(cards) in (tuple, list) and _is_trio(trio := tuple(cards), deck):
        return trio
    return in_order([names.cards.find(card, False) for card in _many(cards)], deck)


def _is_trio(cards: tuple[object, ...], deck: Deck) -> TypeGuard[Trio]:
    return len(cards) == 3 and cards[0] in deck.suspects and cards[1] in deck.weapons and cards[2] in deck.rooms


def in_order(found: list[str], deck: Deck) -> Trio:
    """The same, for cards already in the deck's own spelling."""
    category = deck.category
    if len(found) != 3 or (category[found[0]], category[found[1]], category[found[2]]) != (0, 1, 2):
        wanted = "name one suspect, one weapon and one room"
        if len(_distinct(found)) != 3:
            raise InputError(f"{counted(len(found), 'card')} where three are needed: {wanted}")
        for number, kind in enumerate(CATEGORIES):
            if len(same := [card for card in found if category[card] == number]) > 1:
                raise InputError(visible(f"{listed(same)} are {kind}s: {wanted}"))
        found.sort(key=category.__getitem__)
    return found[0], found[1], found[2]


def check_event(event: object, names: Names) -> Event:
    """The event in the table's own spelling and order, if it could happen at that table."""
    if type(event) is Suggestion and _is_flawless(event, names.table):
        return event
    field = "cards"
    try:
        if isinstance(event, Suggestion | Accusation):
            cards = check_trio(event.cards, names)
            field = "by"
            by = names.players.find(event.by, False)
            if isinstance(event, Accusation):
                return Accusation(by, cards, _flag(event.correct, "correct"))
            field = "answers"
            return check_answers(by, cards, [_answer(answer, names) for answer in _many(event.answers)], names.table)
        if isinstance(event, Has | Lacks | OneOf):
            field = "place"
            place = names.places.find(event.place, False)
            if not isinstance(event, OneOf):
                field = "card"
                return type(event)(place, names.cards.find(event.card, False))
            field = "cards"
            if not event.cards:
                raise InputError('"one of" needs at least one card')
            return OneOf(place, _distinct([names.cards.find(card, False) for card in _many(event.cards)]))
    except InputError as error:
        raise InputError(str(error), field) from None
    raise InputError(f"{quoted(event)} is not an event or a line of text")


def _is_flawless(event: Suggestion, table: Table) -> bool:
    """Whether a suggestion needs no mending, as one from a program seldom does. It is quicker to tell than to mend."""
    cards, answers = event.cards, event.answers
    if type(cards) is not tuple or type(answers) is not tuple:
        return False
    if event.by not in table.players or not _is_trio(cards, table.deck):
        return False
    order = table.after(event.by)
    if len(answers) > len(order):
        return False
    for place, answer in enumerate(answers):
        if type(answer) is not Answer or answer.player != order[place]:
            return False
        if answer.shows is True and (answer.card is None or answer.card in cards):
            if table.answering == "first":
                return place == len(answers) - 1
        elif answer.shows is not False or answer.card is not None:
            return False
    return True


def _answer(answer: object, names: Names) -> Answer:
    if not isinstance(answer, Answer):
        raise InputError(f"{quoted(answer)} is not an Answer")
    player, shows = names.players.find(answer.player, False), _flag(answer.shows, "shows")
    card = None if answer.card is None else names.cards.find(answer.card, False)
    return answer if player == answer.player and card == answer.card else Answer(player, shows, card)


def check_answers(by: str, cards: Trio, answers: Iterable[Answer], table: Table) -> Suggestion:
    """The suggestion with its answers clockwise from the asker. Every name is already the table's own."""
    given: dict[str, Answer] = {}
    showing = []
    for answer in answers:
        player, card = answer.player, answer.card
        if player == by:
            raise InputError(f"{visible(by)} asked, and so cannot answer")
        if player in given:
            raise InputError(f"{visible(player)} answers twice")
        if answer.shows:
            showing.append(player)
        elif card:
            raise InputError(visible(f"{player} passes, and so cannot show {card}"))
        if card and card not in cards:
            raise InputError(visible(f"{player} shows {card}, but the suggestion was {listed(cards)}"))
        given[player] = answer
    if len(showing) > 1 and table.answering == "first":
        raise InputError(visible(f'{listed(showing)} show cards, but only one may unless answering is "everyone"'))
    return Suggestion(by, cards, tuple([given[player] for player in table.after(by) if player in given]))


def _flag(value: object, name: str) -> bool:
    if not isinstance(value, bool):
        raise InputError(f'"{name}" is true or false, not {quoted(value)}')
    return value


def _many(items: Iterable[T]) -> Iterable[T]:
    if isinstance(items, str) or not hasattr(items, "__iter__"):
        raise InputError(f"{quoted(items)} is not a list")
    return items


def _distinct(cards: list[str]) -> tuple[str, ...]:
    seen = set()
    for card in cards:
        if card in seen:
            raise InputError(f"{visible(card)} is named twice")
        seen.add(card)
    return tuple(cards)
