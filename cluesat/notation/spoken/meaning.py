"""From what was said to events. Where a name was not caught, they say only what holds whatever it was."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from cluesat.errors import InputError
from cluesat.model.events import Accusation, Answer, Event, Has, Lacks, OneOf, Suggestion
from cluesat.model.play import answering_order
from cluesat.model.words import listed, visible
from cluesat.notation.checks import Scene, as_trio, distinct, with_passes
from cluesat.notation.spoken.said import THEM, Accused, Facts, Holders, Holding, Question, Reply

SHOWING = ("shows", "named", "has")


class Reading(NamedTuple):
    events: tuple[Event, ...]
    turn_of: str | None = None
    """Who asked or accused. The events do not say, if a card of the question was not caught."""

    @classmethod
    def of(cls, event: Event) -> "Reading":
        return cls((event,), event.by if isinstance(event, Suggestion | Accusation) else None)


def reading_of(statements: Iterable[object], scene: Scene) -> Reading:
    events: list[Event] = []
    turn_of = None
    for said in statements:
        if isinstance(said, Question):
            found = list(_question_events(_spelled_out(said, scene), scene))
        elif isinstance(said, Accused):
            found = [_accusation(said, scene)]
        elif isinstance(said, Facts):
            found = [event for holding in said.holdings for event in _fact_events(said.holders, holding, scene)]
        else:
            found = [scene.checked(said)]
        if not found:
            raise InputError("too little was caught for anything to be noted")
        turn_of = said.by if isinstance(said, Question | Accused) else turn_of
        events += found
        scene = scene.after(found)
    return Reading(tuple(events), turn_of)


def _accusation(said: Accused, scene: Scene) -> Accusation:
    if said.judged not in (THEM, said.by):
        raise InputError(visible(f"{said.by} accused, and not {said.judged}"))
    return Accusation(said.by, as_trio([*said.cards], scene.table.deck), said.correct)


def _spelled_out(question: Question, scene: Scene) -> Question:
    """With a plain reply in place of "so did sarah" and "the others passed"."""
    named = {player for reply in question.replies for player in reply.players}
    has_a_show = any(reply.act in (*SHOWING, "rest show") for reply in question.replies)
    replies: list[Reply] = []
    for reply in question.replies:
        if reply.act == "likewise":
            replies.append(Reply(reply.players, "shows" if replies[-1].act in SHOWING else replies[-1].act))
        elif reply.act == "rest show":
            order = answering_order(scene.table, question.by, scene.gone) if question.by else ()
            replies.append(Reply(tuple(player for player in order if player not in named), "shows"))
        elif reply.act != "rest pass":
            replies.append(reply)
        elif not has_a_show:  # Otherwise those who were asked have passed without saying, and the rest were not asked.
            replies.append(Reply((), "nobody"))
    return question._replace(replies=tuple(replies))


def _fact_events(holders: Holders, holding: Holding, scene: Scene) -> Iterator[Event]:
    cards = distinct([*holding.cards])
    places = distinct([*holders.places])
    table = scene.table
    if holders.how == "nobody":
        places = tuple(player for player in table.players if player != scene.me and player not in scene.gone)
    elif holders.how in ("one", "somebody"):
        yield from _held_by_one_of(places or table.players, cards, scene)
        return
    if holding.how == "all" and len(places) > 1:
        raise InputError(visible(f"{listed(places)} cannot all hold {cards[0]}"))
    for place in places:
        if holding.how == "one":
            yield OneOf(place, cards)
        else:
            yield from (Has(place, card) if holding.how == "all" else Lacks(place, card) for card in cards)


def _held_by_one_of(holders: Iterable[str], cards: Iterable[str], scene: Scene) -> Iterator[Event]:
    elsewhere = [place for place in scene.table.places if place not in set(holders)]
    return (Lacks(place, card) for card in cards for place in elsewhere)


def _question_events(question: Question, scene: Scene) -> Iterator[Event]:
    _check_replies(question, scene)
    deck = scene.table.deck
    known = _known_cards(question, scene)
    missing = [cards for cards in deck.categories if set(cards).isdisjoint(known)]
    trio = as_trio([*known, *(cards[0] for cards in missing)] if len(known) + len(missing) == 3 else known, deck)

    answers = [_answer(player, reply) for reply in question.replies for player in reply.players if player]
    answers_given = [answer for answer in answers if answer]
    if question.by:
        skipping = [player for reply in question.replies if reply.act == "skips" for player in reply.players if player]
        nobody = any(reply.act == "nobody" for reply in question.replies)
        suggestion = with_passes(question.by, trio, answers_given, skipping, nobody, scene)
        if _shows_of_somebody(question):  # That may be any player who is not named, so none of them need have passed.
            suggestion = replace(suggestion, answers=tuple(one for one in suggestion.answers if one in answers_given))
        if not missing:
            yield suggestion
        else:
            yield from _answer_facts(suggestion.answers, known, missing)
    else:
        scene.check_answerers(Suggestion("", trio, answers_given))
        yield from _answer_facts(answers_given, known, missing)
    for reply in _shows_of_somebody(question):
        if reply.shown.card:
            showers = scene.table.after(question.by) if question.by else scene.table.players
            yield from _held_by_one_of(showers, [reply.shown.card], scene)


def _shows_of_somebody(question: Question) -> list[Reply]:
    return [reply for reply in question.replies if None in reply.players]


def _known_cards(question: Question, scene: Scene) -> list[str]:
    """A card that was shown is one of the three, even if it was not caught in the question."""
    known = [card for card in question.cards if card]
    category = scene.table.deck.category
    for reply in question.replies:
        card = reply.shown.card
        if card is None or card in known:
            continue
        if len(known) == 3 or category[card] in map(category.get, known):
            raise InputError(visible(f"{card} is shown, but the suggestion was {listed(known)}"))
        known.append(card)
    if not known:
        raise InputError("none of the three cards was caught, so nothing can be noted")
    if len(known) < 3 and len({category[card] for card in known}) < len(known):
        raise InputError(visible(f"{listed(known)} are of one category: name one suspect, one weapon and one room"))
    return known


def _answer(player: str, reply: Reply) -> Answer | None:
    return None if reply.act == "skips" else Answer(player, reply.act in SHOWING, reply.shown.card)


def _answer_facts(answers: Iterable[Answer], known: list[str], missing: list[tuple[str, ...]]) -> Iterator[Event]:
    for answer in answers:
        if not answer.shows:
            yield from (Lacks(answer.player, card) for card in known)
        elif answer.card:
            yield Has(answer.player, answer.card)
        else:
            yield OneOf(answer.player, (*known, *(card for cards in missing for card in cards)))


def _check_replies(question: Question, scene: Scene) -> None:
    by = question.by
    distinct([player for reply in question.replies for player in reply.players if player])
    showers = [player for reply in question.replies if reply.act in SHOWING for player in reply.players]
    if len(showers) > 1 and scene.table.answering == "first":
        named = listed(player or "somebody" for player in showers)
        raise InputError(visible(f'{named} show cards, but only one may unless answering is "everyone"'))
    for reply in question.replies:
        if by and reply.shown.to not in (THEM, by):
            raise InputError(visible(f"{by} asked, so no card is shown to {reply.shown.to}"))
        if reply.shown.card and len(reply.players) > 1:
            raise InputError(visible(f"only one player can show {reply.shown.card}"))
        if reply.act == "has" and scene.me not in (by, *reply.players):
            raise InputError('"has" does not say that a card was shown. Write "shows", or give it a line of its own')
        if reply.act == "named" and by and scene.table.answering == "first":
            _check_none_passes_later(reply.players[0], by, question, scene)


def _check_none_passes_later(shower: str | None, by: str, question: Question, scene: Scene) -> None:
    """In `dad, sarah passed` Dad has passed too, since Sarah would not be asked once he had shown."""
    order = scene.table.after(by)
    later = order[order.index(shower) + 1 :] if shower in order else ()
    for reply in question.replies:
        if reply.act in ("passes", "skips") and not set(later).isdisjoint(reply.players):
            raise InputError(visible(f"say whether {shower} showed a card or passed"))
