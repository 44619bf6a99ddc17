"""The checks that every event passes, whether it came from text, JSON or a program."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeGuard

from cluesat.errors import InputError, located
from cluesat.model.arguments import any_order, truth
from cluesat.model.deck import CATEGORIES, Deck, Trio
from cluesat.model.events import (
    Accusation,
    Answer,
    Departure,
    Event,
    Has,
    Lacks,
    Leaves,
    Named,
    OneOf,
    Reveals,
    Suggestion,
)
from cluesat.model.game import Game
from cluesat.model.play import players_gone
from cluesat.model.table import Table
from cluesat.model.words import counted, listed, quoted, visible
from cluesat.notation.names import Names, names_of


def check_trio(cards: Any, names: Names) -> Trio:
    """One card of each category, in their order."""
    deck = names.table.deck
    if type(cards) in (tuple, list) and _is_trio(trio := tuple(cards), deck):
        return trio
    return as_trio([names.cards.find(card, False) for card in any_order(cards, "cards")], deck)


def _is_trio(cards: tuple[object, ...], deck: Deck) -> TypeGuard[Trio]:
    if len(cards) != 3:
        return False
    suspect, weapon, room = cards
    are_text = type(suspect) is type(weapon) is type(room) is str
    return are_text and suspect in deck.suspects and weapon in deck.weapons and room in deck.rooms


def as_trio(found: list[str], deck: Deck) -> Trio:
    """The same, for cards already in the deck's own spelling."""
    category = deck.category
    if len(found) != 3 or (category[found[0]], category[found[1]], category[found[2]]) != (0, 1, 2):
        wanted = "name one suspect, one weapon and one room"
        if len(distinct(found)) != 3:
            raise InputError(f"{counted(len(found), 'card')} where three are needed: {wanted}")
        for number, kind in enumerate(CATEGORIES):
            if len(same := [card for card in found if category[card] == number]) > 1:
                raise InputError(visible(f"{listed(same)} are {kind}s: {wanted}"))
        found.sort(key=category.__getitem__)
    return found[0], found[1], found[2]


def as_named(cards: Sequence[str | None], deck: Deck) -> Named:
    caught = [card for card in cards if card is not None]
    if len(caught) == len(cards) or len(cards) != 3:
        return as_trio([card or "?" for card in cards] if len(caught) == len(cards) else caught[:2], deck)
    by_category = {deck.category[card]: card for card in caught}
    if len(by_category) < len(caught):
        raise InputError(visible(f"{listed(caught)} are of one category: name one suspect, one weapon and one room"))
    return by_category.get(0), by_category.get(1), by_category.get(2)


def check_event(event: object, names: Names) -> Event:
    """The event in the table's own spelling and order, if it could happen at that table."""
    if type(event) is Suggestion and _is_flawless(event, names.table):
        return event
    field = "cards"
    try:
        if isinstance(event, Suggestion | Accusation):
            given = any_order(event.cards, "cards")
            cards = as_named(
                [card if card is None else names.cards.find(card, False) for card in given], names.table.deck
            )
            field = "by"
            by = names.players.find(event.by, False)
            if isinstance(event, Accusation):
                return Accusation(by, cards, truth(event.correct, "correct"))
            field = "answers"
            return check_answers(
                by, cards, [_answer(answer, names) for answer in any_order(event.answers, "answers")], names.table
            )
        if isinstance(event, Has | Lacks | OneOf):
            field = "place"
            place = names.places.find(event.place, False)
            if not isinstance(event, OneOf):
                field = "card"
                return type(event)(place, names.cards.find(event.card, False))
            field = "cards"
            some = [names.cards.find(card, False) for card in any_order(event.cards, "cards")]
            if not some:
                raise InputError('"one of" needs at least one card')
            return OneOf(place, distinct(some))
        if isinstance(event, Departure):
            field = "player"
            player = names.players.find(event.player, False)
            if isinstance(event, Leaves):
                return Leaves(player)
            field = "cards"
            hand = distinct([names.cards.find(card, False) for card in any_order(event.cards, "cards")])
            _check_whole_hand(player, hand, names.table)
            return Reveals(player, hand)
    except InputError as error:
        raise InputError(str(error), field) from None
    raise InputError(f"{quoted(event)} is not an event, a line of text or an event's dict")


def _check_whole_hand(player: str, hand: tuple[str, ...], table: Table) -> None:
    least, most = table.bounds[table.index[player]]
    if not least <= len(hand) <= most:
        size = counted(most, "card") if least == most else f"{least} or {most} cards"
        cure = 'Give the whole hand, or write "has" for a part of it'
        raise InputError(f"{visible(player)} holds {size}, but reveals {len(hand)}. {cure}")


