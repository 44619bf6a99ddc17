"""The checks that every event passes, whether it came from text, JSON or a program.

They put its names in the table's own spelling and its answers in clockwise order, and refuse what the rules of the
game forbid. Whether some deal fits it is for `deduction` to say.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from cluesat.errors import InputError, located
from cluesat.model.arguments import any_order, truth
from cluesat.model.cards import YES_OR_NO, Cards, Deck, Table
from cluesat.model.events import (
    Accusation,
    Answer,
    Departure,
    Event,
    Game,
    Has,
    Known,
    Lacks,
    Leaves,
    Named,
    OneOf,
    Query,
    Reveals,
    Shown,
    Suggestion,
    events_in,
    shared_answer,
    with_each_event,
)
from cluesat.model.play import players_gone
from cluesat.model.words import counted, in_words, listed, quoted, visible
from cluesat.notation.names import Names, names_of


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
        if self.gone:
            _check_none_has_gone(_answers_in(event), self.gone)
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
        elif gone:
            with located(f"event {number}"):
                _check_none_has_gone(_answers_in(event), gone)


def _answers_in(event: Event) -> Iterable[Answer]:
    if isinstance(event, Known):
        return [answer for part, _ in events_in(event.claim) for answer in _answers_in(part)]
    return event.answers if isinstance(event, Suggestion) else ()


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
            given = [None if card is None else names.cards.find(card) for card in any_order(event.cards, "cards")]
            cards = as_question(given, table) if isinstance(event, Suggestion) else one_of_each(given, table.deck)
            field = "by"
            by = taking_a_turn(names.players.find(event.by), table)
            if isinstance(event, Accusation):
                return Accusation(by, cards, truth(event.correct, "correct"))
            field = "answers"
            answers = [_answer(answer, names) for answer in any_order(event.answers, "answers")]
            return answered(by, cards, _in_answering_order(by, answers, table), table)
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
        if isinstance(event, Shown):
            field = "card"
            card = None if event.card is None else names.cards.find(event.card)
            field = "by"
            by = names.players.find(event.by)
            field = "to"
            return _shown(by, card, None if event.to is None else names.players.find(event.to))
        if isinstance(event, Known | Query):
            field = "claim"
            return _fact(event, names)
    except InputError as error:
        raise InputError(str(error), field) from None
    raise InputError(f"{quoted(event)} is not an event, a line of text or an event's dict")


def _needs_no_change(event: Suggestion, table: Table) -> bool:
    """Tell whether a suggestion is already as `check_event` would return it. Most that programs make are."""
    cards, answers = event.cards, event.answers
    if type(cards) is not tuple or type(answers) is not tuple:
        return False
    if type(event.by) is not str or event.by not in table.players or not is_one_of_each(cards, table.deck):
        return False
    if table.house_rules:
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
        cure = 'Give the whole hand, or for each card of a part, write "shows" and the card, and then "to everyone"'
        raise InputError(f"{visible(player)} holds {size}, but reveals {len(hand)}. {cure}")


def taking_a_turn(player: str, table: Table) -> str:
    """Return a player who asks or accuses, unless that is a dummy."""
    if player in table.dummies:
        raise InputError(f"{visible(player)} is a dummy, and so answers but never asks or accuses")
    return player


def _shown(by: str, card: str | None, to: str | None) -> Shown:
    if by == to:
        raise InputError(f"{visible(by)} cannot show a card to themselves")
    return Shown(by, card, to)


def _fact(given: Known | Query, names: Names) -> Known:
    """Return a claim as a fact, unless it has a part that would not mean what its author may think."""
    claim = given.claim if isinstance(given, Known) else given
    if isinstance(claim, Known):
        return _fact(claim, names)
    claim = with_each_event(claim, lambda event: check_event(event, names))
    for event, is_denied in events_in(claim):
        if isinstance(event, Leaves):
            raise InputError("that a player leaves is no claim about the cards")
        if is_denied and not isinstance(event, Has | Lacks | OneOf):
            what = {Suggestion: "a question", Accusation: "an accusation"}.get(type(event), "a show")
            cause = "a player who did not show or name a card may still hold it"
            raise InputError(f'a fact cannot deny {what}, since {cause}. Say where cards are, with "has" or "lacks"')
        if isinstance(event, Suggestion) and event.unnamed_show:
            raise InputError('in a fact, "someone" could be any player. Name those who could have shown')
    return Known(claim)


# Cards


def distinct(names: Iterable[str]) -> tuple[str, ...]:
    found: dict[str, None] = {}
    for name in names:
        if name in found:
            raise InputError(f"{visible(name)} is named twice")
        found[name] = None
    return tuple(found)


def check_one_of_each(cards: Any, names: Names) -> Cards:
    """Return one card of each category, in the deck's spelling and order, from those that a program has given."""
    deck = names.table.deck
    if type(cards) in (tuple, list) and is_one_of_each(cards, deck):
        return tuple(cards)
    return tuple(filter(None, one_of_each([names.cards.find(card) for card in any_order(cards, "cards")], deck)))


