"""The events that a statement means, once the grammar has found what was said.

The passes that go without saying are filled in here. Words that people use for two different things raise `Doubtful`,
so that their line is refused even if it has no other reading.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

from cluesat.errors import InputError
from cluesat.model.cards import ENVELOPE, YES_OR_NO, Deck
from cluesat.model.events import (
    Accusation,
    Answer,
    Event,
    Has,
    Known,
    Lacks,
    Leaves,
    OneOf,
    Reveals,
    Shown,
    Suggestion,
    joined,
    showable_cards,
)
from cluesat.model.play import answering_order
from cluesat.model.words import key, listed, quoted, visible
from cluesat.notation.checks import Scene, answered, as_question, distinct, with_passes
from cluesat.notation.grammar import (
    THEM,
    Accused,
    Asked,
    Glimpsed,
    Held,
    HeldByNobody,
    HeldByOne,
    Holding,
    Response,
    Revealed,
    Solution,
    Unsafe,
)


class Doubtful(InputError):
    """The words may well have been meant in this way, but their meaning is not sure."""


def events_meant(said: object, scene: Scene, question: Suggestion | None) -> Iterable[Event]:
    """Return the events of one statement. `question` is the statement before it in its line, if that is a question."""
    table = scene.table
    match said:
        case Asked():
            return [suggestion_of(said, scene)]
        case Accused(by, cards, correct, judged):
            if judged not in (THEM, by):
                raise InputError(visible(f"{by} accused, and not {judged}"))
            return [scene.checked(Accusation(by, cards or [None] * len(table.deck.categories), correct))]
        case Held(places, holdings):
            return [event for holding in holdings for event in _holding_events(distinct(places), holding, table.deck)]
        case HeldByOne(places, card):
            holders = distinct(places) or table.players
            if len(holders) == len(table.places):
                raise InputError("every card is in one of those places, so this says nothing")
            return [Lacks(place, card) for place in table.places if place not in holders]
        case HeldByNobody(card):
            return _held_by_nobody(card, scene)
        case Solution(category, is_so, cards):
            if stray := [card for card in cards if card not in table.deck.cards_called(category)]:
                raise InputError(visible(f"{stray[0]} is not a {category}"))
            return _holding_events([ENVELOPE], Holding(_one_of(cards) if is_so else "none", cards), table.deck)
        case Glimpsed():
            return _glimpse_events(said, scene, question)
        case Revealed(player, is_whole_hand, cards, has_left):
            least, _ = table.bounds[table.index[player]]
            if len(cards) == 1 < least and not (is_whole_hand or has_left):
                return _glimpse_events(Glimpsed(player, cards, to=None), scene, question)
            event = scene.checked(Reveals(player, cards))
            if not is_whole_hand and len(cards) < 3:
                raise Doubtful(visible(f'this could be all of {player}\'s hand or a part. Write "reveals" or "has"'))
            return [event]
        case Unsafe(reason, rival, cards):
            distinct(cards)
            raise (Doubtful if rival and (cards or not question) else InputError)(visible(reason))
    assert isinstance(said, Leaves)
    return [said]


def _glimpse_events(glimpse: Glimpsed, scene: Scene, question: Suggestion | None) -> list[Event]:
    """Return the events of a card that was shown outside a question. If it is not said to whom, it is only held."""
    player, cards, to = glimpse
    if question:
        raise InputError("a card that is shown outside a question needs a line of its own")
    if cards and (to == THEM or len(cards) > 1):
        return _holding_events([player], Holding(_one_of(cards), cards), scene.table.deck)
    if cards:
        return [scene.checked(Shown(player, cards[0], to))]
    if not to:
        raise InputError(visible(f"say which card {player} showed, or name the one player who saw it"))
    last = scene.events[-1] if scene.events else None
    if isinstance(last, Suggestion) and last.by == to:
        cure = f'Put it on the line of the question, or else write "{player} shows ? to {to}"'
        raise Doubtful(visible(f"this could be {player}'s answer to {to}'s last question. {cure}"))
    return [scene.checked(Shown(player, None, to))]


def check_is_no_reply(events: Iterable[Event], question: Suggestion | None) -> None:
    """Refuse "and dan has the rope" after a question with no answer, since it could mean that Dan showed it."""
    if question and not any(answer.shows for answer in question.answers):
        for event in events:
            if isinstance(event, Has) and event.card in question.cards and event.place not in (question.by, ENVELOPE):
                raise Doubtful('"has" does not say that a card was shown. Write "shows", or give it a line of its own')


def check_is_no_single_card(events: Sequence[Event], text: str, deck: Deck) -> None:
    """Refuse words such as "Bed and Breakfast" if the header read them as two rooms, since they may now mean one."""
    if deck.edition is None and len(events) > 1:
        for pair in (cards[-2:] for cards in deck.categories if len(cards) > 1):
            if key(name := " and ".join(pair)) in key(text):
                cure = "If they are two, put a comma between them. If not, put the name in double quotes in the set-up"
                raise Doubtful(f"{quoted(name)} could be one card or two. {cure}")


def _one_of(cards: Sequence[str]) -> Literal["one", "all"]:
    return "one" if len(cards) > 1 else "all"


def _holding_events(places: Sequence[str], holding: Holding, deck: Deck) -> list[Event]:
    cards = distinct(holding.cards)
    if holding.how == "all" and len(places) > 1:
        raise InputError(visible(f"{listed(places)} cannot all hold {cards[0]}"))
    if holding.how == "one" and len(places) > 1:
        raise Doubtful(visible(f"{listed(places)} could hold one each, or one between them. Give each a line"))
    if holding.how == "each lacked" and ENVELOPE in places and len({deck.category[card] for card in cards}) > 1:
        each = f"envelope has none of {', '.join(cards)}"
        cure = f'For the first, write "{each}". For the second, write "envelope lacks one of {", ".join(cards)}"'
        raise Doubtful(visible(f"this could rule out each card, or only all together. {cure}"))
    if holding.how == "one lacked" and len(cards) > 1:
        return [Known(joined("or", [Lacks(place, card) for card in cards])) for place in places]
    if holding.how == "one":
        return [OneOf(places[0], cards)]
    return [(Has if holding.how == "all" else Lacks)(place, card) for place in places for card in cards]


def _held_by_nobody(card: str, scene: Scene) -> list[Event]:
    """Return the events of "nobody has ...".

    Refuse it where it may leave out the speaker, an asker or one who has gone.
    """
    others = [player for player in scene.table.players if player != scene.me]
    questions = [event for event in scene.events if isinstance(event, Suggestion)]
    in_mind = [one for one in questions if one is questions[-1] or not any(answer.shows for answer in one.answers)]
    askers = {question.by for question in in_mind if card in showable_cards(question, scene.table)}
    left_out = [player for player in others if player in askers or player in scene.gone]
    if scene.me and card in scene.hand:
        left_out.insert(0, scene.me)
    if left_out:
        readings = f"no player holds {card}", f"no player but {listed(left_out, 'or')} holds {card}"
        cure = f'Name the players who lack it, or write "envelope has {card}"'
        raise Doubtful(visible(f'"nobody" can be read in two ways here: “{readings[0]}” or “{readings[1]}”. {cure}'))
    return [Lacks(player, card) for player in others]


def suggestion_of(asked: Asked, scene: Scene) -> Suggestion:
    """Return the event for a question and its replies, with the passes that go without saying."""
    table = scene.table
    cards = as_question(asked.cards, table)
    replies = _spelled_out(asked, scene)
    distinct(player for reply in replies for player in reply.players if player)
    answers = []
    for act, players, (card, to) in replies:
        if to not in (THEM, asked.by):
            raise InputError(visible(f"{asked.by} asked, so no card is shown to {to}"))
        if card and len(players) > 1:
            raise InputError(visible(f"only one player can show {card}"))
        if act != "skips":
            answers += [Answer(player, act == "shows", card) for player in players]
    skipping = [player for reply in replies if reply.act == "skips" for player in reply.players if player]
    nobody = any(reply.act == "nobody" for reply in replies)
    suggestion = answered(asked.by, cards, with_passes(asked.by, answers, skipping, nobody, table, scene.gone), table)
    _check_unspoken(asked, suggestion, scene)
    if asked.restated and not (nobody and not skipping and set(asked.restated) <= set(cards)):
        raise Doubtful('"nobody else" could leave out the asker, you or the player who showed. Name the players')
    return suggestion


def _spelled_out(asked: Asked, scene: Scene) -> list[Response]:
    """Return the replies with only the acts "shows", "passes", "skips" and "nobody"."""
    acts = {reply.act for reply in asked.replies}
    named = {player for reply in asked.replies for player in reply.players}
    rest = tuple(player for player in answering_order(scene.table, asked.by, scene.gone) if player not in named)
    replies: list[Response] = []
    for reply in asked.replies:
        match reply.act:
            case "is named" | "did":
                replies.append(reply._replace(act="shows"))
            case "fails" | "says no" | "did not":
                replies.append(reply._replace(act="passes"))
            case "nobody did":
                replies.append(reply._replace(act="nobody"))
            case "likewise":
                replies.append(reply._replace(act=replies[-1].act))
            case "rest show":
                replies.append(Response("shows", rest))
            case "rest fail" | "rest did not":
                if acts.isdisjoint({"shows", "is named", "did", "rest show"}):
                    replies.append(reply._replace(act="nobody"))
            case _:
                replies.append(reply)
    return replies


def _check_unspoken(asked: Asked, suggestion: Suggestion, scene: Scene) -> None:
    """Refuse replies whose missing verb or missing names could be filled in in another way."""
    acts = {reply.act for reply in asked.replies}
    order = answering_order(scene.table, asked.by, scene.gone)
    if acts & {"did", "did not", "nobody did", "rest did not"} and acts & {"passes", "skips"}:
        raise Doubtful('after a pass, "did" could mean "passed" or "showed". Write the verb')
    if "did" in acts and acts.isdisjoint({"fails", "says no", "did not", "shows"}):
        raise Doubtful('"did" does not say what was done. Write "showed" or "passed"')
    accounted_for = {answer.player for answer in suggestion.answers}
    accounted_for |= {player for reply in asked.replies for player in reply.players}
    unasked = [player for player in order if player not in accounted_for]
    if acts & {"rest fail", "rest did not", "rest show"} and (unasked or None in accounted_for):
        who = visible(listed(unasked or order))
        raise Doubtful(f"this could mean that {who} passed, or had no turn to answer. Name only those who answered")
    _check_order(asked.replies, suggestion, order, scene.table.answering)


def _check_order(replies: Sequence[Response], suggestion: Suggestion, order: Sequence[str], answering: str) -> None:
    """Refuse replies that may be passes, but could as well be shows or no answers at all."""
    one_shows = answering == "first"
    shower = next((answer.player for answer in suggestion.answers if answer.shows), None)
    unasked = order[order.index(shower) + 1 :] if one_shows and shower in order else ()
    for reply in replies:
        late = [player for player in reply.players if player in unasked]
        if late and reply.act in ("fails", "says no", "did not", "likewise"):
            raise Doubtful(visible(f"this could mean that {listed(late)} passed, or had no turn to answer"))
    if not replies:
        return
    first, last = replies[0], replies[-1]
    is_in_order = [player for player in order if player in first.players] == list(first.players)
    if len(first.players) > 2 and first.act != "shows" and not (one_shows and is_in_order):
        raise Doubtful(visible(f"say whether {first.players[0]} showed a card or passed"))
    if last.act == "says no" and answering != YES_OR_NO and not any(answer.shows for answer in suggestion.answers):
        raise Doubtful(
            visible(f"{last.players[-1]} could have passed, or shown a card that you did not see. Say which")
        )
