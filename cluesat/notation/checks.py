"""The checks that every event passes, whether it came from text, JSON or a program.

They put its names in the table's own spelling and its answers in clockwise order, and refuse what the rules of the
game forbid. Whether some deal fits it is for `deduction` to say.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeGuard

from cluesat.errors import InputError, located
from cluesat.model.arguments import any_order, truth
from cluesat.model.cards import CATEGORIES, Deck, Table, Trio
from cluesat.model.events import (
    Accusation,
    Answer,
    Departure,
    Event,
    Game,
    Has,
    Lacks,
    Leaves,
    Named,
    OneOf,
    Reveals,
    Suggestion,
    shared_answer,
)
from cluesat.model.play import players_gone
from cluesat.model.words import counted, listed, quoted, visible
from cluesat.notation.names import Names, names_of

ONE_OF_EACH = "name one suspect, one weapon and one room"


class Scene(NamedTuple):
    """The context in which a line is read, such as the names at the table and the events so far."""

    names: Names
    me: str | None = None
    hand: tuple[str, ...] = ()
    gone: frozenset[str] = frozenset()
    """The players who answer no more."""
    events: tuple[Event, ...] = ()

    @property
    def table(self) -> Table:
        return self.names.table

    def after(self, events: tuple[Event, ...]) -> "Scene":
        names, me, hand, gone, earlier = self
        for event in events:
            if isinstance(event, Departure):
                gone |= {event.player}
        return Scene(names, me, hand, gone, earlier + events)

    def checked(self, given: object) -> Event:
        """Return the event in the table's own spelling, or raise InputError if it could not happen now."""
        event = check_event(given, self.names)
        if self.gone and isinstance(event, Suggestion):
            _check_none_has_gone(event.answers, self.gone)
        return event


def scene_of(game: Game, before: int | None = None) -> Scene:
    """Return the scene after the last event, or just before the event of some number."""
    events = game.events if before is None else game.events[: before - 1]
    return Scene(names_of(game.table), game.me, game.hand, players_gone(events), events)


def check_departures(game: Game) -> None:
    """Refuse a game in which somebody answers after they have gone."""
    gone: set[str] = set()
    for number, event in enumerate(game.events, 1):
        if isinstance(event, Departure):
            gone.add(event.player)
        elif gone and isinstance(event, Suggestion):
            with located(f"event {number}"):
                _check_none_has_gone(event.answers, gone)


def _check_none_has_gone(answers: Iterable[Answer], gone: frozenset[str] | set[str]) -> None:
    for answer in answers:
        if answer.player and answer.player in gone:
            player = visible(answer.player)
            raise InputError(f"{player} has left or revealed their hand, and so answers no more", "answers")


def check_event(event: object, names: Names) -> Event:
    """Return the event in the table's own spelling and order, or raise InputError if it breaks a rule of the game."""
    table = names.table
    if type(event) is Suggestion and _needs_no_change(event, table):
        return event
    field = "cards"
    try:
        if isinstance(event, Suggestion | Accusation):
            given = any_order(event.cards, "cards")
            cards = as_named([None if card is None else names.cards.find(card) for card in given], table.deck)
            field = "by"
            by = names.players.find(event.by)
            if isinstance(event, Accusation):
                return Accusation(by, cards, truth(event.correct, "correct"))
            field = "answers"
            answers = [_answer(answer, names) for answer in any_order(event.answers, "answers")]
            return answered(by, cards, _in_answering_order(by, answers, table), table.deck)
        if isinstance(event, Has | Lacks | OneOf):
            field = "place"
            place = names.places.find(event.place)
            if not isinstance(event, OneOf):
                field = "card"
                return type(event)(place, names.cards.find(event.card))
            field = "cards"
            some = distinct(map(names.cards.find, any_order(event.cards, "cards")))
            if not some:
                raise InputError('"one of" needs at least one card')
            return OneOf(place, some)
        if isinstance(event, Departure):
            field = "player"
            player = names.players.find(event.player)
            if isinstance(event, Leaves):
                return Leaves(player)
            field = "cards"
            hand = distinct(map(names.cards.find, any_order(event.cards, "cards")))
            _check_whole_hand(player, hand, table)
            return Reveals(player, hand)
    except InputError as error:
        raise InputError(str(error), field) from None
    raise InputError(f"{quoted(event)} is not an event, a line of text or an event's dict")


def _needs_no_change(event: Suggestion, table: Table) -> bool:
    """Tell whether a suggestion is already as `check_event` would return it. Most that programs make are."""
    cards, answers = event.cards, event.answers
    if type(cards) is not tuple or type(answers) is not tuple:
        return False
    if type(event.by) is not str or event.by not in table.players or not _is_trio(cards, table.deck):
        return False
    order = table.after(event.by)
    if len(answers) > len(order):
        return False
    for place, answer in enumerate(answers):
        if type(answer) is not Answer or type(answer.player) is not str or answer.player != order[place]:
            return False
        if answer.shows is True and (answer.card is None or (type(answer.card) is str and answer.card in cards)):
            if table.answering == "first":
                return place == len(answers) - 1
        elif answer.shows is not False or answer.card is not None:
            return False
    return True


def _check_whole_hand(player: str, hand: tuple[str, ...], table: Table) -> None:
    least, most = table.bounds[table.index[player]]
    if not least <= len(hand) <= most:
        size = counted(most, "card") if least == most else f"{least} or {most} cards"
        cure = 'Give the whole hand, or write "has" for a part of it'
        raise InputError(f"{visible(player)} holds {size}, but reveals {len(hand)}. {cure}")