def _is_flawless(event: Suggestion, table: Table) -> bool:
    """Whether a suggestion needs no mending, as one from a program seldom does. It is quicker to tell than to mend."""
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


def _answer(answer: object, names: Names) -> Answer:
    if not isinstance(answer, Answer):
        raise InputError(f"{quoted(answer)} is not an Answer")
    player = None if answer.player is None else names.players.find(answer.player, False)
    shows = truth(answer.shows, "shows")
    card = None if answer.card is None else names.cards.find(answer.card, False)
    return Answer(player, shows, card)


def check_answers(by: str, cards: Trio, answers: Iterable[Answer], table: Table) -> Suggestion:
    """The suggestion with its answers clockwise from the asker. Every name is already the table's own."""
    given: dict[str, Answer] = {}
    showing = []
    for answer in answers:
        player, card = answer.player, answer.card
        if player is None and not answer.shows:
            raise InputError("a pass needs the name of its player")
        if card and cards[slot := table.deck.category[card]] is None:
            cards = (*cards[:slot], card, *cards[slot + 1 :])
        if player == by:
            raise InputError(f"{visible(by)} asked, and so cannot answer")
        if player in given:
            raise InputError(f"{visible(player or 'someone')} answers twice")
        if answer.shows:
            showing.append(player)
        elif card:
            raise InputError(visible(f"{player} passes, and so cannot show {card}"))
        if card and card not in cards:
            raise InputError(visible(f"{player} shows {card}, but the suggestion was {listed(cards)}"))
        given[player] = answer
    if len(showing) > 1 and table.answering == "first":
        raise InputError(visible(f'{listed(showing)} show cards, but only one may unless answering is "everyone"'))
    return Suggestion(by, cards, tuple([given[player] for player in (*table.after(by), None) if player in given]))


def distinct(cards: list[str]) -> tuple[str, ...]:
    seen = set()
    for card in cards:
        if card in seen:
            raise InputError(f"{visible(card)} is named twice")
        seen.add(card)
    return tuple(cards)


class Scene(NamedTuple):
    names: Names
    me: str | None = None
    gone: frozenset[str] = frozenset()

    @property
    def table(self) -> Table:
        return self.names.table

    def after(self, events: Iterable[Event]) -> "Scene":
        return Scene(self.names, self.me, self.gone | players_gone(events))

    def checked(self, given: object) -> Event:
        """The event in the table's own spelling, if it could happen now."""
        event = check_event(given, self.names)
        if self.gone:
            self.check_answerers(event)
        return event

    def check_answerers(self, event: Event) -> None:
        for answer in event.answers if isinstance(event, Suggestion) else ():
            if answer.player in self.gone:
                player = visible(answer.player)
                raise InputError(f"{player} has left or revealed their hand, and so answers no more", "answers")


def scene_of(game: Game, before: int | None = None) -> Scene:
    """After the last event, or just before the event of some number."""
    events = game.events if before is None else game.events[: before - 1]
    return Scene(names_of(game.table), game.me, players_gone(events))


def check_departures(game: Game) -> None:
    """Refuse a game in which somebody answers after they have gone."""
    scene = scene_of(game, before=1)
    for number, event in enumerate(game.events, 1):
        if scene.gone:
            with located(f"event {number}"):
                scene.check_answerers(event)
        scene = scene.after([event])


def with_passes(
    by: str, cards: Trio, answers: Sequence[Answer], skipping: Sequence[str], nobody: bool, scene: Scene
) -> Suggestion:
    """Whoever's turn to answer must have come has passed, unless the line says otherwise or they have gone."""
    table = scene.table
    named = {answer.player for answer in answers}
    showing = [answer.player for answer in answers if answer.shows]
    if nobody and showing:
        raise InputError(f"{visible(showing[0])} shows a card, but the line also says that nobody does")
    for player in skipping:
        if player in named or player == by:
            raise InputError(f"{visible(player)} cannot both skip and {'answer' if player in named else 'ask'}")
    asked = table.after(by) if nobody else asked_by_then(by, showing, table)
    accounted_for = {*named, *skipping, *scene.gone}
    passes = [Answer(player, False) for player in asked if player not in accounted_for]
    suggestion = check_answers(by, cards, [*answers, *passes], table)
    scene.check_answerers(suggestion)
    return suggestion


def asked_by_then(by: str, showing: Sequence[str], table: Table) -> tuple[str, ...]:
    """The players whose turn to answer must have come, given who showed a card."""
    order = table.after(by)
    if not showing or showing[0] == by:
        return ()
    return order if table.answering == "everyone" else order[: order.index(showing[0])]