def check_question(cards: Any, names: Names) -> Cards:
    """Return the cards of a question, in the deck's spelling and order, from those that a program has given."""
    table = names.table
    if table.questions is None:
        return check_one_of_each(cards, names)
    found = [names.cards.find(card) for card in any_order(cards, "cards")]
    return tuple(filter(None, as_question(found, table)))


def is_one_of_each(cards: Sequence[object], deck: Deck) -> bool:
    """Tell whether the cards are already as `check_one_of_each` would return them."""
    category_of = deck.category.get
    expected = 0
    for card in cards:
        if type(card) is not str or category_of(card) != expected:
            return False
        expected += 1
    return expected == len(deck.categories)


def any_cards(questions: int) -> str:
    """Say which cards a question of a stated size names."""
    return "any one card" if questions == 1 else f"any {in_words(questions)} different cards"


def what_to_name(deck: Deck, questions: int | None = None) -> str:
    """Say which cards a question or an accusation names, as in "one suspect, one weapon and one room"."""
    if questions:
        return any_cards(questions)
    if deck.is_usual:
        return "one suspect, one weapon and one room"
    return visible(f"one card of each category ({', '.join(deck.headings)})")


def _check_count(cards: Sequence[str | None], deck: Deck, questions: int | None) -> None:
    needed = questions or len(deck.categories)
    if len(cards) != needed:
        distinct(filter(None, cards))
        wanted = f"{in_words(needed)} {'is' if needed == 1 else 'are'} needed"
        raise InputError(f"{counted(len(cards), 'card')} where {wanted}: name {what_to_name(deck, questions)}")


def one_of_each(cards: Sequence[str | None], deck: Deck) -> Named:
    """Sort cards by category, or raise InputError unless there is one of each. One that was not caught is None."""
    _check_count(cards, deck, None)
    named: list[str | None] = [None] * len(cards)
    for card in filter(None, cards):
        category = deck.category[card]
        if named[category]:
            alike = listed(other for other in distinct(filter(None, cards)) if deck.category[other] == category)
            kind = deck.headings[category] if deck.is_usual else "of one category"
            raise InputError(visible(f"{alike} are {kind}: name {what_to_name(deck)}"))
        named[category] = card
    return tuple(named)


def as_question(cards: Sequence[str | None], table: Table) -> Named:
    """Sort the cards of a question, or raise InputError. Where any cards may be named, those not caught come last."""
    if table.questions is None:
        return one_of_each(cards, table.deck)
    _check_count(cards, table.deck, table.questions)
    caught = sorted(distinct(filter(None, cards)), key=table.deck.index.__getitem__)
    return (*caught, *[None] * (len(cards) - len(caught)))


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


def answered(by: str, cards: Named, answers: tuple[Answer, ...], table: Table) -> Suggestion:
    """Put a suggestion together. A card that was shown is one of its cards, even if it was not caught when asked."""
    for answer in answers:
        if answer.card and (answer.card not in cards or table.answering == YES_OR_NO):
            shows = f"{answer.player or 'someone'} shows {answer.card}"
            if table.answering == YES_OR_NO:
                raise InputError(visible(f"{shows}, but answers here are only yes or no, and nobody sees a card"))
            slot = len(cards) - 1 if table.questions else table.deck.category[answer.card]
            if cards[slot]:
                raise InputError(visible(f"{shows}, but the suggestion was {listed(card or '?' for card in cards)}"))
            cards = as_question([*cards[:slot], answer.card, *cards[slot + 1 :]], table)
    return Suggestion(taking_a_turn(by, table), cards, answers)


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
    return order[: order.index(showers[0])] if table.answering == "first" else order
