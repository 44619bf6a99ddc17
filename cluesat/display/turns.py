"""Tell events in a player's words, for a real table and a practice game."""

import re

from cluesat.deduction.narrate import capital, place_in_words
from cluesat.model.cards import YES_OR_NO, Table
from cluesat.model.events import Accusation, Answer, Event, Has, Known, Lacks, Leaves, OneOf, Reveals, Shown, Suggestion
from cluesat.model.play import answering_order
from cluesat.model.words import listed
from cluesat.notation.checks import asked_by_then
from cluesat.notation.lines import write_query

_NUMBERED_EVENT = re.compile(r"\b[Ee]vent(?=s? \d)|(?:(?<=hese )|(?<=very )|(?<=ngle )|(?<= one )|(?<= the ))event")


def as_turns(text: str) -> str:
    """Reword a message of the library for a player, who knows event 8 as turn 8."""
    return _NUMBERED_EVENT.sub(lambda found: "Turn" if found[0] == "Event" else "turn", text)


def told(event: Event, table: Table, me: str | None, gone: frozenset[str] = frozenset()) -> str:
    """Tell an event in whole sentences. Passes go without saying. `gone` has the players who no longer answered."""

    def who(place: str | None) -> str:
        return "You" if place and place == me else place if place in table.players else capital(_holder(place))

    def holds(place: str, verb: str) -> str:
        return f"{who(place)} {verb if place == me else {'have': 'has', 'do not have': 'does not have'}[verb]}"

    match event:
        case Suggestion(by, cards):
            named = ", ".join(card or "?" for card in cards)
            return " ".join([f"{who(by)} asked {named}.", *_answers_told(event, table, me, gone)])
        case Accusation(by, cards, correct):
            named = ", ".join(card or "?" for card in cards) if event.caught else "in secret"
            outcome = "Right!" if correct else f"Wrong: {'you are' if by == me else f'{by} is'} out."
            return f"{who(by)} accused {named}. {outcome}"
        case Has(place, card):
            return f"{holds(place, 'have')} {card}."
        case Lacks(place, card):
            return f"{holds(place, 'do not have')} {card}."
        case OneOf(place, some):
            return f"{holds(place, 'have')} {listed(some, 'or')}."
        case Reveals(player, hand):
            return f"{who(player)} left, and turned up {listed(hand) or 'an empty hand'}."
        case Leaves(player):
            return f"{who(player)} left the game."
        case Shown(by, card, to):
            return f"{who(by)} showed {'you' if to and to == me else to or 'everyone'} {card or 'a card'}."
        case Known(claim):
            return f"It is known that {write_query(claim, table)}."


def _holder(place: str | None) -> str:
    return place_in_words(place) if place else "someone"


def _answers_told(event: Suggestion, table: Table, me: str | None, gone: frozenset[str]) -> list[str]:
    def shown(answer: Answer) -> str:
        shower = "You" if answer.player and answer.player == me else answer.player or "Someone"
        if table.answering == YES_OR_NO:
            return f"{shower} said yes."
        return f"{shower} showed {'you' if event.by == me else event.by} {answer.card or 'a card'}."

    if not event.answers:
        return ["The answer is not known."]
    shows = [answer for answer in event.answers if answer.shows]
    showers = [answer.player for answer in shows]
    asked = asked_by_then(event.by, showers, table) if shows else answering_order(table, event.by, gone)
    answered = {*gone, *(answer.player for answer in event.answers)}
    unknown = ["you" if player == me else player for player in asked if player not in answered]
    nobody = "Nobody said yes." if table.answering == YES_OR_NO else "Nobody could show a card."
    sentences = [*map(shown, shows)] or ["The others passed." if unknown else nobody]
    return [f"No answer counts from {listed(unknown)}.", *sentences] if unknown else sentences