# Cards


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    found: dict[str, None] = {}
    for name in names:
        if name in found:
            raise InputError(f"{visible(name)} is named twice")
        found[name] = None
    return tuple(found)


def check_trio(cards: Any, names: Names) -> Trio:
    """Return one card of each category, in the deck's spelling and order, from those that a program has given."""
    deck = names.table.deck
    if type(cards) in (tuple, list) and _is_trio(trio := tuple(cards), deck):
        return trio
    return as_trio([names.cards.find(card) for card in any_order(cards, "cards")], deck)


def _is_trio(cards: tuple[object, ...], deck: Deck) -> TypeGuard[Trio]:
    if len(cards) != 3:
        return False
    suspect, weapon, room = cards
    are_text = type(suspect) is type(weapon) is type(room) is str
    return are_text and suspect in deck.suspects and weapon in deck.weapons and room in deck.rooms


def as_trio(cards: Sequence[str], deck: Deck) -> Trio:
    """Sort three cards of the deck into a suspect, a weapon and a room, or raise InputError."""
    suspect, weapon, room = filter(None, as_named(cards, deck))
    return suspect, weapon, room


def as_named(cards: Sequence[str | None], deck: Deck) -> Named:
    """Sort the cards of a question by category, or raise InputError. A card that was not caught is None."""
    named: list[str | None] = [None, None, None]
    if len(cards) != 3:
        distinct(filter(None, cards))
        raise InputError(f"{counted(len(cards), 'card')} where three are needed: {ONE_OF_EACH}")
    for card in filter(None, cards):
        category = deck.category[card]
        if named[category]:
            alike = [other for other in distinct(filter(None, cards)) if deck.category[other] == category]
            raise InputError(visible(f"{listed(alike)} are {CATEGORIES[category]}s: {ONE_OF_EACH}"))
        named[category] = card
    return named[0], named[1], named[2]


# Answers


def _answer(answer: object, names: Names) -> Answer:
    if not isinstance(answer, Answer):
        raise InputError(f"{quoted(answer)} is not an Answer")
    player = None if answer.player is None else names.players.find(answer.player)
    card = None if answer.card is None else names.cards.find(answer.card)
    return Answer(player, truth(answer.shows, "shows"), card)


def _in_answering_order(by: str, answers: Iterable[Answer], table: Table) -> tuple[Answer, ...]:
    """Sort the answers clockwise from the asker. A show by a player who was not caught comes last."""
    given: dict[str | None, Answer] = {}
    for answer in answers:
        player = visible(answer.player or "someone")
        if answer.player == by:
            raise InputError(f"{player} asked, and so cannot answer")
        if answer.player in given:
            raise InputError(f"{player} answers twice")
        if not answer.shows and answer.card:
            raise InputError(f"{player} passes, and so cannot show {visible(answer.card)}")
        if not answer.shows and answer.player is None:
            raise InputError("a pass needs its player's name. Leave out a pass whose player was not caught")
        given[answer.player] = answer
    showers = [answer.player or "someone" for answer in given.values() if answer.shows]
    if len(showers) > 1 and table.answering == "first":
        raise InputError(visible(f'{listed(showers)} show cards, but only one may unless answering is "everyone"'))
    return tuple([given[player] for player in (*table.after(by), None) if player in given])


def answered(by: str, cards: Named, answers: tuple[Answer, ...], deck: Deck) -> Suggestion:
    """Put a suggestion together. A card that was shown is one of its three, even if it was not caught when asked."""
    for answer in answers:
        if answer.card and answer.card not in cards:
            if cards[deck.category[answer.card]]:
                asked = listed(card or "?" for card in cards)
                shows = f"{answer.player or 'someone'} shows {answer.card}"
                raise InputError(visible(f"{shows}, but the suggestion was {asked}"))
            named = list(cards)
            named[deck.category[answer.card]] = answer.card
            cards = named[0], named[1], named[2]
    return Suggestion(by, cards, answers)


def with_passes(
    by: str, answers: Sequence[Answer], skipping: Sequence[str], nobody: bool, table: Table, gone: frozenset[str]
) -> tuple[Answer, ...]:
    """Add the passes that go without saying in a line of text.

    A player whose turn to answer must have come has passed, unless they are `skipping` or have `gone`.
    `nobody` is whether the line says that nobody showed a card.
    """
    named = {answer.player for answer in answers}
    showers = [answer.player for answer in answers if answer.shows]
    if nobody and showers:
        raise InputError(f"{visible(showers[0] or 'someone')} shows a card, but the line also says that nobody does")
    for player in skipping:
        if player in named or player == by:
            raise InputError(f"{visible(player)} cannot both skip and {'answer' if player in named else 'ask'}")
    _check_none_has_gone(answers, gone)
    asked = table.after(by) if nobody else asked_by_then(by, showers, table)
    accounted_for = {*named, *skipping, *gone}
    passes = [shared_answer(player, False) for player in asked if player not in accounted_for]
    return _in_answering_order(by, [*answers, *passes], table)


def asked_by_then(by: str, showers: Sequence[str | None], table: Table) -> tuple[str, ...]:
    """Return the players whose turn to answer must have come, given who showed a card."""
    order = table.after(by)
    if not showers or None in showers or by in showers:
        return ()
    return order if table.answering == "everyone" else order[: order.index(showers[0])]
